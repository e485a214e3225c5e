use crate::support::*;

#[tokio::test]
async fn a_removed_player_loses_their_game_and_their_name_and_opponents_keep_their_points() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [mut bob, mut rude] = cup.guests(["Bob", "Stinker"]).await;
    cup.order("start").await;
    let replay = cup.table(&bob, &rude).await.finish(X_WINS).await;
    cup.settled().await;
    site.pass(RESULT_TIME, [&mut bob, &mut rude]).await;
    let table = cup.table(&rude, &bob).await;
    let (mut own_board, mut other_board) = (table.host.socket(&table.room).await, table.guest_socket().await);

    cup.command(json!({"type": "remove", "player": rude.id})).await.unwrap();

    assert_eq!([rude.socket.close_code().await, own_board.close_code().await], [4403; 2]);
    assert_eq!(rude.socket.you, json!({"organiser": false, "player": null, "room": null, "removed": true}));
    let result = &other_board.until(|room| room["status"] == "finished").await["result"];
    assert_eq!([&result["winner"], &result["cause"]], ["o", "left"]);
    let state = cup.settled().await;
    assert_eq!((column(&state, "name"), column(&state, "points")), (json!(["Bob"]), json!([6])));
    assert_eq!(cup.stranger().get(&replay).await.unwrap()["guest"]["name"], Value::Null);
    assert!(!site.database.holds("Stinker").await);
    assert_eq!(verdict(cup.join(&rude.visitor, "Angel").await), "403 removed");
    assert_eq!(rude.visitor.get("/tournaments").await.unwrap()["tournaments"], json!([]));
    let renamed = cup.command(json!({"type": "rename", "player": rude.id, "name": "Back"})).await;
    assert_eq!(verdict(renamed), "404 player_not_found");
}

#[tokio::test]
async fn a_removed_account_cannot_return_from_another_browser_or_by_signing_out() {
    let site = Site::start().await;
    let (member, elsewhere) = (site.member("Mia").await, site.visitor());
    elsewhere.sign_in("mia@example.org", PASSWORD).await.unwrap();
    let cup = site.tournament().await;
    let mia = cup.enter(&member, "Mia").await;
    assert_eq!(cup.look(&elsewhere).await.unwrap()["you"]["player"], mia.id);

    cup.command(json!({"type": "remove", "player": mia.id})).await.unwrap();
    member.call("DELETE /session", Value::Null).await.unwrap();

    for browser in [&member, &elsewhere] {
        assert_eq!(verdict(cup.join(browser, "Angel").await), "403 removed");
    }
    assert_eq!(verdict(cup.join(&cup.stranger(), "Mia").await), "ok");
}

#[tokio::test]
async fn removing_both_players_of_the_last_game_lets_it_finish() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, bob] = cup.guests(["Stinker", "Rotter"]).await;
    cup.order("start").await;
    assert_eq!(cup.order("end").await["status"], "finishing");

    cup.command(json!({"type": "remove_many", "players": [ann.id, bob.id]})).await.unwrap();

    assert_eq!(cup.until("the end", |state| state["status"] == "finished").await["players"], json!([]));
    assert!(!site.database.holds("Stinker").await && !site.database.holds("Rotter").await);
}

#[tokio::test]
async fn a_player_who_deletes_their_account_goes_as_if_removed() {
    let site = Site::start().await;
    let member = site.member("Zebedee").await;
    let cup = site.tournament().await;
    let (mut leaver, [mut bob]) = (cup.enter(&member, "Zebedee").await, cup.guests(["Bob"]).await);
    cup.order("start").await;
    cup.table(&leaver, &bob).await.play(X_WINS).await;
    cup.settled().await;
    site.pass(RESULT_TIME, [&mut leaver, &mut bob]).await;
    cup.table(&bob, &leaver).await;

    member.delete_account().await.unwrap();

    bob.socket.read_until(|socket| column(&socket.tournament, "points") == json!([3])).await;
    eventually("the account to go", async || site.database.count("accounts").await == 1).await;
    assert!(!site.database.holds("Zebedee").await);
    assert_eq!(cup.games().await.len(), 2);
}
