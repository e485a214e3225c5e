//! Each refusal of a command, over HTTP and on the socket alike.

use crate::support::*;

async fn assert_refused(table: &Table, sender: &Visitor, command: Value, expected: &str) {
    let before = table.state().await;
    let mut socket = sender.socket(&table.room).await;

    assert_eq!(verdict(sender.command(&table.room, command.clone()).await), expected, "{command}");
    assert_eq!(socket.ask(command.clone()).await, expected[4..], "{command}");

    assert_eq!(socket.ask(json!({"type": "ping"})).await, "ok");
    let after = table.state().await;
    assert_eq!((&after["version"], &after["moves"]), (&before["version"], &before["moves"]));
}

fn play(square: &str) -> Value {
    json!({"type": "move", "square": square})
}

#[tokio::test]
async fn the_first_refusal_that_applies_is_given_and_nothing_changes() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let (host, guest, spectator) = (&table.host, &table.guest, &site.visitor());
    table.play("b2").await;

    for (sender, command, expected) in [
        (spectator, json!({"type": "dance"}), "422 bad_message"),
        (guest, json!({"type": "move"}), "422 bad_message"),
        (guest, json!({"type": "move", "square": "a1", "ply": -1}), "422 bad_message"),
        (spectator, json!({"type": "move", "square": "z9", "round": 9}), "403 not_allowed"),
        (host, json!({"type": "move", "square": "z9", "round": 9}), "409 stale"),
        (guest, json!({"type": "move", "square": "b2", "ply": 0}), "409 stale"),
        (host, json!({"type": "move", "square": "a1", "ply": 0}), "409 stale"),
        (guest, json!({"type": "leave", "round": 2}), "409 stale"),
        (host, json!({"type": "rematch"}), "409 not_finished"),
        (host, play("z9"), "409 not_your_turn"),
        (guest, play("d1"), "422 bad_square"),
        (guest, play("a\u{0}"), "422 bad_square"),
        (guest, play("b2"), "409 square_taken"),
    ] {
        assert_refused(&table, sender, command, expected).await;
    }

    table.play("a1 b1 a2 b3").await;
    assert_refused(&table, guest, play("c3"), "409 not_playing").await;
    assert_refused(&table, host, json!({"type": "resign"}), "409 not_playing").await;
}

#[tokio::test]
async fn nobody_moves_before_the_guest_has_joined() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    let table = Table { room: host.create_room(3).await, host: host.clone(), guest: site.visitor() };

    assert_refused(&table, &host, play("b2"), "409 not_playing").await;
}

#[tokio::test]
async fn a_guarded_move_that_is_sent_again_is_played_once() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let mut socket = table.host.socket(&table.room).await;
    let command = json!({"type": "move", "square": "a1", "round": 1, "ply": 0, "unknown": true});

    assert_eq!(socket.ask(command.clone()).await, "ok");
    table.play("a2 b1 b2 c1").await;
    assert_eq!(socket.ask(command).await, "ok");

    assert_eq!([&socket.room["version"], &socket.room["host"]["wins"]], [7, 1]);
}

#[tokio::test]
async fn malformed_json_is_refused_to_its_sender_alone() {
    let site = Site::start().await;
    let Table { room, host, guest } = site.table(3).await;
    let (mut sender, mut other) = (host.socket(&room).await, guest.socket(&room).await);

    for text in ["{", "", "[]", "null", r#"{"type":"ping","id":1.5}"#] {
        sender.send(text).await;
        assert_eq!(sender.reply().await["code"], "bad_message", "{text}");
        let post = |path: &str| host.send(host.request(&format!("POST /api/v1{path}")).body(text));
        assert_eq!(verdict(post(&format!("/rooms/{room}/commands")).await), "422 bad_message");
        assert_eq!(verdict(post("/rooms").await), "422 invalid");
    }

    other.send(json!({"type": "ping"})).await;
    let pong = other.reply().await;
    assert_eq!(pong, json!({"type": "pong", "now": pong["now"].as_str().unwrap()}));
}
