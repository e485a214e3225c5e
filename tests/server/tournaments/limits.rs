//! Each limit, from both sides.

use crate::support::*;

#[tokio::test]
async fn each_setting_has_its_default_and_its_range() {
    let site = Site::with(&["--rate-limits=off"]).await;
    let cup = site.tournament_with(json!({})).await;
    let state = cup.state().await;
    assert_eq!((&state["title"], &state["player_count"]), (&json!("Tournament"), &json!(0)));
    assert_eq!(
        state["rule"],
        json!({"size": 5, "win_length": 4, "minutes": 10, "move_seconds": 15, "names": "own"})
    );

    for (field, good, bad) in [
        ("size", json!([3, 5]), json!([2, 6, 259, "3"])),
        ("minutes", json!([1, 120]), json!([0, 121, -1, 257, 1.5, "10"])),
        ("move_seconds", json!([3, 120]), json!([2, 121, 65_539, "15"])),
        ("names", json!(["own", "generated"]), json!(["", "Own", 1])),
        ("title", json!(["x", "é".repeat(60)]), json!(["é".repeat(61), "two\nlines", "a\u{0}", 7])),
    ] {
        let create = async |value: &Value| cup.organiser.post("/tournaments", json!({field: value})).await;
        for value in good.as_array().unwrap() {
            let made = create(value).await.unwrap()["tournament"].take();
            assert_eq!(made.get(field).unwrap_or(&made["rule"][field]), value);
        }
        for value in bad.as_array().unwrap() {
            let refusal = create(value).await.unwrap_err();
            assert_eq!(
                (refusal.status, refusal.body["errors"][field].is_string()),
                (422, true),
                "{field} {value}"
            );
        }
    }
    for (minutes, expected) in [(0, "422 invalid"), (1, "ok"), (120, "ok"), (121, "422 invalid")] {
        assert_eq!(verdict(cup.command(json!({"type": "set_minutes", "minutes": minutes})).await), expected);
    }
}

#[tokio::test]
async fn it_takes_500_players_and_a_removal_makes_room() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    site.database.add_entrants(499, &cup.code, false).await;

    let last = cup.add("Ann").await;

    assert_eq!(verdict(cup.join(&cup.stranger(), "Bob").await), "409 tournament_full");
    cup.command(json!({"type": "remove", "player": last})).await.unwrap();
    let full = cup.join(&cup.stranger(), "Bob").await.unwrap()["tournament"].take();
    assert_eq!(full["player_count"], 500);
    let cleared = cup.command(json!({"type": "remove_many", "players": column(&full, "id")})).await;
    assert_eq!(cleared.unwrap()["tournament"]["player_count"], 0);
}

#[tokio::test]
async fn it_takes_2000_entries_counting_those_removed_after_a_game() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    site.database.add_entrants(1_999, &cup.code, true).await;
    site.database
        .texts(r#"UPDATE entrants SET player = replace(player, '"played":[]', '"played":[[0,true,"win"]]')"#)
        .await;

    assert_eq!(verdict(cup.join(&cup.stranger(), "Ann").await), "ok");
    assert_eq!(verdict(cup.join(&cup.stranger(), "Bob").await), "409 tournament_full");
}

#[tokio::test]
async fn someone_removed_with_no_games_takes_no_place() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    site.database.add_entrants(2_000, &cup.code, true).await;

    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;

    cup.order("start").await;
    cup.table(&ann, &bob).await.play(X_WINS).await;
    assert_eq!(column(&cup.settled().await, "points"), json!([3, 0]));
    assert_eq!(cup.games().await[0]["host"]["player"], *ann.id);
    assert_eq!(site.database.count("entrants").await, 2_000);
}

#[tokio::test]
async fn a_message_may_be_16_kib_which_is_enough_to_remove_everyone() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    site.database.add_entrants(500, &cup.code, false).await;
    let mut socket = cup.connect(&cup.organiser).await.unwrap();
    let command =
        json!({"type": "remove_many", "players": column(&socket.tournament, "id"), "id": 1}).to_string();

    socket.send(format!("{command:<16384}")).await;

    assert_eq!(
        (&socket.reply().await["type"], &socket.tournament["player_count"]),
        (&json!("ok"), &json!(0))
    );
    socket.send(format!("{command:<16385}")).await;
    assert_eq!(socket.close_code().await, 1009);
}

#[tokio::test]
async fn an_account_has_ten_unfinished_tournaments() {
    let site = Site::start().await;
    let teacher = site.member("Teacher").await;
    let create = async || verdict(teacher.post("/tournaments", json!({})).await);
    let (ended, deleted) =
        (Tournament::create(&teacher, json!({})).await, Tournament::create(&teacher, json!({})).await);

    let mut raced = futures_util::future::join_all((0..10).map(|_| create())).await;

    raced.retain(|answer| answer != "ok");
    assert_eq!(raced, ["409 too_many_tournaments"; 2]);
    assert_eq!(ended.order("end").await["status"], "finished");
    deleted.delete().await.unwrap();
    assert_eq!([create().await, create().await, create().await], ["ok", "ok", "409 too_many_tournaments"]);
}

#[tokio::test]
async fn it_has_50_spectators_who_keep_out_no_player_organiser_or_projector() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let mut spectators = Vec::new();
    for _ in 0..50 {
        spectators.push(cup.connect(&cup.stranger()).await.unwrap());
    }

    assert_eq!(verdict(cup.connect(&cup.stranger()).await), "409 too_many_spectators");
    let _players = cup.guests(["Ann"]).await;
    assert_eq!(verdict(cup.connect(&cup.organiser).await), "ok");
    let (projector, path) = (cup.stranger(), cup.path(""));
    let shown = projector.poll(&path, &Value::Null).await.unwrap();
    assert_eq!(column(&shown["tournament"], "name"), json!(["Ann"]));
    assert_eq!(verdict(projector.poll(&path, &shown).await), "409 too_many_spectators");
    spectators.pop();
    eventually("a place to be free", async || cup.connect(&cup.stranger()).await.is_ok()).await;
}
