//! When players are paired. The simulation beside the rules checks with whom, and at scale.

use crate::support::*;

/// Any command pairs whoever can be paired, so this leaves nothing to wait for.
async fn states(cup: &Tournament) -> Value {
    column(&cup.order("ping").await, "state")
}

#[tokio::test]
async fn a_result_is_on_show_for_five_seconds_and_then_the_other_player_opens() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [mut ann, mut bob] = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;
    cup.table(&ann, &bob).await.play(X_WINS).await;
    cup.settled().await;

    site.pass(RESULT_TIME - MILLISECOND, [&mut ann, &mut bob]).await;
    assert_eq!(states(&cup).await, json!(["ready", "ready"]));
    site.clock.advance(MILLISECOND);

    assert_eq!(bob.room().await.0, cup.table(&bob, &ann).await.room.0);
}

#[tokio::test]
async fn two_who_have_just_met_wait_twenty_seconds_for_anyone_else() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let mut players = cup.guests(["Ann", "Bob", "Cat", "Dan"]).await;
    cup.order("start").await;
    cup.table(&players[0], &players[1]).await.play(X_WINS).await;

    // The counts let a page say what its player is waiting for.
    let socket = &mut players[0].socket;
    socket.read_until(|socket| socket.tournament["players"][0]["points"] == 3).await;
    assert_eq!([&socket.tournament["ready_count"], &socket.tournament["playing_count"]], [2, 2]);
    site.pass(RESULT_TIME + 20 * SECOND - MILLISECOND, &mut players).await;
    assert_eq!(cup.order("ping").await["ready_count"], 2);
    site.clock.advance(MILLISECOND);

    cup.table(&players[1], &players[0]).await;
}

#[tokio::test]
async fn of_three_players_each_sits_out_in_turn() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let mut players = cup.guests(["Ann", "Bob", "Cat"]).await;
    cup.order("start").await;

    // X resigns. So Cat, who waits first, is nearest in points to Ann.
    for (x, o) in [(0, 1), (2, 0), (1, 2)] {
        let table = cup.table(&players[x], &players[o]).await;
        table.host.order(&table.room, "resign").await.unwrap();
        cup.settled().await;
        site.pass(RESULT_TIME, &mut players).await;
    }

    assert_eq!(column(&cup.state().await, "points"), json!([3, 3, 3]));
}

#[tokio::test]
async fn nobody_is_paired_while_paused_or_away_and_a_latecomer_is_as_soon_as_they_connect() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, mut bob] = cup.guests(["Ann", "Bob"]).await;
    bob.pause(true).await;
    cup.order("start").await;
    let latecomer = cup.stranger();
    cup.join(&latecomer, "Cat").await.unwrap();
    assert_eq!(states(&cup).await, json!(["ready", "paused", "away"]));

    let cat = cup.enter(&latecomer, "Cat").await;
    cup.table(&ann, &cat).await;

    let [dan] = cup.guests(["Dan"]).await;
    bob.pause(false).await;
    cup.table(&bob, &dan).await;
}
