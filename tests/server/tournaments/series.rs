use crate::support::*;

async fn follow(cup: &Tournament, visitor: &Visitor) -> Answer {
    visitor.post("/tournaments", json!({"follows": cup.code})).await
}

#[tokio::test]
async fn the_next_tournament_copies_the_title_and_the_rule_but_for_what_is_sent() {
    let site = Site::start().await;
    let first = json!({"title": "8B", "size": 4, "minutes": 5, "move_seconds": 30, "names": "generated"});
    let first = site.tournament_with(first).await;

    let second = first.again().await;
    second.order("end").await;
    let changes = json!({"follows": second.code.to_lowercase(), "minutes": 20, "title": ""});
    let third = Tournament::create(&first.organiser, changes).await;

    let [one, two, three] = [first.state().await, second.state().await, third.state().await];
    assert_eq!([&two["title"], &two["rule"]], [&one["title"], &one["rule"]]);
    assert_eq!([&three["rule"]["minutes"], &three["rule"]["size"], &three["series_number"]], [20, 4, 3]);
    assert_eq!([&two["untitled"], &three["untitled"]], [&Value::Null, &json!(true)]);
    assert_eq!([&one["next"]["code"], &one["upcoming"]["code"]], [&second.code, &third.code]);
    assert_eq!(second.series().await, [first.code, second.code.clone(), third.code]);
}

#[tokio::test]
async fn following_twice_makes_one_tournament() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    cup.order("end").await;

    let (one, other) = tokio::join!(follow(&cup, &cup.organiser), follow(&cup, &cup.organiser));

    assert_eq!(one.unwrap()["tournament"]["code"], other.unwrap()["tournament"]["code"]);
    assert_eq!(site.database.count("tournaments").await, 2);
}

#[tokio::test]
async fn only_your_own_finished_tournament_can_be_followed() {
    let site = Site::start().await;
    let other = site.member("Other").await;
    let cup = site.tournament().await;

    assert_eq!(verdict(follow(&cup, &cup.organiser).await), "409 tournament_not_finished");
    cup.order("end").await;
    assert_eq!(verdict(follow(&cup, &other).await), "403 not_allowed");
    for code in ["4W5R8T", "", "\0"] {
        let answer = cup.organiser.post("/tournaments", json!({"follows": code})).await;
        assert_eq!(verdict(answer), "404 tournament_not_found");
    }
    site.clock.advance(DAY);
    assert_eq!(verdict(other.get(&cup.path("/series")).await), "403 not_allowed");
}

#[tokio::test]
async fn only_the_organiser_and_the_players_learn_of_the_next_and_they_hear_at_once() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [mut ann, removed] = cup.guests(["Ann", "Removed"]).await;
    cup.command(json!({"type": "remove", "player": removed.id})).await.unwrap();
    cup.order("end").await;
    ann.socket.read_until(|socket| socket.tournament["status"] == "finished").await;

    let next = cup.again().await;

    ann.socket.read_until(|socket| socket.tournament["next"] == json!({"code": next.code})).await;
    for outsider in [&removed.visitor, &cup.stranger()] {
        assert!(!cup.look(outsider).await.unwrap().to_string().contains(&next.code));
    }
}

#[tokio::test]
async fn a_series_holds_sixty_tournaments() {
    let site = Site::start().await;
    let first = site.tournament().await;
    let mut last = first.clone();
    for _ in 1..60 {
        last = last.again().await;
    }
    last.order("end").await;

    assert_eq!(verdict(follow(&last, &last.organiser).await), "409 series_full");
    first.delete().await.unwrap();
    assert_eq!(last.again().await.series().await.len(), 60);
}

#[tokio::test]
async fn one_players_games_can_be_listed_alone() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, bob, cat, dan] = cup.guests(["Ann", "Bob", "Cat", "Dan"]).await;
    cup.order("start").await;
    cup.table(&ann, &bob).await.play(X_WINS).await;
    cup.table(&cat, &dan).await.play(X_WINS).await;

    for player in [&cat, &dan] {
        let page = player.visitor.get(&cup.path(&format!("/games?player={}", player.id))).await.unwrap();
        let games = page["games"].as_array().unwrap();
        assert_eq!(games.iter().map(|game| &game["host"]["name"]).collect::<Vec<_>>(), ["Cat"]);
    }
    assert_eq!(verdict(ann.visitor.get(&cup.path("/games?player=%00")).await), "404 player_not_found");
}
