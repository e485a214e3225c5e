//! From the start to the podium.

use crate::support::*;

#[tokio::test]
async fn two_guests_join_are_paired_play_and_finish() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [mut ann, mut bob] = cup.guests(["Ann", "Bob"]).await;
    assert_eq!(column(&cup.state().await, "state"), json!(["ready", "ready"]));

    assert_eq!(cup.order("start").await["status"], "playing");

    let table = cup.table(&ann, &bob).await;
    assert_eq!([&ann.room().await.0, &bob.room().await.0], [&table.room.0; 2]);
    let room = table.play(X_WINS).await;
    assert_eq!(
        [&room["host"]["name"], &room["guest"]["name"], &room["tournament"]],
        ["Ann", "Bob", &cup.code]
    );
    bob.socket.read_until(|socket| socket.you["room"].is_null()).await;
    assert_eq!(column(&bob.socket.tournament, "points"), json!([3, 0]));

    let finished = cup.order("end").await;
    assert_eq!((&finished["status"], column(&finished, "name")), (&json!("finished"), json!(["Ann", "Bob"])));
    let games = cup.games().await;
    assert_eq!(games.len(), 1);
    assert_eq!([&games[0]["host"]["player"], &games[0]["guest"]["player"]], [&ann.id, &bob.id]);
}

#[tokio::test]
async fn in_a_game_players_can_move_react_and_resign_and_nobody_can_do_anything_else() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let (teacher, [ann]) = (cup.enter(&cup.organiser, "Teacher").await, cup.guests(["Ann"]).await);
    cup.order("start").await;
    let table = cup.table(&teacher, &ann).await;
    let room = &table.room;

    for player in [&table.host, &table.guest] {
        for kind in ["claim_draw", "rematch", "leave", "remove_guest", "close"] {
            assert_eq!(verdict(player.order(room, kind).await), "403 not_allowed", "{kind}");
        }
        let link = player.post(&format!("/rooms/{room}/seat-link"), Value::Null).await;
        assert_eq!(verdict(link), "403 not_allowed");
        assert_eq!(verdict(player.command(room, json!({"type": "react", "reaction": "hi"})).await), "ok");
        assert_eq!(player.get("/rooms").await.unwrap()["rooms"][0]["room"]["code"], room.0);
    }
    assert_eq!(verdict(cup.stranger().join(room, "Eve").await), "409 room_full");
    table.host.order(room, "resign").await.unwrap();

    assert_eq!(row_of(&cup.settled().await, &ann.id)["points"], 3);
    assert_eq!(table.host.get("/rooms").await.unwrap()["rooms"], json!([]));
    let follower = table.host.post("/rooms", json!({"size": 3, "starter": "host", "follows": room.0})).await;
    assert_eq!(verdict(follower), "403 not_allowed");
}

#[tokio::test]
async fn a_game_with_no_line_left_is_drawn_at_once() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;

    let room = cup.table(&ann, &bob).await.play(NO_LINES).await;

    assert_eq!((&room["result"]["winner"], &room["result"]["cause"]), (&Value::Null, &json!("no_lines")));
    let state = cup.settled().await;
    for field in ["points", "draws", "rank"] {
        assert_eq!(column(&state, field), json!([1, 1]), "{field}");
    }
}

#[tokio::test]
async fn it_is_listed_and_exported_for_those_who_run_it_or_play_in_it() {
    let site = Site::start().await;
    let (member, outsider) = (site.member("Mia").await, site.member("Outsider").await);
    let cup = site.tournament().await;
    let (mia, [ann]) = (cup.enter(&member, "Mia").await, cup.guests(["Ann"]).await);
    cup.order("start").await;
    cup.table(&mia, &ann).await.play(X_WINS).await;
    cup.settled().await;
    site.clock.advance(SECOND);
    let newer = Tournament::create(&cup.organiser, json!({})).await;
    newer.order("end").await;

    for (visitor, expected) in [
        (&cup.organiser, vec![&cup.code, &newer.code]),
        (&member, vec![&cup.code]),
        (&ann.visitor, vec![&cup.code]),
        (&outsider, vec![]),
    ] {
        let listed = visitor.get("/tournaments").await.unwrap()["tournaments"].take();
        let codes: Vec<_> = listed.as_array().unwrap().iter().map(|one| &one["tournament"]["code"]).collect();
        assert_eq!(codes, expected);
    }
    for account in [&cup.organiser, &member] {
        let export = account.get("/me/export").await.unwrap();
        assert_eq!(export["tournaments"][0], cup.look(account).await.unwrap());
    }
    assert_eq!(outsider.get("/me/export").await.unwrap()["tournaments"], json!([]));
    assert_eq!(member.get("/me/totals").await.unwrap()["won"], 1);
    assert_eq!(ann.visitor.get("/guest/totals").await.unwrap()["lost"], 1);
}

#[tokio::test]
async fn its_games_come_a_hundred_to_a_page() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    site.database.add_games(102, "Teacher").await;
    site.database
        .texts(&format!("UPDATE games SET tournament = '{}' WHERE finished_at <= 101", cup.code))
        .await;
    let page = async |query: &str| cup.stranger().get(&cup.path(&format!("/games{query}"))).await;

    let first = page("").await.unwrap();
    let last = page(&format!("?before={}", first["next"].as_str().unwrap())).await.unwrap();

    let times = |page: &Value| -> Vec<_> {
        page["games"].as_array().unwrap().iter().map(|game| millis_of(&game["finished_at"])).collect()
    };
    assert_eq!(times(&first), (2..=101).rev().collect::<Vec<_>>());
    assert_eq!((times(&last), &last["next"]), (vec![1], &Value::Null));
    assert_eq!(verdict(page("?before=nonsense").await), "422 invalid");
}
