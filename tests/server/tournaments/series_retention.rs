//! How long a series is kept, and deleting it.

use crate::support::*;

/// One game, which `name` wins. The tournament is then finished.
async fn play(cup: &Tournament, visitor: &Visitor, name: &str) {
    let (winner, [loser]) = (cup.enter(visitor, name).await, cup.guests(["Quentin"]).await);
    cup.order("start").await;
    cup.order("end").await;
    cup.table(&winner, &loser).await.play(X_WINS).await;
    cup.until("the end", |state| state["status"] == "finished").await;
}

#[tokio::test]
async fn deleting_one_leaves_the_rest_and_deleting_the_series_leaves_no_name() {
    let site = Site::start().await;
    let first = site.tournament().await;
    let other = Tournament::create(&first.organiser, json!({})).await;
    play(&first, &first.stranger(), "Xanthe").await;
    let second = first.again().await;
    play(&second, &first.stranger(), "Yolanda").await;
    let third = second.again().await;
    play(&third, &first.stranger(), "Zebedee").await;

    second.delete().await.unwrap();

    assert_eq!(first.series().await, [first.code.clone(), third.code.clone()]);
    assert_eq!(first.state().await["next"]["code"], third.code);
    assert_eq!([first.games().await.len(), third.games().await.len()], [1, 1]);

    first.organiser.call(&format!("DELETE {}", third.path("/series")), Value::Null).await.unwrap();

    for name in ["Xanthe", "Yolanda", "Zebedee", "Quentin"] {
        assert!(!site.database.holds(name).await, "{name}");
    }
    assert_eq!(other.series().await, [other.code.as_str()]);
    assert_eq!([site.database.count("tournaments").await, site.database.count("games").await], [1, 0]);
}

#[tokio::test]
async fn a_series_is_kept_whole_until_ninety_days_after_its_last() {
    let site = Site::start().await;
    let member = site.member("Mia").await;
    let first = site.tournament().await;
    play(&first, &member, "Mia").await;
    member.delete_account().await.unwrap();
    eventually("the account to go", async || site.database.count("accounts").await == 1).await;
    site.clock.advance(29 * DAY);
    let second = first.again().await;
    play(&second, &first.stranger(), "Ann").await;
    let unstarted = second.again().await;
    let export = first.organiser.get("/me/export").await.unwrap();
    assert_eq!(export["series"][0]["tournaments"], json!([first.code, second.code, unstarted.code]));
    assert!(export["series"][0]["kept_until"].is_string());

    site.clock.advance(89 * DAY);
    eventually("the one that never started to go", async || site.database.count("tournaments").await == 2)
        .await;
    assert_eq!(site.database.count("games").await, 2);

    site.clock.advance(DAY);
    eventually("the series to go", async || site.database.count("tournaments").await == 0).await;
    assert_eq!(site.database.count("games").await, 0);
}
