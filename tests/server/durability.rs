use crate::support::*;

#[tokio::test]
async fn after_kill_9_both_players_have_their_seats_and_every_move_that_they_saw() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let mut table = Table::new(&program.member(&server, "Host").await, 3).await;

    let mut seen = json!([]);
    for (ply, square) in X_WINS.split(' ').enumerate() {
        let mut sockets = [table.host.socket(&table.room).await, table.guest_socket().await];
        assert_eq!([&sockets[0].you, &sockets[1].you], ["host", "guest"]);
        assert_eq!([&sockets[0].room["moves"], &sockets[1].room["moves"]], [&seen, &seen]);

        sockets[ply % 2].send(json!({"type": "move", "square": square})).await;
        seen = sockets[1 - ply % 2].until(|room| room["moves"][ply] == square).await["moves"].clone();
        server.kill();
        server = program.serve().await;
        table = table.at(&server.url);
    }

    assert_eq!(table.state().await["host"]["wins"], 1);
    assert_eq!(table.host.get("/games").await.unwrap()["games"][0]["moves"], seen);
}

#[tokio::test]
async fn a_stop_finishes_the_save_in_flight_and_closes_sockets_with_1012() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let table = Table::new(&program.member(&server, "Host").await, 3).await;
    let (mut host, mut guest) = (table.host.socket(&table.room).await, table.guest_socket().await);
    let block = database.block_saves().await;
    host.send(json!({"type": "move", "square": "b2", "id": 1})).await;
    // Nothing shows that a move is waiting for the database, so another request gives it a moment to get there.
    server.visitor().text("/healthz").await.unwrap();

    let (status, ()) = tokio::join!(server.terminate(), async {
        assert_eq!(guest.close_code().await, 1012);
        drop(block);
        assert_eq!(host.reply().await["type"], "ok");
        assert_eq!(host.close_code().await, 1012);
    });

    assert!(status.success() && !server.log().contains("unfinished"), "{}", server.log());
    let server = program.serve().await;
    assert_eq!(table.at(&server.url).state().await["moves"], json!(["b2"]));
}

#[tokio::test]
async fn a_move_that_cannot_be_saved_is_shown_to_nobody_and_is_safe_to_send_again() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let (mut host, mut guest) = (table.host.socket(&table.room).await, table.guest_socket().await);
    let command = json!({"type": "move", "square": "b2", "round": 1, "ply": 0});

    let block = site.database.block_saves().await;
    assert_eq!(host.ask(command.clone()).await, "unavailable");
    assert_eq!(guest.ask(json!({"type": "ping"})).await, "ok");
    assert_eq!([&host.room["version"], &guest.room["version"]], [2, 2]);
    drop(block);

    eventually("the move to be saved", async || host.ask(command.clone()).await == "ok").await;
    assert_eq!(guest.until(|room| room["version"] == 3).await["moves"], json!(["b2"]));
}

#[tokio::test]
async fn a_save_that_loses_its_swap_frees_no_seat_and_records_no_game() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let mut guest = table.guest_socket().await;

    for (round, kind) in [(1, "leave"), (2, "resign")] {
        // The room moves on to the next round, and the server is not told.
        let edit = format!(r#"REPLACE(play, '"round":{round}', '"round":{}')"#, round + 1);
        site.database.texts(&format!("UPDATE rooms SET version = version + 1, play = {edit}")).await;
        assert_eq!(guest.ask(json!({"type": kind, "round": round})).await, "stale");
    }

    assert_eq!(site.database.count("seats WHERE guest_cookie IS NOT NULL").await, 1);
    assert_eq!(site.database.count("games").await, 0);
}

#[tokio::test]
async fn a_room_follows_a_database_that_is_put_back_under_it() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let mut host = table.host.socket(&table.room).await;
    let before = site.database.texts("SELECT play FROM rooms").await.concat();
    table.play("a1 a2").await;

    site.database.texts(&format!("UPDATE rooms SET version = 2, play = '{before}'")).await;

    assert_eq!(host.play("b2").await, "ok");
    assert_eq!([&host.room["version"], &host.room["moves"]], [&json!(3), &json!(["b2"])]);
}

#[tokio::test]
async fn a_room_that_was_put_back_and_has_reached_the_same_version_by_another_way_is_read_again() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let _keep_the_copy = table.host.socket(&table.room).await;
    table.play("a1").await;

    site.database.texts("UPDATE rooms SET play = replace(play, '3x-a1', '3x-c3')").await;

    assert_eq!(table.state().await["moves"], json!(["c3"]));
}

#[tokio::test]
async fn a_room_that_cannot_be_read_says_so_and_troubles_no_other() {
    let site = Site::start().await;
    let broken = site.table(3).await;
    let sound = Table::new(&broken.host, 3).await;

    site.database.texts(&format!("UPDATE rooms SET play = 'rubbish' WHERE code = '{}'", broken.room)).await;

    let refusal = broken.guest.look(&broken.room).await.unwrap_err();
    assert_eq!((refusal.status, &*refusal.code), (500, "unreadable"));
    assert_says(refusal.body["detail"].as_str().unwrap(), "cannot read this room. Open a new one");
    assert_eq!(sound.play(X_WINS).await["status"], "finished");
    assert_eq!(sound.host.get("/rooms").await.unwrap()["rooms"].as_array().unwrap().len(), 1);
    sound.host.call("PATCH /me", json!({"name": "Renamed"})).await.unwrap();
    assert_eq!(sound.state().await["host"]["name"], "Renamed");
}

#[tokio::test]
async fn a_game_that_cannot_be_read_says_so_and_hides_no_other() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let broken = table.finish(X_WINS).await;
    site.database.texts("UPDATE games SET notation = 'rubbish'").await;
    table.rematch().await;
    table.finish(DRAW).await;

    assert_eq!(verdict(table.guest.get(&broken).await), "500 unreadable");
    for list in ["/games", "/me/export"] {
        assert_eq!(table.host.get(list).await.unwrap()["games"].as_array().unwrap().len(), 1);
    }
}

/// A debug build panics when a count overflows, which is the one way that a test can make a room do so.
#[cfg(debug_assertions)]
#[tokio::test]
async fn a_panic_in_one_room_touches_no_other() {
    let site = Site::start().await;
    let (doomed, edit) = (site.table(3).await, r#"REPLACE(play, '"wins":[0', '"wins":[4294967295')"#);
    site.database.texts(&format!("UPDATE rooms SET version = 9, play = {edit}")).await;
    let mut bystander = Table::new(&doomed.host, 3).await.guest_socket().await;
    let mut socket = doomed.guest_socket().await;

    assert_eq!(socket.ask(json!({"type": "resign"})).await, "unavailable");

    assert_eq!(socket.close_code().await, 1012);
    assert_eq!(bystander.ask(json!({"type": "resign"})).await, "ok");
    assert_eq!(doomed.play("b2").await["version"], 10);
}
