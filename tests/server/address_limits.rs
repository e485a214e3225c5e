//! The limits for one address stop a script, and let in a school.

use futures_util::future::join_all;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::limits::{read_to_close, send_raw, still_site};
use crate::support::*;

const LIMITED: &str = "429 rate_limited";

#[tokio::test]
async fn a_room_has_500_spectators_and_an_address_600_who_keep_out_no_player() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let site = still_site().await;
    let Table { room, host, .. } = site.table(3).await;
    let (other_room, school) = (host.create_room(3).await, site.visitor_from("192.0.2.1"));
    let mut sockets = Vec::new();
    for number in 0..600 {
        sockets.push(school.socket(if number < 500 { &room } else { &other_room }).await);
    }

    assert_eq!(verdict(school.connect(&other_room).await), LIMITED);
    assert_eq!(verdict(site.visitor_from("192.0.2.3").connect(&room).await), "409 too_many_spectators");
    let known = school.poll(&other_room.path(), &Value::Null).await.unwrap();
    assert_eq!(verdict(school.poll(&other_room.path(), &known).await), LIMITED);
    assert_eq!(host.sending("x-forwarded-for", "192.0.2.1").socket(&room).await.play("b2").await, "ok");
}

#[tokio::test]
async fn an_address_that_guesses_codes_is_stopped_but_keeps_its_seat_and_stops_no_other() {
    let site = still_site().await;
    let host = site.confirmed_host().await;
    let (guesser, open) = (site.visitor_from("2001:db8::1"), host.create_room(3).await);
    let own = Table::seat(&host, host.create_room(3).await, guesser.clone()).await.room;
    for _ in 0..60 {
        assert_eq!(verdict(guesser.look(&Room("222222".into())).await), "404 room_not_found");
    }

    assert_eq!(guesser.look(&Room("222222".into())).await.unwrap_err().headers["retry-after"], "1");
    assert_eq!([verdict(guesser.look(&open).await), verdict(guesser.look(&own).await)], [LIMITED, "ok"]);
    for (address, expected) in [("192.0.2.9, 2001:db8::2", LIMITED), ("2001:db8::1, 2001:db8:1::1", "ok")] {
        assert_eq!(verdict(site.visitor_from(address).look(&open).await), expected);
    }
    site.clock.advance(MINUTE);
    assert_eq!(verdict(guesser.look(&open).await), "ok");
}

#[tokio::test]
async fn each_rate_for_one_address_holds_at_its_figure() {
    let site = still_site().await;
    let host = site.confirmed_host().await;
    for (address, route, body, allowed) in [
        ("192.0.2.1", "POST /accounts/forgot", json!({"email": "nobody@example.org"}), 120),
        ("192.0.2.2", "POST /accounts/confirm", json!({"token": "", "password": ""}), 300),
        ("192.0.2.3", "GET /site", Value::Null, 6_000),
        ("192.0.2.4", "GET /me/export", Value::Null, 12),
    ] {
        let visitor = if route.contains("/me/") { host.clone() } else { site.visitor() }
            .sending("x-forwarded-for", address);
        for _ in 0..allowed {
            assert_ne!(verdict(visitor.call(route, body.clone()).await), LIMITED);
        }
        assert_eq!(verdict(visitor.call(route, body).await), LIMITED);
    }
    assert_eq!(site.metric(r#"noughts_refusals_total{code="rate_limited"}"#).await, 4.0);
}

#[tokio::test]
async fn an_address_has_2000_connections_and_the_newest_replaces_the_idlest_but_no_waiting_poll() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let site = Site::with(&["--trusted-proxies=none"]).await;
    site.clock.hold();
    let table = site.table(3).await;
    let mut guest = table.guest.polling(&[&site.url]).socket(&table.room).await;
    site.waiting_polls(1).await;
    // The server asks for each body, which never comes.
    let hold = async || {
        let request =
            "POST / HTTP/1.1\r\nhost: localhost\r\ncontent-length: 9\r\nexpect: 100-continue\r\n\r\n";
        let mut stream = send_raw(&site, request).await;
        stream.read_exact(&mut [0; b"HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();
        stream
    };
    let mut held = Vec::new();
    for _ in 0..2_001 {
        held.push(hold().await);
    }

    assert_eq!(read_to_close(held.remove(0)).await, "");
    held[0].write_all(b"123456789").await.unwrap();
    let mut status = [0; 12];
    held[0].read_exact(&mut status).await.unwrap();
    assert_eq!(&status, b"HTTP/1.1 405");
    table.play("b2").await;
    guest.until(|room| room["turn"] == "o").await;
}

#[tokio::test]
async fn a_class_of_40_behind_one_address_gets_in() {
    let site = Site::with(&["--trusted-proxies=none"]).await;
    site.clock.hold();

    let games = join_all((0..40).map(async |pupil| {
        let table = Table::new(&site.member(&format!("Pupil{pupil}")).await, 3).await;
        _ = table.guest.look(&Room("222222".into())).await;
        let sockets = (table.host.socket(&table.room).await, table.guest_socket().await);
        (table.play(DRAW).await["status"].take(), sockets)
    }));

    assert!(games.await.iter().all(|(status, _)| status == "finished"));
}

#[tokio::test]
async fn two_hundred_players_behind_one_address_play_with_two_sockets_each() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let site = Site::with(&["--trusted-proxies=none"]).await;
    site.clock.hold();
    let mut sockets = Vec::new();

    for name in ["One", "Two"] {
        let host = site.member(name).await;
        for _ in 0..50 {
            let table = Table::new(&host, 3).await;
            for player in [&table.host, &table.guest].repeat(2) {
                sockets.push(player.socket(&table.room).await);
            }
            table.play("b2").await;
        }
    }

    assert_eq!(site.metric("noughts_sockets").await, 400.0);
}

#[tokio::test]
async fn a_shared_network_gets_ten_times_the_limits_but_no_more_guesses_at_a_password() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let site = Site::with(&["--shared-networks=192.0.2.0/24, 2001:db8::7"]).await;
    site.clock.hold();
    let host = site.confirmed_host().await;
    for (address, allowed) in [("192.0.2.9", 600), ("2001:db8::7", 600), ("198.51.100.1", 60)] {
        let visitor = site.visitor_from(address);
        for _ in 0..allowed {
            assert_eq!(verdict(visitor.look(&Room("x".into())).await), "404 room_not_found");
        }
        assert_eq!(verdict(visitor.look(&Room("x".into())).await), LIMITED);
    }

    let (school, mut sockets) = (site.visitor_from("192.0.2.1"), Vec::new());
    for _ in 0..13 {
        let room = host.create_room(3).await;
        sockets.extend(join_all((0..50).map(|_| school.socket(&room))).await);
    }
    for attempt in 0..11 {
        let answer = verdict(school.sign_in("host@example.org", "a wrong password").await);
        assert_eq!(answer, if attempt < 10 { "401 bad_credentials" } else { LIMITED });
    }
}

#[tokio::test]
async fn the_log_warns_once_that_an_address_has_met_a_limit() {
    let mut server = Program::bare().serve().await;
    let guess = async || verdict(server.visitor().look(&Room("x".into())).await);
    while guess().await != LIMITED {}
    let later = join_all((0..20).map(|_| guess())).await;

    server.terminate().await;

    let warnings = server.lines_with("NOUGHTS_SHARED_NETWORKS").await;
    assert!(later.iter().any(|answer| answer == LIMITED) && warnings.len() == 1, "{warnings:?}");
    assert!(warnings[0].contains("wrong room codes") && warnings[0].contains("127.0.0.1"), "{warnings:?}");
}

#[tokio::test]
async fn setting_the_clock_back_refuses_nobody_and_stretches_no_wait() {
    let site = still_site().await;
    let table = site.table(3).await;
    let (mut socket, guesser) = (table.guest_socket().await, site.visitor_from("192.0.2.1"));
    assert_eq!(socket.ask(json!({"type": "ping"})).await, "ok");
    for _ in 0..10 {
        guesser.sign_in("host@example.org", "a wrong password").await.unwrap_err();
    }

    site.clock.set_back(HOUR);

    assert_eq!(table.play("b2").await["turn"], "o");
    assert_eq!(socket.play("a1").await, "ok");
    let refusal = guesser.sign_in("host@example.org", PASSWORD).await.unwrap_err();
    assert_eq!(refusal.headers["retry-after"], "900");
    site.clock.advance(15 * MINUTE);
    assert_eq!(verdict(guesser.sign_in("host@example.org", PASSWORD).await), "ok");
}
