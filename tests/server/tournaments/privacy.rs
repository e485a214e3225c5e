//! An hour after the finish, a tournament is for its organiser and its players alone.

use crate::support::*;

const ENDED: &str = "410 tournament_ended";

/// Its last game ends a minute after its pairing did. Cat sat that game out.
async fn finished(site: &Site) -> (Tournament, [Player; 3], Table) {
    let cup = site.tournament().await;
    let mut players = cup.guests(["Ann", "Bob", "Cat"]).await;
    cup.order("start").await;
    let table = cup.table(&players[0], &players[1]).await;
    cup.order("end").await;
    site.pass(MINUTE, &mut players).await;
    table.play(X_WINS).await;
    cup.until("the finish", |state| state["status"] == "finished").await;
    (cup, players, table)
}

/// What each way of reading it answers.
async fn readings(cup: &Tournament, room: &Room, visitor: &Visitor) -> [String; 7] {
    [
        verdict(cup.look(visitor).await),
        verdict(visitor.get(&cup.path("/games")).await),
        verdict(visitor.post(&cup.path("/commands"), json!({"type": "ping"})).await),
        verdict(cup.connect(visitor).await),
        verdict(visitor.look(room).await),
        verdict(visitor.order(room, "ping").await),
        verdict(visitor.connect(room).await),
    ]
}

#[tokio::test]
async fn from_an_hour_after_the_finish_only_its_organiser_and_players_can_read_it() {
    let site = Site::start().await;
    let (cup, [ann, bob, cat], table) = finished(&site).await;
    let replay = format!("/games/{}", cup.games().await[0]["id"].as_str().unwrap());
    let (stranger, member) = (site.visitor(), site.member("Other").await);
    site.clock.advance(HOUR - MILLISECOND);
    // A change does not put the hour off.
    cup.command(json!({"type": "remove", "player": bob.id})).await.unwrap();
    assert_eq!(readings(&cup, &table.room, &stranger).await, ["ok"; 7]);

    site.clock.advance(MILLISECOND);

    for outsider in [&stranger, &member, &bob.visitor] {
        assert_eq!(readings(&cup, &table.room, outsider).await, [ENDED; 7]);
        assert_eq!(
            [verdict(cup.join(outsider, "Ann").await), verdict(outsider.join(&table.room, "A").await)],
            [ENDED; 2]
        );
    }
    for insider in [&cup.organiser, &ann.visitor, &cat.visitor] {
        assert_eq!(readings(&cup, &table.room, insider).await, ["ok"; 7]);
    }
    assert_eq!(stranger.get(&replay).await.unwrap()["host"]["name"], "Ann");
}

#[tokio::test]
async fn a_spectators_sockets_do_not_outlast_that_hour() {
    let site = Site::start().await;
    let (cup, _, table) = finished(&site).await;
    let mut sockets = [cup.connect(&site.visitor()).await.unwrap(), site.visitor().socket(&table.room).await];
    let mut organiser = cup.connect(&cup.organiser).await.unwrap();

    site.clock.advance(HOUR);

    for socket in &mut sockets {
        assert_eq!(socket.close_code().await, 4403);
    }
    assert_eq!(organiser.ask(json!({"type": "ping"})).await, "ok");
}

#[tokio::test]
async fn a_seat_link_still_lets_a_player_in_from_a_new_browser() {
    let site = Site::start().await;
    let (cup, [ann, ..], _) = finished(&site).await;
    site.clock.advance(DAY);
    let link = cup.organiser.post(&cup.path("/seat-link"), json!({"player": ann.id})).await.unwrap();
    let claim =
        async |token: &str| site.visitor().post(&cup.path("/join"), json!({"seat_token": token})).await;

    assert_eq!(verdict(claim(&"a".repeat(32)).await), "400 bad_token");
    assert_eq!(claim(seat_token(&link)).await.unwrap()["you"]["player"], ann.id);
    assert_eq!(verdict(cup.look(&ann.visitor).await), ENDED);
}
