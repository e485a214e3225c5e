//! Presence, framing, and sockets that go quiet.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

#[tokio::test]
async fn a_guest_can_join_while_the_host_is_away_and_the_host_comes_back_to_the_seat() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    let room = host.create_room(3).await;
    drop(host.socket(&room).await);
    site.clock.advance(10 * MINUTE);

    let mut guest = Table::seat(&host, room.clone(), site.visitor()).await.guest.socket(&room).await;
    guest.until(|room| room["host"]["online"] == false).await;

    let mut back = host.socket(&room).await;
    guest.until(|room| room["host"]["online"] == true).await;
    assert_eq!(back.play("b2").await, "ok");
}

#[tokio::test]
async fn a_player_is_away_only_when_the_last_tab_goes_and_spectators_are_counted() {
    let site = Site::start().await;
    let Table { room, host, guest } = site.table(3).await;
    let (first, last, spectator) =
        (guest.socket(&room).await, guest.socket(&room).await, site.visitor().socket(&room).await);
    let mut watcher = host.socket(&room).await;
    assert_eq!(watcher.room["spectators"], 1);

    drop((first, spectator));
    eventually("two sockets to go", async || site.metric("noughts_sockets").await == 2.0).await;
    assert_eq!(watcher.until(|room| room["spectators"] == 0).await["guest"]["online"], true);

    drop(last);
    assert_eq!(watcher.until(|room| room["guest"]["online"] == false).await["version"], 2);
    drop(watcher);
    eventually("the room to leave memory", async || site.metric("noughts_rooms").await == 0.0).await;
}

#[tokio::test]
async fn commands_are_read_however_the_network_cuts_them() {
    let site = Site::start().await;
    let mut socket = site.table(3).await.guest_socket().await;
    // A frame's first byte, then its length, a mask of zeros and its text.
    let frame =
        |first: u8, text: &str| [&[first, 0x80 | text.len() as u8, 0, 0, 0, 0], text.as_bytes()].concat();
    let bad_move = |id: usize| frame(0x81, &format!(r#"{{"type":"move","square":"b2","id":{id}}}"#));

    let all_at_once: Vec<_> = (0..20).flat_map(bad_move).collect();
    socket.stream.get_mut().write_all(&all_at_once).await.unwrap();
    for id in 0..20 {
        assert_eq!(socket.reply().await["id"], id);
    }

    for byte in [frame(0x01, r#"{"type":"res"#), frame(0x80, r#"ign","id":20}"#)].concat() {
        socket.stream.get_mut().write_all(&[byte]).await.unwrap();
        tokio::task::yield_now().await;
    }
    assert_eq!(socket.reply().await, json!({"type": "ok", "id": 20, "version": 3}));
}

#[tokio::test]
async fn a_clients_own_ping_and_close_are_answered() {
    let site = Site::start().await;
    let mut stream = site.table(3).await.guest_socket().await.stream;

    for (sent, answer) in [
        (Message::Ping("hi".into()), Message::Pong("hi".into())),
        (Message::Close(None), Message::Close(None)),
    ] {
        stream.send(sent).await.unwrap();
        assert_eq!(in_time("an answer", stream.next()).await.unwrap().unwrap(), answer);
    }
}

#[tokio::test]
async fn a_first_message_that_is_too_large_ends_the_socket_cleanly() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let mut socket = Table::new(&program.member(&server, "Host").await, 3).await.guest_socket().await;

    socket.send(" ".repeat(2_048)).await;

    assert_eq!(socket.close_code().await, 1009);
    assert!(server.terminate().await.success() && !server.log().contains("panicked"), "{}", server.log());
}

#[tokio::test]
async fn a_frame_that_breaks_the_protocol_is_answered_with_its_close_code() {
    let site = Site::start().await;
    let table = site.table(3).await;
    for (fault, frame, code) in [
        ("bad UTF-8", &b"\x81\x82\0\0\0\0\xc3\x28"[..], 1007),
        ("no mask", b"\x81\x02{}", 1002),
        ("a reserved bit", b"\xc1\x82\0\0\0\0{}", 1002),
        ("an unknown opcode", b"\x83\x80\0\0\0\0", 1002),
        ("a continuation of nothing", b"\x80\x82\0\0\0\0{}", 1002),
    ] {
        let mut socket = table.guest_socket().await;
        socket.stream.get_mut().write_all(frame).await.unwrap();
        assert_eq!(socket.close_code().await, code, "{fault}");
    }
}

#[tokio::test]
async fn a_quiet_socket_is_pinged_and_stays_up_while_a_dead_one_is_dropped() {
    let site = Site::start().await;
    let Table { room, host, guest } = site.table(3).await;
    let (mut quiet, _dead) = (host.socket(&room).await, guest.socket(&room).await);

    // Three of a proxy's one-minute timeouts. Reading a ping answers it.
    for _ in 0..12 {
        site.clock.advance(Duration::from_secs(15));
        while !in_time("a ping", quiet.stream.next()).await.unwrap().unwrap().is_ping() {}
        assert_eq!(quiet.ask(json!({"type": "ping"})).await, "ok");
    }

    assert_eq!(quiet.play("b2").await, "ok");
    quiet.until(|room| room["guest"]["online"] == false).await;
}

#[tokio::test]
async fn a_client_that_stops_reading_delays_nobody_and_is_dropped() {
    let site = Site::with(&["--rate-limits=off"]).await;
    let table = site.table(3).await;
    table.play(DRAW).await;
    let (mut stuck, mut host) =
        (site.visitor().socket(&table.room).await, table.host.socket(&table.room).await);

    // Megabytes of states, which no buffer on the way can hold.
    let changes = 3_000;
    for change in 0..changes {
        stuck.send("not a command, so that each is answered").await;
        assert_eq!(host.ask(json!({"type": "rematch", "want": change % 2 == 0})).await, "ok");
    }
    eventually("the stuck client to be dropped", async || {
        site.clock.advance(Duration::from_secs(5));
        host.ask(json!({"type": "ping"})).await == "ok" && host.room["spectators"] == 0
    })
    .await;

    let mut states = 0;
    while let Ok(message) = stuck.try_next().await {
        states += usize::from(message["type"] == "state");
    }
    assert!(states < changes, "all {states} states were queued for it");
}
