use futures_util::future::join_all;

use crate::support::*;

#[tokio::test]
async fn two_sockets_finish_a_game_on_each_board() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    for (size, length, squares, line) in [
        (3, 3, X_WINS, json!(["a1", "b1", "c1"])),
        (4, 4, "a1 a2 b1 b2 c1 c2 d1", json!(["a1", "b1", "c1", "d1"])),
        (5, 4, "B1 a1 c2 a2 d3 a3 e4", json!(["b1", "c2", "d3", "e4"])),
    ] {
        let table = Table::new(&host, size).await;
        let mut sockets = [host.socket(&table.room).await, table.guest.socket(&table.room).await];
        assert_eq!([&sockets[0].you, &sockets[1].you], ["host", "guest"]);

        for (ply, square) in squares.split(' ').enumerate() {
            assert_eq!(sockets[ply % 2].play(square).await, "ok");
        }

        let room = sockets[1].until(|room| room["status"] == "finished").await.clone();
        let moves: Vec<_> = squares.split(' ').map(str::to_lowercase).collect();
        let expected = json!({
            "code": table.room.0, "version": 2 + moves.len(), "status": "finished", "round": 1,
            "rule": {"size": size, "win_length": length, "starter": "host", "move_seconds": null},
            "host": {"name": "Host", "mark": "x", "online": true, "wins": 1, "rematch": false, "reaction": null},
            "guest": {"name": "Guest", "mark": "o", "online": true, "wins": 0, "rematch": false, "reaction": null},
            "draws": 0, "spectators": 0, "first": "x", "moves": moves, "turn": null,
            "result": {"winner": "x", "cause": "line", "line": line, "game": room["result"]["game"]},
            "changed_at": room["changed_at"], "closes_at": room["closes_at"],
            "deadline": null, "can_claim_draw": false, "draws_running": 0, "next": null,
        });
        assert_eq!((&room, &sockets[0].room), (&expected, &expected));
    }
    assert_eq!(site.database.count("games").await, 3);
    assert_eq!(site.metric("noughts_moves_total").await, 19.0);
}

#[tokio::test]
async fn only_the_three_rules_make_a_room() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    for (rule, field) in [
        (json!({"size": 6, "starter": "host"}), "size"),
        (json!({"size": "3", "starter": "host"}), "size"),
        (json!({"size": 3, "starter": "host", "win_length": 4}), "win_length"),
        (json!({"size": 5, "starter": "host", "win_length": 5}), "win_length"),
        (json!({"size": 3, "starter": "nobody"}), "starter"),
    ] {
        let refusal = host.post("/rooms", rule).await.unwrap_err();
        assert!(refusal.status == 422 && refusal.body["errors"][field].is_string(), "{refusal:?}");
    }
    assert_eq!(site.database.count("rooms").await, 0);
    assert_eq!(
        verdict(host.post("/rooms", json!({"size": 5, "starter": "guest", "win_length": 4})).await),
        "ok"
    );
}

#[tokio::test]
async fn starts_follow_the_rule_and_the_score_runs_on() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    for (starter, openers, wins) in
        [("alternate", "xoxo", [1, 2]), ("guest", "oooo", [0, 3]), ("host", "xxxx", [2, 1])]
    {
        let table = Table::seat(&host, host.try_create(3, starter).await.unwrap(), site.visitor()).await;
        let mut firsts = String::new();
        for squares in [X_WINS, X_WINS, DRAW] {
            firsts += table.play(squares).await["first"].as_str().unwrap();
            table.rematch().await;
        }

        let room = host.order(&table.room, "resign").await.unwrap()["room"].take();

        assert_eq!(firsts + room["first"].as_str().unwrap(), openers);
        assert_eq!([&room["host"]["wins"], &room["guest"]["wins"]], wins);
        assert_eq!([&room["draws"], &room["round"]], [1, 4]);
        assert_eq!([&room["result"]["cause"], &room["result"]["winner"]], ["resigned", "o"]);
    }
}

#[tokio::test]
async fn of_two_moves_raced_from_two_tabs_one_is_played() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    for _ in 0..10 {
        let table = Table::new(&host, 3).await;
        let (mut one, mut two) = (host.socket(&table.room).await, host.socket(&table.room).await);

        let mut answers = <[_; 2]>::from(tokio::join!(one.play("a1"), two.play("c3")));

        answers.sort();
        assert_eq!(answers, ["not_your_turn", "ok"]);
        let played = |room: &Value| room["moves"].as_array().unwrap().len() == 1;
        assert_eq!(one.until(played).await["moves"], two.until(played).await["moves"]);
    }
}

#[tokio::test]
async fn both_pressing_rematch_twice_makes_one_round() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let Table { room, host, guest } = &table;
    table.play(X_WINS).await;

    join_all(
        [host, guest, host, guest].map(|player| player.command(room, json!({"type": "rematch", "round": 1}))),
    )
    .await;

    let state = table.state().await;
    assert_eq!([&state["round"], &state["host"]["wins"]], [2, 1]);
    assert_eq!([&state["host"]["rematch"], &state["guest"]["rematch"]], [false, false]);
    assert_eq!(site.database.count("games").await, 1);
}

#[tokio::test]
async fn a_rematch_request_waits_for_an_absent_player_and_can_be_withdrawn() {
    let site = Site::start().await;
    let table = site.table(3).await;
    table.play(DRAW).await;

    table.host.order(&table.room, "rematch").await.unwrap();
    assert_eq!(table.guest.socket(&table.room).await.room["host"]["rematch"], true);

    table.host.command(&table.room, json!({"type": "rematch", "want": false})).await.unwrap();
    assert_eq!(table.guest.order(&table.room, "rematch").await.unwrap()["room"]["status"], "finished");
}
