//! However a tournament goes, no name stays behind.

use crate::support::*;

const NAMES: [&str; 3] = ["Secret cup", "Zebedee", "Quentin"];

/// Two guests, with one game finished and another in play.
async fn in_mid_play(site: &Site) -> (Tournament, [Player; 2], Table) {
    let cup = site.tournament_with(json!({"title": NAMES[0], "size": 3, "move_seconds": 120})).await;
    let mut players = cup.guests([NAMES[1], NAMES[2]]).await;
    cup.order("start").await;
    cup.table(&players[0], &players[1]).await.play(X_WINS).await;
    cup.settled().await;
    site.pass(RESULT_TIME, &mut players).await;
    let table = cup.table(&players[1], &players[0]).await;
    for name in NAMES {
        assert!(site.database.holds(name).await);
    }
    (cup, players, table)
}

async fn assert_nothing_is_left(site: &Site) {
    eventually("the tournament to go", async || site.database.count("tournaments").await == 0).await;
    for table in ["entrants", "rooms", "seats", "games"] {
        assert_eq!(site.database.count(table).await, 0, "{table}");
    }
    for name in NAMES {
        assert!(!site.database.holds(name).await, "{name}");
    }
}

#[tokio::test]
async fn its_organiser_deletes_it_in_mid_play() {
    let site = Site::start().await;
    let (cup, [mut player, _], table) = in_mid_play(&site).await;
    let mut board = table.guest_socket().await;

    cup.delete().await.unwrap();

    assert_eq!([player.socket.close_code().await, board.close_code().await], [1012; 2]);
    assert_eq!(verdict(cup.connect(&player.visitor).await), "404 tournament_not_found");
    assert_eq!(verdict(table.host.play(&table.room, "a1").await), "404 room_not_found");
    assert_nothing_is_left(&site).await;
    eventually("its task to end", async || site.metric("noughts_tournaments").await == 0.0).await;
}

#[tokio::test]
async fn a_deletion_that_is_cut_short_hides_it_at_once_and_is_finished_later() {
    let site = Site::start().await;
    let (cup, _players, _) = in_mid_play(&site).await;
    site.database.protect("games", "tournament IS NOT NULL").await;

    cup.delete().await.unwrap();

    assert_eq!(verdict(cup.look(&cup.organiser).await), "404 tournament_not_found");
    assert_eq!(cup.organiser.get("/tournaments").await.unwrap()["tournaments"], json!([]));
    assert_eq!(site.database.count("games").await, 1);
    site.database.unprotect().await;
    site.clock.advance(MINUTE);
    assert_nothing_is_left(&site).await;
}

#[tokio::test]
async fn an_account_keeps_its_games_without_the_guests_names() {
    let site = Site::start().await;
    let member = site.member("Mia").await;
    let cup = site.tournament().await;
    let (mia, [guest]) = (cup.enter(&member, "Mia").await, cup.guests(["Zebedee"]).await);
    cup.order("start").await;
    cup.table(&mia, &guest).await.play(X_WINS).await;

    cup.delete().await.unwrap();

    eventually("the tournament to go", async || site.database.count("tournaments").await == 0).await;
    let game = member.get("/games").await.unwrap()["games"][0].take();
    assert_eq!((&game["host"]["name"], &game["guest"]["name"]), (&json!("Mia"), &Value::Null));
    assert!(!site.database.holds("Zebedee").await);
    assert_eq!(site.database.count("games WHERE tournament IS NULL AND guest_player IS NULL").await, 1);
}

/// `younger` is due a millisecond after `older`, so it shows that the sweep took nothing early.
async fn assert_expiry(site: &Site, older: &Tournament, younger: &Tournament, days: u32) {
    site.clock.advance(days * DAY - MILLISECOND);
    eventually("the older one to go", async || {
        verdict(older.look(&site.visitor()).await) == "404 tournament_not_found"
    })
    .await;
    assert_eq!(
        site.database
            .count(&format!("tournaments WHERE code = '{}' AND status <> 'deleted'", younger.code))
            .await,
        1
    );
    site.clock.advance(5 * MINUTE);
    assert_nothing_is_left(site).await;
}

#[tokio::test]
async fn one_that_never_starts_goes_seven_days_after_its_last_change() {
    let site = Site::start().await;
    let younger = site.tournament().await;
    site.clock.advance(6 * DAY);
    let older = Tournament::create(&younger.organiser, json!({"title": NAMES[0]})).await;
    site.clock.advance(MILLISECOND);
    younger.add(NAMES[1]).await;

    assert_expiry(&site, &older, &younger, 7).await;
}

#[tokio::test]
async fn a_finished_one_goes_after_ninety_days() {
    let site = Site::start().await;
    let (younger, _players, table) = in_mid_play(&site).await;
    let older = Tournament::create(&younger.organiser, json!({})).await;
    older.order("end").await;
    site.clock.advance(MILLISECOND);
    younger.order("end").await;
    table.play(X_WINS).await;
    younger.settled().await;

    assert_expiry(&site, &older, &younger, 90).await;
}
