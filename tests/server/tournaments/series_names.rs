//! Who is who across a series.

use crate::support::*;

/// Joins, and gives the name that the visitor got.
async fn name_after(cup: &Tournament, visitor: &Visitor, form: Value) -> String {
    let joined = visitor.post(&cup.path("/join"), form).await.unwrap();
    row_of(&joined["tournament"], joined["you"]["player"].as_str().unwrap())["name"].as_str().unwrap().into()
}

async fn players(cup: &Tournament) -> Value {
    cup.organiser.get(&cup.path("/series")).await.unwrap()["players"].take()
}

#[tokio::test]
async fn a_returning_browser_has_the_name_that_the_organiser_last_gave_it() {
    let site = Site::start().await;
    let first = site.tournament().await;
    let [dick] = first.guests(["Dick"]).await;
    first.command(json!({"type": "rename", "player": dick.id, "name": "Dick"})).await.unwrap();
    let second = first.again().await;
    let third = second.again().await;

    assert_eq!(third.look(&dick.visitor).await.unwrap()["you"]["known_as"], "Dick");
    assert_eq!(third.look(&third.stranger()).await.unwrap()["you"]["known_as"], Value::Null);
    assert_eq!(name_after(&third, &dick.visitor, json!({})).await, "Dick");
    assert_eq!(name_after(&third.again().await, &third.stranger(), json!({"name": "dick"})).await, "dick");
}

#[tokio::test]
async fn an_animal_stays_with_its_player_and_no_newcomer_gets_it() {
    let site = Site::start().await;
    let first = site.tournament_with(json!({"names": "generated"})).await;
    let (ann, bob) = (first.stranger(), first.stranger());
    let animals = [name_after(&first, &ann, json!({})).await, name_after(&first, &bob, json!({})).await];
    let second = first.again().await;

    for _ in 0..60 {
        let newcomer = name_after(&second, &second.stranger(), json!({"name": "Rude"})).await;
        assert!(!animals.contains(&newcomer) && newcomer != "Rude", "{newcomer}");
    }

    assert_eq!(name_after(&second, &ann, json!({})).await, animals[0]);
    let typed = json!({"name": animals[1].to_lowercase()});
    assert_eq!(name_after(&second, &second.stranger(), typed).await, animals[1]);
}

#[tokio::test]
async fn a_real_name_does_not_carry_over_to_a_tournament_of_animals() {
    let site = Site::start().await;
    let first = site.tournament().await;
    let [ann] = first.guests(["Ann"]).await;
    first.order("end").await;

    let second =
        Tournament::create(&first.organiser, json!({"follows": first.code, "names": "generated"})).await;

    assert_ne!(name_after(&second, &ann.visitor, json!({"name": "Ann"})).await, "Ann");
}

#[tokio::test]
async fn names_that_look_alike_are_one_player_unless_both_were_in_one_tournament() {
    let site = Site::start().await;
    let first = site.tournament().await;
    let (zoe, ian, lan) = (first.add("Zoë").await, first.add("Ian").await, first.add("Other").await);
    first.command(json!({"type": "rename", "player": lan, "name": "lan"})).await.unwrap();
    let second = first.again().await;
    let (zoe_again, ian_again, typo) =
        (second.add("zoe\u{308} ").await, second.add("Ian").await, second.add("Ina").await);

    let expected = json!([
        {"name": "zoë", "ids": [zoe, zoe_again]},
        {"name": "Ian", "ids": [ian, ian_again]},
        {"name": "lan", "ids": [lan]},
        {"name": "Ina", "ids": [typo]},
    ]);
    assert_eq!(players(&first).await, expected);

    second.command(json!({"type": "rename", "player": typo, "name": "lan"})).await.unwrap();
    assert_eq!(players(&first).await[2], json!({"name": "lan", "ids": [lan, typo]}));
}

#[tokio::test]
async fn a_returning_browser_cannot_join_beside_its_own_name_from_another_device() {
    let site = Site::start().await;
    let first = site.tournament().await;
    let [priya] = first.guests(["Priya"]).await;
    let second = first.again().await;

    second.add("priya").await;

    assert_eq!(verdict(priya.visitor.post(&second.path("/join"), json!({})).await), "409 name_taken");
}
