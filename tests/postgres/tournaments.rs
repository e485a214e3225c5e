//! A tournament that moves to Postgres, and one on two servers. These run in real time.

use futures_util::future::join_all;

use crate::support::*;

fn settings() -> Value {
    json!({"size": 3, "move_seconds": 120})
}

/// One tournament, as each of two servers on one database has it.
async fn on_two_servers(database: &Database) -> ([Process; 2], [Tournament; 2]) {
    let program = Program::on(database);
    let servers = <[_; 2]>::from(tokio::join!(program.serve(), program.serve()));
    let cup = Tournament::create(&program.member(&servers[0], "Teacher").await, settings()).await;
    let cups = servers.each_ref().map(|server| cup.at(&server.url));
    (servers, cups)
}

#[tokio::test]
async fn a_series_survives_a_copy_from_sqlite() {
    let (old, new) = (Database::sqlite(), Database::postgres().await);
    let program = Program::on(&old);
    let mut server = program.serve().await;
    let first = Tournament::create(&program.member(&server, "Teacher").await, settings()).await;
    let ann = first.stranger();
    first.join(&ann, "Ann").await.unwrap();
    let second = first.again().await;
    let before = second.organiser.get(&second.path("/series")).await.unwrap();
    server.terminate().await;

    program.run(&format!("db copy --to {}", new.url)).await.unwrap();

    let server = Program::on(&new).serve().await;
    let second = second.at(&server.url);
    assert_eq!(second.organiser.get(&second.path("/series")).await.unwrap(), before);
    assert_eq!(second.look(&ann.at(&server.url)).await.unwrap()["you"]["known_as"], "Ann");
    assert_eq!(second.again().await.series().await.len(), 3);
}

#[tokio::test]
async fn a_tournament_survives_a_copy_from_sqlite_in_mid_play() {
    let (old, new) = (Database::sqlite(), Database::postgres().await);
    let program = Program::on(&old);
    let mut server = program.serve().await;
    let cup = Tournament::create(&program.member(&server, "Teacher").await, settings()).await;
    let [ann, bob, cat, dan] = cup.guests(["Ann", "Bob", "Cat", "Dan"]).await;
    cup.order("start").await;
    let table = cup.table(&cat, &dan).await;
    table.play("a1 a2").await;
    cup.table(&ann, &bob).await.play(X_WINS).await;
    drop((ann.socket, bob.socket));
    let before = cup
        .until("the winner to leave", |state| {
            column(state, "state") == json!(["away", "away", "playing", "playing"])
        })
        .await;
    server.terminate().await;

    assert_says(&program.run(&format!("db copy --to {}", new.url)).await.unwrap(), "entrants: 4 of 4");

    let server = Program::on(&new).serve().await;
    let cup = cup.at(&server.url);
    assert_eq!(cup.state().await, before);
    let (back, [eve]) = (cup.enter(&bob.visitor.at(&server.url), "Bob").await, cup.guests(["Eve"]).await);
    cup.table(&back, &eve).await.play(X_WINS).await;
    cup.order("end").await;
    table.at(&server.url).play("b1 b2 c1").await;
    let finished = cup.until("the end", |state| state["status"] == "finished").await;
    assert_eq!(column(&finished, "name"), json!(["Ann", "Cat", "Bob", "Dan", "Eve"]));
    assert_eq!((column(&finished, "points"), cup.games().await.len()), (json!([3, 3, 3, 0, 0]), 3));
}

#[tokio::test]
async fn players_on_two_servers_are_paired_once_and_each_game_counts_once() {
    let database = Database::postgres().await;
    let (_servers, cups) = on_two_servers(&database).await;
    let mut players = Vec::new();
    for number in 0..8 {
        players.extend(cups[number % 2].guests([&format!("Pupil {number}")]).await);
    }
    for cup in &cups {
        cup.until("everyone to be seen", |state| state["ready_count"] == 8).await;
    }

    join_all(cups.iter().map(|cup| cup.order("start"))).await;
    // Each player follows their own socket, and X gives up. Both servers race to count and to pair.
    join_all(players.iter_mut().map(async |player| {
        let room = player.room().await;
        if player.visitor.look(&room).await.unwrap()["you"] == "host" {
            player.visitor.order(&room, "resign").await.unwrap();
        }
        player
            .socket
            .read_until(|socket| socket.you["room"].as_str().is_some_and(|next| next != room.0))
            .await;
    }))
    .await;

    assert_eq!([database.count("rooms").await, database.count("games").await], [8, 4]);
    let state = cups[0].state().await;
    assert_eq!(column(&state, "points"), json!([3, 3, 3, 3, 0, 0, 0, 0]));
    assert_eq!(cups[1].state().await, state);
}

#[tokio::test]
async fn raced_joins_under_one_name_have_one_winner_and_under_several_lose_nobody() {
    let database = Database::postgres().await;
    let (_servers, cups) = on_two_servers(&database).await;
    let join = async |number: usize, name: String| {
        verdict(cups[number % 2].join(&cups[number % 2].stranger(), &name).await)
    };

    let mut alike = join_all((0..6).map(|number| join(number, "Ann".into()))).await;
    let distinct = join_all((0..10).map(|number| join(number, format!("Pupil {number}")))).await;

    alike.retain(|answer| answer != "409 name_taken");
    assert_eq!(alike, ["ok"]);
    assert_eq!(distinct, ["ok"; 10]);
    assert_eq!(cups[1].state().await["player_count"], 11);
}

#[tokio::test]
async fn a_rename_a_removal_and_a_deletion_reach_the_other_server() {
    let database = Database::postgres().await;
    let (_servers, [here, there]) = on_two_servers(&database).await;
    let [mut ann, mut bob] = there.guests(["Ann", "Bob"]).await;
    here.order("start").await;
    let mut board = there.table(&ann, &bob).await.guest_socket().await;

    here.command(json!({"type": "rename", "player": ann.id, "name": "Anna"})).await.unwrap();
    board.until(|room| room["host"]["name"] == "Anna").await;
    here.command(json!({"type": "remove", "player": ann.id})).await.unwrap();
    assert_eq!(ann.socket.close_code().await, 4403);
    bob.socket.read_until(|socket| column(&socket.tournament, "points") == json!([3])).await;
    here.delete().await.unwrap();

    assert_eq!([bob.socket.close_code().await, board.close_code().await], [1012; 2]);
}

#[tokio::test]
async fn the_other_server_finishes_what_a_killed_one_started() {
    let database = Database::postgres().await;
    let (mut servers, [doomed, other]) = on_two_servers(&database).await;
    let [ann, bob] = doomed.guests(["Ann", "Bob"]).await;
    doomed.order("start").await;
    let table = doomed.table(&ann, &bob).await;
    table.play("a1 a2").await;
    doomed.order("end").await;

    servers[0].kill();
    table.at(&servers[1].url).play("b1 b2 c1").await;

    let finished = other.until("the end", |state| state["status"] == "finished").await;
    assert_eq!(column(&finished, "points"), json!([3, 0]));
}

#[tokio::test]
async fn a_tag_is_good_on_any_server_and_a_poll_there_hears_of_a_change() {
    let database = Database::postgres().await;
    let (_servers, [here, there]) = on_two_servers(&database).await;
    let (projector, path) = (here.stranger(), here.path(""));
    here.add("Ann").await;
    let known = projector.poll(&path, &Value::Null).await.unwrap();
    let projector = projector.at(&there.organiser.url);
    assert_eq!(projector.poll(&path, &Value::Null).await.unwrap()["tag"], known["tag"]);

    let (heard, _) = tokio::join!(projector.poll(&path, &known), here.add("Bob"));

    assert_eq!(column(&heard.unwrap()["tournament"], "name"), json!(["Ann", "Bob"]));
}

#[tokio::test]
async fn an_organiser_on_one_server_has_the_code_honoured_on_another() {
    let database = Database::postgres().await;
    let (_servers, [here, there]) = on_two_servers(&database).await;
    let _organiser = here.connect(&here.organiser).await.unwrap();
    eventually("the organiser to be known", async || database.count("presence").await == 1).await;
    let pupil = there.stranger();

    for _ in 0..10 {
        while verdict(pupil.get("/codes/222222").await) != "429 rate_limited" {}
        assert_eq!(verdict(there.look(&pupil).await), "ok");
    }
}
