//! Running out of time: a player's, and the tournament's.

use crate::support::*;

const GRACE: std::time::Duration = SECOND;

#[tokio::test]
async fn the_clock_runs_from_the_start_with_ten_seconds_more_for_each_first_move() {
    let site = Site::start().await;
    let cup = site.tournament_with(json!({"size": 3, "move_seconds": 30})).await;
    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;
    let table = cup.table(&ann, &bob).await;

    for (square, seconds) in [("a1", 40), ("b2", 40), ("c3", 30), ("b1", 30)] {
        assert_eq!(millis_of(&table.state().await["deadline"]), (site.clock.now() + seconds * SECOND).0);
        site.clock.advance(seconds * SECOND + GRACE - MILLISECOND);
        table.play(square).await;
    }
}

#[tokio::test]
async fn only_a_player_who_runs_out_of_time_without_having_moved_is_paused() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let mut players = cup.guests(["Idle X", "A", "B", "Idle O", "Slow", "C"]).await;
    cup.order("start").await;
    let idle = cup.table(&players[0], &players[1]).await;
    let unanswered = cup.table(&players[2], &players[3]).await;
    unanswered.play("a1").await;
    let slow = cup.table(&players[4], &players[5]).await;
    slow.play("a1 b2").await;

    site.pass(120 * SECOND + GRACE, &mut players).await;
    slow.guest_socket().await;
    site.pass(10 * SECOND, &mut players).await;
    idle.guest_socket().await;
    unanswered.host.socket(&unanswered.room).await;

    let state = cup.settled().await;
    assert_eq!(column(&state, "name"), json!(["A", "B", "C", "Idle X", "Idle O", "Slow"]));
    assert_eq!(column(&state, "points"), json!([3, 3, 3, 0, 0, 0]));
    assert_eq!(column(&state, "state"), json!(["ready", "ready", "ready", "paused", "paused", "ready"]));
    players[0].pause(false).await;
    assert_eq!(row_of(&cup.state().await, &players[0].id)["state"], "ready");
}

#[tokio::test]
async fn a_game_with_neither_player_for_two_minutes_counts_for_nobody_and_pauses_nobody() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;
    let table = cup.table(&ann, &bob).await;
    drop((ann, bob));
    site.clock.advance(130 * SECOND + GRACE + 2 * MINUTE - MILLISECOND);
    assert_eq!(cup.organiser.look(&table.room).await.unwrap()["room"]["status"], "playing");

    site.clock.advance(MILLISECOND);

    let state = cup.settled().await;
    assert_eq!([column(&state, "points"), column(&state, "losses")], [json!([0, 0]), json!([0, 0])]);
    assert_eq!((column(&state, "state"), cup.games().await.len()), (json!(["away", "away"]), 0));
    assert_eq!(verdict(table.host.look(&table.room).await), "410 room_closed");
    let mut back = [cup.enter(&table.host, "Ann").await, cup.enter(&table.guest, "Bob").await];
    site.pass(RESULT_TIME, &mut back).await;
    assert_ne!(back[0].room().await.0, table.room.0);
}

#[tokio::test]
async fn a_lid_that_is_closed_in_mid_game_costs_that_game_and_no_other() {
    let site = Site::start().await;
    let cup = site.tournament_with(json!({"size": 3, "move_seconds": 3})).await;
    let [mut ann, mut bob] = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;
    cup.table(&ann, &bob).await.play(X_WINS).await;
    cup.settled().await;
    site.pass(RESULT_TIME, [&mut ann, &mut bob]).await;
    let table = cup.table(&bob, &ann).await;
    table.play("a1 b2 c3").await;
    let mut board = bob.visitor.socket(&table.room).await;

    // From here on, Ann's socket stays open and says nothing.
    site.pass(3 * SECOND + GRACE, [&mut ann, &mut bob]).await;
    board.result().await;
    ann.socket.read_until(|socket| row_of(&socket.tournament, &ann.id)["losses"] == 1).await;
    site.pass(RESULT_TIME - SECOND, [&mut bob]).await;
    cup.until("Ann to be missed", |state| row_of(state, &ann.id)["state"] == "away").await;
    site.pass(5 * MINUTE, [&mut bob]).await;

    let back = cup.enter(&ann.visitor, "Ann").await;
    let row = row_of(&back.socket.tournament, &ann.id);
    assert_eq!(back.id, ann.id);
    assert_eq!([&row["points"], &row["losses"]], [3, 1]);
    cup.table(&back, &bob).await;
}

#[tokio::test]
async fn when_time_is_up_the_games_in_play_count_with_the_organisers_page_closed() {
    let site = Site::start().await;
    let cup = site.tournament_with(json!({"size": 3, "minutes": 1, "move_seconds": 120})).await;
    let mut players = cup.guests(["Ann", "Bob", "Cat"]).await;
    cup.order("start").await;
    let table = Table {
        room: players[0].room().await,
        host: players[0].visitor.clone(),
        guest: players[1].visitor.clone(),
    };

    site.pass(MINUTE - MILLISECOND, &mut players).await;
    assert_eq!(cup.join(&cup.stranger(), "Dan").await.unwrap()["tournament"]["status"], "playing");
    site.clock.advance(MILLISECOND);

    let watcher = &mut players[2].socket;
    watcher.read_until(|socket| socket.tournament["status"] == "finishing").await;
    assert_eq!(verdict(cup.join(&cup.stranger(), "Eve").await), "409 tournament_over");
    table.play(X_WINS).await;
    watcher.read_until(|socket| socket.tournament["status"] == "finished").await;
    assert_eq!(column(&watcher.tournament, "points"), json!([3, 0, 0, 0]));
}

/// Moves the clock on until it has finished, with no request to the site.
async fn finish_unattended(site: &Site) {
    eventually("the tournament to finish", async || {
        site.clock.advance(10 * SECOND);
        site.database.count("tournaments WHERE status = 'finished'").await == 1
    })
    .await;
}

#[tokio::test]
async fn it_finishes_with_nobody_connected() {
    let site = Site::start().await;
    let cup = site.tournament_with(json!({"minutes": 1, "move_seconds": 120})).await;
    let players = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;
    drop(players);

    finish_unattended(&site).await;

    assert_eq!(column(&cup.state().await, "points"), json!([0, 0]));
    eventually("its task to end", async || site.metric("noughts_tournaments").await == 0.0).await;
}

#[tokio::test]
async fn after_a_kill_it_finishes_with_nobody_connected_and_each_game_counts_once() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let settings = json!({"size": 3, "minutes": 2, "move_seconds": 120});
    let cup = Tournament::create(&program.member(&server, "Teacher").await, settings).await;
    let [ann, bob, cat, dan] = cup.guests(["Ann", "Bob", "Cat", "Dan"]).await;
    cup.order("start").await;
    cup.table(&cat, &dan).await.play("a1 b2").await;
    cup.table(&ann, &bob).await.play(X_WINS).await;

    server.kill();
    // A killed server's players seem to be connected until its lease runs out.
    database.texts("DELETE FROM servers").await;
    let site = Site::on(database, &[]).await;
    finish_unattended(&site).await;

    let cup = cup.at(&site.url);
    let state = cup.state().await;
    assert_eq!(column(&state, "name"), json!(["Ann", "Bob", "Cat", "Dan"]));
    assert_eq!((column(&state, "points"), cup.games().await.len()), (json!([3, 0, 0, 0]), 1));
}

#[tokio::test]
async fn a_server_stops_at_once_in_mid_play_and_the_time_that_it_was_down_costs_nobody() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let cup =
        Tournament::create(&program.member(&server, "Teacher").await, json!({"move_seconds": 120})).await;
    let [mut ann, _bob] = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;
    let room = ann.room().await;

    assert!(server.terminate().await.success());
    assert_eq!(ann.socket.close_code().await, 1012);
    assert!(!server.log().contains("work unfinished"), "{}", server.log());
    let back_at = noughts::server::Clock::default().now();
    let server = program.serve().await;

    let mut socket = ann.visitor.at(&server.url).socket(&room).await;
    let deadline = &socket.until(|room| room["deadline_extended"] == true).await["deadline"];
    assert!(millis_of(deadline) >= (back_at + 130 * SECOND).0);
}
