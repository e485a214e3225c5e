//! Whoever has a seat has limits of their own, and no limit meant for strangers stops them.

use futures_util::future::join_all;
use futures_util::stream::{self, StreamExt};

use crate::limits::still_site;
use crate::support::*;

const LIMITED: &str = "429 rate_limited";

async fn is_open(socket: &mut Socket) -> bool {
    socket.ask(json!({"type": "ping"})).await == "ok"
}

#[tokio::test]
async fn a_player_has_four_connections_and_an_organiser_sixteen_and_the_newest_replaces_the_oldest() {
    let site = Site::start().await;
    let (table, cup) = (site.table(3).await, site.tournament().await);
    let player = cup.stranger();
    cup.join(&player, "Ann").await.unwrap();
    for (visitor, path, most) in
        [(&table.guest, table.room.path(), 4), (&player, cup.path(""), 4), (&cup.organiser, cup.path(""), 16)]
    {
        let path = format!("{path}/socket");
        let mut sockets: Vec<_> =
            stream::iter(0..most).then(async |_| visitor.upgrade(&path).await.unwrap()).collect().await;
        for socket in &mut sockets {
            socket.read_until(|socket| socket.room.is_object() || socket.tournament.is_object()).await;
            assert!(is_open(socket).await);
        }

        let _newest = visitor.upgrade(&path).await.unwrap();

        assert_eq!(sockets[0].close_code().await, 4409);
        assert!(is_open(&mut sockets[1]).await);
    }
}

#[tokio::test]
async fn a_waiting_poll_is_one_of_its_seats_connections() {
    let site = still_site().await;
    let table = site.table(3).await;
    let path = table.room.path();
    let known = table.guest.poll(&path, &Value::Null).await.unwrap();

    let (waited, _sockets) = tokio::join!(table.guest.poll(&path, &known), async {
        site.waiting_polls(1).await;
        join_all((0..4).map(|_| table.guest_socket())).await
    });

    assert_eq!(verdict(waited), "409 replaced");
}

#[tokio::test]
async fn a_seat_has_100_requests_of_its_own_when_its_address_has_none_left() {
    let site = still_site().await;
    let Table { room, host, guest } = site.table(3).await;
    while verdict(site.visitor().get("/site").await) == "ok" {}

    for _ in 0..100 {
        assert_eq!(verdict(guest.look(&room).await), "ok");
    }

    assert_eq!([verdict(guest.look(&room).await), verdict(site.visitor().look(&room).await)], [LIMITED; 2]);
    assert_eq!(host.socket(&room).await.play("b2").await, "ok");
}

#[tokio::test]
async fn a_player_may_pause_ten_times_and_then_every_two_seconds_over_all_their_connections() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [mut ann, mut bob] = cup.guests(["Ann", "Bob"]).await;
    let pause = json!({"type": "pause", "paused": true});
    for turn in 0..10 {
        ann.pause(turn % 2 == 0).await;
    }

    assert_eq!(cup.connect(&ann.visitor).await.unwrap().ask(pause.clone()).await, "rate_limited");
    assert_eq!(verdict(ann.visitor.post(&cup.path("/commands"), pause).await), LIMITED);
    bob.pause(true).await;
    site.clock.advance(2 * SECOND);
    ann.pause(true).await;
}

#[tokio::test]
async fn a_tournament_that_cannot_fit_turns_players_away_and_its_organiser_is_told() {
    let site = Site::with(&["--max-sockets=9"]).await;
    let cup = site.tournament().await;
    let mut organiser = cup.connect(&cup.organiser).await.unwrap();
    let [ann, bob, _cat] = cup.guests(["Ann", "Bob", "Cat"]).await;
    let dan = cup.add("Dan").await;

    assert_eq!(verdict(cup.join(&cup.stranger(), "Eve").await), "503 site_full");

    organiser.read_until(|socket| socket.you["site_full"] == true).await;
    assert_eq!(cup.join(&ann.visitor, "Ann").await.unwrap()["you"].get("site_full"), None);
    cup.command(json!({"type": "remove", "player": dan})).await.unwrap();
    cup.add("Eve").await;
    organiser.read_until(|socket| socket.you["site_full"].is_null()).await;

    let _spectators = join_all((0..5).map(async |_| cup.connect(&cup.stranger()).await.unwrap())).await;
    assert_eq!(verdict(cup.connect(&cup.stranger()).await), "503 unavailable");
    cup.order("start").await;
    let table = cup.table(&ann, &bob).await;
    assert_eq!(table.host.socket(&table.room).await.play("b2").await, "ok");
}
