//! Just below each limit it works, and just above it comes the documented refusal.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::*;

/// A site whose clock stands still, so that no allowance refills while a test uses it up.
pub async fn still_site() -> Site {
    let site = Site::start().await;
    site.clock.hold();
    site
}

pub async fn send_raw(site: &Site, request: &str) -> TcpStream {
    let mut stream = TcpStream::connect(&site.url["http://".len()..]).await.unwrap();
    stream.write_all(request.as_bytes()).await.unwrap();
    stream
}

pub async fn read_to_close(mut stream: TcpStream) -> String {
    let mut text = String::new();
    _ = in_time("the server to close", stream.read_to_string(&mut text)).await;
    text
}

#[tokio::test]
async fn a_body_may_be_16_kib_and_a_message_1_kib() {
    let site = Site::start().await;
    let Table { room, host, .. } = site.table(3).await;
    let ping = |bytes: usize| format!("{:<bytes$}", r#"{"type":"ping"}"#);
    let post =
        |bytes| host.send(host.request(&format!("POST /api/v1/rooms/{room}/commands")).body(ping(bytes)));
    assert_eq!([verdict(post(16_384).await), verdict(post(16_385).await)], ["ok", "413 too_large"]);

    let mut socket = host.socket(&room).await;
    socket.send(ping(1_024)).await;
    assert_eq!(socket.reply().await["type"], "pong");
    socket.send(ping(1_025)).await;
    assert_eq!(socket.close_code().await, 1009);
}

#[tokio::test]
async fn a_request_that_never_finishes_is_closed() {
    let site = Site::start().await;
    let headers = send_raw(&site, "GET / HTTP/1.1\r\nhost: localhost\r\n").await;
    let body =
        send_raw(&site, "POST /api/v1/session HTTP/1.1\r\nhost: localhost\r\ncontent-length: 9\r\n\r\n{")
            .await;

    assert_eq!(read_to_close(headers).await, "");
    assert_says(&read_to_close(body).await, "too_slow");
}

#[tokio::test]
async fn a_socket_takes_a_burst_of_40_commands_and_then_20_a_second() {
    let site = still_site().await;
    let mut socket = site.table(3).await.guest_socket().await;
    for allowed in [40, 20] {
        site.clock.advance(Duration::from_secs(1));
        for _ in 0..allowed {
            assert_eq!(socket.ask(json!({"type": "ping"})).await, "ok");
        }
    }
    socket.send(json!({"type": "ping"})).await;
    assert_eq!(socket.close_code().await, 1008);
}

#[tokio::test]
async fn an_account_has_50_open_rooms_even_when_it_races() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    let first = host.create_room(3).await;
    for _ in 1..45 {
        host.create_room(3).await;
    }

    let answers = join_all((0..10).map(|_| host.try_create(3, "host"))).await.into_iter().map(verdict);

    assert_eq!(answers.filter(|answer| answer == "409 too_many_rooms").count(), 5);
    host.order(&first, "close").await.unwrap();
    assert_eq!(verdict(host.try_create(3, "host").await), "ok");
}

#[tokio::test]
async fn only_a_hosts_newest_500_closed_rooms_are_kept() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    let first = host.create_room(3).await;
    host.order(&first, "close").await.unwrap();
    let older = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 600)
                 INSERT INTO rooms SELECT CAST(n AS TEXT), closed, 1, changed_at - n, play, FALSE FROM numbers, rooms";
    site.database.texts(older).await;
    let seats = "INSERT INTO seats (code, owner_id, host_id, seating)
                 SELECT rooms.code, owner_id, host_id, seating FROM rooms, seats WHERE version = 1";
    site.database.texts(seats).await;

    host.create_room(3).await;

    assert_eq!(site.database.count("rooms WHERE closed").await, 500);
    assert_eq!(site.database.count("seats").await, 501);
    assert_eq!(verdict(host.look(&first).await), "410 room_closed");
}

#[tokio::test]
async fn an_address_gets_five_mails_an_hour_and_the_reply_never_changes() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    for (asked, sent) in [(6, 4), (1, 5)] {
        for _ in 0..asked {
            let reply = host.post("/accounts/forgot", json!({"email": "host@example.org"})).await;
            assert_eq!(reply.unwrap(), Value::Null);
        }
        site.database.outbox_empties().await;
        assert_eq!(site.mail.unread().len(), sent);
        site.clock.advance(HOUR);
    }
}

#[tokio::test]
async fn a_game_goes_on_while_sign_ins_wait_their_turn() {
    let site = Site::with(&["--rate-limits=off"]).await;
    let table = site.table(3).await;
    let mut sockets = [table.host.socket(&table.room).await, table.guest_socket().await];
    let flooder = site.visitor();
    let flood = join_all((0..100).map(async |_| {
        loop {
            let answer = verdict(flooder.sign_in("host@example.org", "a wrong password").await);
            assert!(answer == "401 bad_credentials" || answer == "503 unavailable", "{answer}");
        }
    }));
    let game = async {
        flooder.sign_in("host@example.org", "a wrong password").await.unwrap_err();
        for (ply, square) in DRAW.split(' ').enumerate() {
            assert_eq!(sockets[ply % 2].play(square).await, "ok");
        }
    };

    tokio::select! { () = game => {}, _ = flood => unreachable!("the flood has no end") }
}

#[tokio::test]
async fn a_full_site_turns_newcomers_away_and_its_players_carry_on() {
    for (setting, descriptors, places) in [("4", 1_024, 4), ("", 104, 30)] {
        let database = Database::new().await;
        let program = Program::on(&database).set("NOUGHTS_MAX_SOCKETS", setting);
        let server = program.serve_after(&format!("ulimit -n {descriptors}")).await;
        let Table { room, host, .. } = Table::new(&program.member(&server, "Host").await, 3).await;
        let free_room = host.create_room(3).await;
        let mut sockets = Vec::new();
        for _ in 0..places {
            sockets.push(server.visitor().socket(&room).await);
        }

        assert_eq!(verdict(server.visitor().connect(&room).await), "503 unavailable");
        assert_eq!(verdict(server.visitor().join(&free_room, "Guest").await), "503 site_full");
        let mut player = host.socket(&room).await;
        let crowd = join_all((0..200).map(|_| TcpStream::connect(&server.url["http://".len()..]))).await;
        assert_eq!(player.play("b2").await, "ok");

        drop((crowd, player, sockets.pop()));
        eventually("a free place", async || server.visitor().connect(&room).await.is_ok()).await;
    }
}
