//! Early draws, walking away, and a guest's own games.

use crate::support::*;

fn ending(result: &Value) -> String {
    format!("{} {}", result["winner"], result["cause"]).replace('"', "")
}

#[tokio::test]
async fn either_player_can_claim_a_draw_once_no_line_is_left() {
    let site = Site::start().await;
    let table = site.table(3).await;
    for (claimant, running) in [(&table.host, 1), (&table.guest, 2)] {
        let (earlier, last) = NO_LINES.rsplit_once(' ').unwrap();
        assert_eq!(table.play(earlier).await["can_claim_draw"], false);
        assert_eq!(verdict(claimant.order(&table.room, "claim_draw").await), "409 lines_remain");
        assert_eq!(table.play(last).await["can_claim_draw"], true);

        let room = claimant.order(&table.room, "claim_draw").await.unwrap()["room"].take();

        assert_eq!(ending(&room["result"]), "null no_lines");
        assert_eq!((&room["can_claim_draw"], &room["draws_running"]), (&json!(false), &json!(running)));
        assert_eq!(verdict(claimant.order(&table.room, "claim_draw").await), "409 not_playing");
        table.rematch().await;
    }
    assert_eq!(table.play(X_WINS).await["draws_running"], 0);
}

#[tokio::test]
async fn leaving_closing_or_removing_the_guest_loses_the_round_once_both_have_moved() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    for (command, squares, recorded) in [
        ("leave", "a1", None),
        ("close", "a1", None),
        ("remove_guest", "a1", None),
        ("remove_guest", "a1 b2", Some("o left")),
        ("remove_guest", X_WINS, Some("x line")),
        ("leave", "a1 b2", Some("x left")),
        ("close", "a1 b2 c3", Some("o left")),
        ("leave", X_WINS, Some("x line")),
        ("close", X_WINS, Some("x line")),
    ] {
        let table = Table::new(&host, 3).await;
        table.play(squares).await;

        let sender = if command == "leave" { &table.guest } else { &host };
        let room = sender.order(&table.room, command).await.unwrap()["room"].take();

        let games = table.guest.get("/guest/games").await.unwrap()["games"].take();
        let endings: Vec<_> = games.as_array().unwrap().iter().map(|game| ending(&game["result"])).collect();
        assert_eq!(endings, Vec::from_iter(recorded), "{command} after {squares}");
        if command == "remove_guest" {
            assert_eq!((&room["guest_removed"], room.get("forfeit")), (&json!(true), None));
        }
        if (command, squares) == ("leave", "a1 b2") {
            assert_eq!((&room["forfeit"], &games[0]["moves"]), (&games[0]["id"], &json!(["a1", "b2"])));
            assert_eq!([&games[0]["guest"]["name"], &games[0]["your_mark"]], ["Guest", "o"]);
            assert_eq!(table.guest.join(&table.room, "Back").await.unwrap()["room"].get("forfeit"), None);
        }
    }
}

#[tokio::test]
async fn deleting_an_account_in_mid_round_loses_that_round() {
    let site = Site::start().await;
    let (leaver, stayer) = (site.member("Leaver").await, site.member("Stayer").await);
    for (host, guest) in [(&leaver, &stayer), (&stayer, &leaver)] {
        let room = host.create_room(3).await;
        guest.post(&format!("/rooms/{room}/join"), json!({})).await.unwrap();
        Table { room, host: host.clone(), guest: guest.clone() }.play("a1 b2").await;
    }

    leaver.delete_account().await.unwrap();

    assert_eq!(stayer.get("/me/totals").await.unwrap(), json!({"won": 2, "drawn": 0, "lost": 0}));
    assert!(!site.database.holds("Leaver").await);
}

#[tokio::test]
async fn a_browser_lists_its_own_games_until_it_is_forgotten() {
    let site = Site::start().await;
    let table = site.table(3).await;
    table.play(X_WINS).await;
    Table::new(&table.host, 3).await.play(DRAW).await;
    assert_eq!(table.guest.get("/guest/totals").await.unwrap(), json!({"won": 0, "drawn": 0, "lost": 1}));

    table.guest.call("DELETE /guest", Value::Null).await.unwrap();

    assert_eq!(table.guest.get("/guest/games").await.unwrap()["games"], json!([]));
    assert_eq!(table.guest.get("/rooms").await.unwrap()["rooms"], json!([]));
    assert_eq!(table.host.get("/games").await.unwrap()["games"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn the_host_can_move_a_guests_seat_without_clearing_the_game_but_not_an_accounts() {
    let site = Site::start().await;
    let table = site.table(3).await;
    table.play("a1 b2").await;
    let link = async |room: &Room| table.host.post(&format!("/rooms/{room}/seat-link"), Value::Null).await;
    let token = json!({"seat_token": seat_token(&link(&table.room).await.unwrap())});

    let moved = site.visitor().post(&format!("/rooms/{}/join", table.room), token).await.unwrap();

    assert_eq!((&moved["you"], &moved["room"]["moves"]), (&json!("guest"), &json!(["a1", "b2"])));
    let old = table.guest.look(&table.room).await.unwrap();
    assert_eq!((&old["you"], &old["seat_moved"]), (&json!("spectator"), &json!(true)));
    let with_member =
        Table::seat(&table.host, table.host.create_room(3).await, site.member("Other").await).await;
    assert_eq!(verdict(link(&with_member.room).await), "403 not_allowed");
}
