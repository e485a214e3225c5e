//! The move clock, on a server whose time only the test moves.

use std::time::Duration;

use crate::support::*;

const ALLOWANCE: Duration = Duration::from_secs(30);
const GRACE: Duration = Duration::from_secs(1);

async fn table() -> (Site, Table) {
    let site = Site::start().await;
    let table = Table::clocked(&site.confirmed_host().await, ALLOWANCE.as_secs()).await;
    site.clock.hold();
    (site, table)
}

#[tokio::test]
async fn the_clock_starts_once_both_have_moved_and_each_move_has_the_whole_allowance() {
    let (site, table) = table().await;
    assert_eq!(table.state().await["rule"]["move_seconds"], 30);
    for square in ["a1", "b2"] {
        assert_eq!(table.state().await["deadline"], Value::Null);
        site.clock.advance(HOUR);
        table.play(square).await;
    }

    for square in ["c3", "b1"] {
        let deadline = table.state().await["deadline"].take();
        assert_eq!(millis_of(&deadline), (site.clock.now() + ALLOWANCE).0);
        assert_eq!(deadline.as_str().unwrap().len(), "2027-01-01T00:00:00.000Z".len());
        site.clock.advance(ALLOWANCE + GRACE - MILLISECOND);
        table.play(square).await;
    }

    let ended = table.host.order(&table.room, "resign").await.unwrap();
    assert_eq!(
        (&ended["room"]["deadline"], &table.rematch().await["deadline"]),
        (&Value::Null, &Value::Null)
    );
}

#[tokio::test]
async fn a_second_past_the_deadline_the_other_player_wins() {
    let (site, table) = table().await;
    table.play("a1 b2").await;
    let mut socket = table.guest_socket().await;

    site.clock.advance(ALLOWANCE + GRACE);

    assert_eq!(verdict(table.host.play(&table.room, "c3").await), "409 not_playing");
    let result = socket.until(|room| room["status"] == "finished").await["result"].clone();
    assert_eq!([&result["winner"], &result["cause"]], ["o", "timeout"]);
    let game = table.host.get("/games").await.unwrap()["games"][0].take();
    assert_eq!((&game["result"], &game["rule"]["move_seconds"]), (&result, &json!(30)));
}

#[tokio::test]
async fn running_out_of_time_is_a_draw_if_the_other_player_has_no_line_left() {
    let (site, table) = table().await;
    // X is to move, and has a mark in every line.
    table.play(NO_LINES).await;
    let mut socket = table.guest_socket().await;

    site.clock.advance(ALLOWANCE + GRACE);

    let result = &socket.until(|room| room["status"] == "finished").await["result"];
    assert_eq!([&result["winner"], &result["cause"]], [&Value::Null, &json!("timeout")]);
}

#[tokio::test]
async fn a_move_that_arrived_in_time_counts_however_late_it_is_saved() {
    let (site, table) = table().await;
    table.play("a1 b2").await;
    let mut socket = table.host.socket(&table.room).await;
    let block = site.database.block_saves().await;

    // The move waits in the room's queue behind the reaction. Nothing shows that, so each is given a moment.
    let mut other = table.guest_socket().await;
    other.send(json!({"type": "react", "reaction": "hi"})).await;
    tokio::time::sleep(Duration::from_millis(150)).await;
    socket.send(json!({"type": "move", "square": "c3", "id": 7})).await;
    tokio::time::sleep(Duration::from_millis(350)).await;
    site.clock.advance(ALLOWANCE + GRACE);
    drop(block);

    socket.until(|room| room["moves"] == json!(["a1", "b2", "c3"])).await;
}

#[tokio::test]
async fn hello_and_pong_give_the_servers_time() {
    let (site, table) = table().await;
    site.clock.advance(Duration::from_secs(10));
    let mut socket = table.guest_socket().await;

    socket.send(json!({"type": "ping"})).await;

    assert_eq!(
        [millis_of(&socket.greeted_at), millis_of(&socket.reply().await["now"])],
        [site.clock.now().0; 2]
    );
}

#[tokio::test]
async fn a_reaction_is_shown_touches_no_clock_and_waits_two_seconds() {
    let (site, table) = table().await;
    let deadline = table.play("a1 b2").await["deadline"].take();
    let react = async |player: &Visitor, reaction| {
        player.command(&table.room, json!({"type": "react", "reaction": reaction})).await
    };

    let room = react(&table.guest, "good_game").await.unwrap()["room"].take();

    assert_eq!(
        (&room["guest"]["reaction"]["kind"], &room["host"]["reaction"]),
        (&json!("good_game"), &Value::Null)
    );
    assert_eq!(millis_of(&room["guest"]["reaction"]["at"]), site.clock.now().0);
    site.clock.advance(Duration::from_secs(2) - MILLISECOND);
    assert_eq!(verdict(react(&table.guest, "hi").await), "409 too_soon");
    assert_eq!(verdict(react(&table.host, "oops").await), "ok");
    site.clock.advance(MILLISECOND);
    assert_eq!(react(&table.guest, "nice").await.unwrap()["room"]["deadline"], deadline);
}

#[tokio::test]
async fn a_bad_clock_reaction_or_room_to_follow_is_named() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let create = async |field: &str, value: &Value| {
        table.host.post("/rooms", json!({"size": 3, "starter": "host", field: value})).await
    };
    for good in [json!(3), json!(3_600), Value::Null] {
        assert_eq!(create("move_seconds", &good).await.unwrap()["room"]["rule"]["move_seconds"], good);
    }

    let bad_clocks = json!([2, 3_601, 0, -3, 65_539, 3.5, "30", [30]]);
    let bad_rooms = json!(["", "nothing", "222222", 7]);
    for (field, values) in [("move_seconds", bad_clocks), ("follows", bad_rooms)] {
        for value in values.as_array().unwrap() {
            let refusal = create(field, value).await.unwrap_err();
            assert_eq!(
                (refusal.status, refusal.body["errors"][field].is_string()),
                (422, true),
                "{field} {value}"
            );
            assert_says(refusal.body["detail"].as_str().unwrap(), field);
        }
    }
    for command in [
        json!({"type": "react"}),
        json!({"type": "react", "reaction": "rude"}),
        json!({"type": "react", "reaction": 7}),
    ] {
        let refusal = table.host.command(&table.room, command).await.unwrap_err();
        assert_eq!((refusal.status, &*refusal.code), (422, "bad_message"));
        assert_says(refusal.body["detail"].as_str().unwrap(), "reaction");
    }
}
