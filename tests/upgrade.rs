//! An upgrade from a release's real binary, on the database that `TEST_DATABASE_URL` chooses.
//!
//! Run with `RELEASED_NOUGHTS=/path/to/its/noughts cargo test --test upgrade`.

mod support;

use support::*;

fn released(program: &Program) -> Program {
    program
        .with_binary(std::env::var("RELEASED_NOUGHTS").expect("set RELEASED_NOUGHTS to a release's binary"))
}

/// Rooms that are waiting, in mid-round, won, resigned with a rematch asked for, with a guest removed, and closed.
async fn rooms_in_every_status(program: &Program, server: &Process) -> Vec<Table> {
    let (host, member) = (program.member(server, "Host").await, program.member(server, "Member").await);
    let waiting = Table { room: host.create_room(3).await, host: host.clone(), guest: server.visitor() };
    let playing = Table::new(&host, 3).await;
    playing.play("a1 a2").await;
    let won = Table::seat(&host, host.create_room(3).await, member).await;
    won.play(X_WINS).await;
    let resigned = Table::seat(&host, host.try_create(5, "guest").await.unwrap(), server.visitor()).await;
    resigned.play("c3").await;
    resigned.guest.order(&resigned.room, "resign").await.unwrap();
    resigned.guest.order(&resigned.room, "rematch").await.unwrap();
    let removed = Table::new(&host, 4).await;
    host.order(&removed.room, "remove_guest").await.unwrap();
    let closed = Table::new(&host, 3).await;
    closed.play(DRAW).await;
    host.order(&closed.room, "close").await.unwrap();
    vec![waiting, playing, won, resigned, removed, closed]
}

/// All that each player can read.
async fn seen(tables: &[Table], server: &Process) -> Value {
    let mut seen = Vec::new();
    for Table { room, host, guest } in tables.iter().map(|table| table.at(&server.url)) {
        for path in [&format!("/rooms/{room}"), "/rooms", "/games", "/me/export"] {
            seen.extend(
                [host.get(path).await, guest.get(path).await]
                    .map(|answer| answer.unwrap_or_else(|no| no.code.into())),
            );
        }
    }
    for answer in seen.iter_mut().filter_map(Value::as_object_mut) {
        answer.remove("now");
    }
    seen.into()
}

/// A release's answer, with each result's `reason` under its present name, `cause`.
fn with_causes(mut answer: Value) -> Value {
    if let Some(fields) = answer.as_object_mut() {
        if let Some(reason) = fields.remove("reason") {
            fields.entry("cause").or_insert(reason);
        }
        fields.values_mut().for_each(|field| *field = with_causes(field.take()));
    } else if let Some(items) = answer.as_array_mut() {
        items.iter_mut().for_each(|item| *item = with_causes(item.take()));
    }
    answer
}

#[tokio::test]
async fn a_releases_database_opens_whole() {
    let database = Database::new().await;
    let new = Program::on(&database).set("NOUGHTS_RATE_LIMITS", "off");
    let mut server = released(&new).serve().await;
    let tables = rooms_in_every_status(&released(&new), &server).await;
    server.visitor().sign_up("late@example.org", "Late", PASSWORD).await.unwrap();
    let (token, before) = (server.logged("/confirm#token=").await, seen(&tables, &server).await);
    server.terminate().await;

    assert_says(&new.run("user list").await.unwrap_err(), "Take a backup");
    assert_says(&released(&new).run("user list").await.unwrap(), "late@example.org");
    let server = new.serve().await;

    assert_keeps(&seen(&tables, &server).await, &with_causes(before));
    assert_eq!(tables[1].at(&server.url).play("b1 b2 c1").await["status"], "finished");
    assert_eq!(verdict(tables[4].guest.at(&server.url).join(&tables[4].room, "Guest").await), "403 removed");
    assert_eq!(verdict(server.visitor().confirm(&token, PASSWORD).await), "ok");
    assert_eq!(verdict(server.visitor().sign_in("host@example.org", PASSWORD).await), "ok");
}

#[tokio::test]
async fn a_backup_from_before_the_upgrade_opens_in_the_release() {
    let new = Program::bare().set("NOUGHTS_RATE_LIMITS", "off");
    let mut server = released(&new).serve().await;
    let tables = rooms_in_every_status(&released(&new), &server).await;
    let before = seen(&tables, &server).await;

    new.run("db backup before.db").await.unwrap();
    server.terminate().await;
    new.serve().await.terminate().await;

    assert_says(&released(&new).run("serve").await.unwrap_err(), "a newer Noughts");
    let server = released(&new).set("DATABASE_URL", "sqlite://before.db").serve().await;
    assert_eq!(seen(&tables, &server).await, before);
}

#[tokio::test]
async fn a_running_clock_and_a_tournament_in_play_go_on() {
    let database = Database::new().await;
    let new = Program::on(&database);
    let mut server = released(&new).serve().await;
    let teacher = released(&new).member(&server, "Teacher").await;
    if verdict(teacher.get("/tournaments").await) == "404 not_found" {
        return println!("this release has no clocks or tournaments");
    }
    let clocked = Table::clocked(&teacher, 60).await;
    clocked.play("a1 b2").await;
    let cup = Tournament::create(&teacher, json!({"size": 3, "move_seconds": 60})).await;
    let [ann, bob, cat, dan] = cup.guests(["Ann", "Bob", "Cat", "Dan"]).await;
    cup.order("start").await;
    let in_play = cup.table(&cat, &dan).await;
    in_play.play("a1 a2").await;
    cup.table(&ann, &bob).await.play(X_WINS).await;
    cup.until("a result", |state| state["playing_count"] == 2).await;
    let games = cup.games().await;
    server.terminate().await;

    let back_at = now();
    let server = new.serve().await;

    let (cup, clocked) = (cup.at(&server.url), clocked.at(&server.url));
    let mut socket = clocked.guest_socket().await;
    let room = socket.until(|room| room["deadline_extended"] == true).await;
    assert!(millis_of(&room["deadline"]) >= back_at + 60_000);
    assert_eq!(clocked.play("c3").await["moves"], json!(["a1", "b2", "c3"]));
    assert_eq!(json!(cup.games().await), with_causes(json!(games)));
    in_play.at(&server.url).play("b1 b2 c1").await;
    let state = cup.settled().await;
    assert_eq!(column(&state, "name"), json!(["Ann", "Cat", "Bob", "Dan"]));
    assert_eq!(column(&state, "points"), json!([3, 3, 0, 0]));
    let mut back = cup.enter(&ann.visitor.at(&server.url), "Ann").await;
    let _opponent = cup.enter(&cat.visitor.at(&server.url), "Cat").await;
    assert_eq!(back.id, ann.id);
    back.room().await;
}
