//! Leaving a tournament, and coming back.

use crate::support::*;

#[tokio::test]
async fn a_player_can_leave_and_join_again_until_the_start() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, _bob] = cup.guests(["Annabel", "Bob"]).await;
    let leave = async || ann.visitor.post(&cup.path("/commands"), json!({"type": "leave"})).await;

    assert_eq!(leave().await.unwrap()["you"], json!({"organiser": false, "player": null, "room": null}));
    assert_eq!(verdict(leave().await), "ok");
    assert!(!site.database.holds("Annabel").await);
    assert_eq!(cup.state().await["removed"], Value::Null);

    cup.join(&ann.visitor, "Ann").await.unwrap();
    cup.order("start").await;
    assert_eq!(verdict(leave().await), "409 already_started");
}

#[tokio::test]
async fn the_organiser_can_let_a_removed_player_back_in_with_their_points_and_games() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, mut bob] = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;
    let replay = cup.table(&ann, &bob).await.finish(X_WINS).await;
    cup.settled().await;
    cup.command(json!({"type": "remove", "player": ann.id})).await.unwrap();
    assert_eq!(cup.state().await["removed"], json!([{"id": ann.id, "points": 3, "games": 1}]));
    assert_eq!(cup.look(&bob.visitor).await.unwrap()["tournament"]["removed"], Value::Null);
    let restore = async |name| cup.command(json!({"type": "restore", "player": ann.id, "name": name})).await;

    assert_eq!(verdict(restore("Bob").await), "409 name_taken");
    let state = restore("Ann").await.unwrap()["tournament"].take();

    assert_eq!((column(&state, "name"), column(&state, "points")), (json!(["Ann", "Bob"]), json!([3, 0])));
    assert_eq!(cup.stranger().get(&replay).await.unwrap()["host"]["name"], "Ann");
    let mut ann = cup.enter(&ann.visitor, "Ann").await;
    site.pass(RESULT_TIME, [&mut ann, &mut bob]).await;
    cup.table(&bob, &ann).await;
}

#[tokio::test]
async fn a_player_who_only_watches_is_away() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    cup.join(&cup.organiser, "Teacher").await.unwrap();
    let mut projector = cup.organiser.upgrade(&cup.path("/socket?watch=true")).await.unwrap();
    cup.organiser.get(&cup.path("/updates?watch=true")).await.unwrap();

    let _ann = cup.guests(["Ann"]).await;

    projector
        .read_until(|socket| socket.tournament["ready_count"] == 1 && socket.tournament["player_count"] == 2)
        .await;
    assert_eq!(column(&cup.order("start").await, "state"), json!(["away", "ready"]));
}
