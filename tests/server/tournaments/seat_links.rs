use crate::support::*;

async fn token_for(cup: &Tournament, player: &str) -> Answer<String> {
    let link = cup.organiser.post(&cup.path("/seat-link"), json!({"player": player})).await?;
    let (page, token) = link["url"].as_str().unwrap().split_once("#seat=").unwrap();
    assert!(page.ends_with(&format!("/t/{}", cup.code)), "{page}");
    Ok(token.into())
}

async fn claim(cup: &Tournament, visitor: &Visitor, token: &str) -> Answer {
    visitor.post(&cup.path("/join"), json!({"seat_token": token})).await
}

#[tokio::test]
async fn a_link_moves_a_place_with_its_points_and_its_game_past_a_lock() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [mut ann, mut bob] = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;
    cup.table(&ann, &bob).await.play(X_WINS).await;
    cup.settled().await;
    site.pass(RESULT_TIME, [&mut ann, &mut bob]).await;
    let table = cup.table(&bob, &ann).await;
    table.play("a1").await;
    cup.command(json!({"type": "lock", "locked": true})).await.unwrap();
    let (token, spare) = (token_for(&cup, &ann.id).await.unwrap(), cup.stranger());

    let claimed = claim(&cup, &spare, &token).await.unwrap();

    assert_eq!([&claimed["you"]["player"], &claimed["you"]["room"]], [&ann.id, &table.room.0]);
    assert_eq!(row_of(&claimed["tournament"], &ann.id)["points"], 3);
    assert_eq!((ann.socket.close_code().await, &ann.socket.you["player"]), (4403, &Value::Null));
    assert_eq!(verdict(ann.visitor.play(&table.room, "b2").await), "403 not_allowed");
    assert_eq!(verdict(spare.play(&table.room, "b2").await), "ok");
    assert_eq!(verdict(claim(&cup, &spare, &token).await), "ok");
    assert_eq!(verdict(claim(&cup, &cup.stranger(), &token).await), "400 bad_token");
}

#[tokio::test]
async fn a_link_lasts_ten_minutes() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let ann = cup.add("Ann").await;

    for (wait, expected) in [(10 * MINUTE, "400 bad_token"), (10 * MINUTE - MILLISECOND, "ok")] {
        let token = token_for(&cup, &ann).await.unwrap();
        site.clock.advance(wait);
        assert_eq!(verdict(claim(&cup, &cup.stranger(), &token).await), expected);
    }
    assert_eq!(verdict(claim(&cup, &cup.stranger(), "nonsense").await), "400 bad_token");
}

#[tokio::test]
async fn no_link_moves_an_accounts_or_a_removed_place_but_a_removed_browser_can_use_one() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let (teacher, [ann, rude]) =
        (cup.enter(&cup.organiser, "Teacher").await, cup.guests(["Ann", "Rude"]).await);
    let (anns, rudes) = (token_for(&cup, &ann.id).await.unwrap(), token_for(&cup, &rude.id).await.unwrap());

    cup.command(json!({"type": "remove", "player": rude.id})).await.unwrap();

    assert_eq!(verdict(token_for(&cup, &teacher.id).await), "403 not_allowed");
    assert_eq!(verdict(token_for(&cup, &rude.id).await), "404 player_not_found");
    assert_eq!(verdict(claim(&cup, &cup.stranger(), &rudes).await), "400 bad_token");
    assert_eq!(claim(&cup, &rude.visitor, &anns).await.unwrap()["you"]["player"], ann.id);
}

#[tokio::test]
async fn a_link_replaces_the_place_that_a_browser_has_and_one_with_games_stays_listed() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;
    cup.table(&ann, &bob).await.play(X_WINS).await;
    cup.settled().await;
    let spare = cup.stranger();
    cup.join(&spare, "Ann 2").await.unwrap();
    let token = token_for(&cup, &ann.id).await.unwrap();
    assert_eq!(row_of(&cup.state().await, &ann.id)["details"]["seat_link"], true);

    let state = claim(&cup, &spare, &token).await.unwrap()["tournament"].take();
    assert_eq!(column(&state, "name"), json!(["Ann", "Bob"]));
    assert_eq!(row_of(&state, &ann.id)["details"]["seat_link"], Value::Null);
    assert_eq!(verdict(claim(&cup, &bob.visitor, &token).await), "400 bad_token");

    let claimed = claim(&cup, &spare, &token_for(&cup, &bob.id).await.unwrap()).await.unwrap();
    assert_eq!(claimed["you"]["player"], bob.id);
    assert_eq!(column(&claimed["tournament"], "points"), json!([3, 0]));
    let back = claim(&cup, &ann.visitor, &token_for(&cup, &ann.id).await.unwrap()).await.unwrap();
    assert_eq!(back["you"]["player"], ann.id);
}
