use crate::support::*;

#[tokio::test]
async fn anyone_with_its_link_can_replay_a_game_after_its_room_has_closed() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let path = table.finish(DRAW).await;
    table.host.order(&table.room, "close").await.unwrap();

    let game = site.visitor().get(&path).await.unwrap();

    let expected = json!({
        "id": game_id(&path), "rule": {"size": 3, "win_length": 3, "starter": "host", "move_seconds": null},
        "host": {"name": "Host", "mark": "x"}, "guest": {"name": "Guest", "mark": "o"},
        "first": "x", "moves": DRAW.split(' ').collect::<Vec<_>>(), "finished_at": game["finished_at"],
        "result": {"winner": null, "cause": "full", "line": [], "game": game_id(&path)},
    });
    assert_eq!(game, expected);
    assert!(game["finished_at"].as_str().unwrap().ends_with('Z'));
    assert_eq!(verdict(site.visitor().get("/games/%00").await), "404 game_not_found");
}

#[tokio::test]
async fn history_pages_through_every_game_as_host_or_guest_newest_first() {
    let site = Site::start().await;
    let (player, other) = (site.member("Player").await, site.member("Other").await);
    let tables = [
        Table::new(&player, 3).await,
        Table::seat(&other, other.create_room(3).await, player.clone()).await,
        Table::new(&other, 3).await,
    ];
    let mut played = Vec::new();
    for (place, table) in tables.iter().enumerate().cycle().take(66) {
        site.clock.advance(std::time::Duration::from_millis(2));
        let mut ended = table.host.order(&table.room, "resign").await.unwrap();
        played.extend((place < 2).then(|| ended["room"]["result"]["game"].take()));
        table.rematch().await;
    }

    let (mut listed, mut next) = (Vec::new(), json!(""));
    while let Some(before) = next.as_str() {
        let mut page = player.get(&format!("/games?before={before}")).await.unwrap();
        assert!(page["games"].as_array().unwrap().len() <= 20);
        listed.extend(page["games"].as_array().unwrap().iter().map(|game| game["id"].clone()));
        next = page["next"].take();
    }

    played.reverse();
    assert_eq!(listed, played);
    assert_eq!(verdict(player.get("/games?before=yesterday").await), "422 invalid");
}

#[tokio::test]
async fn totals_count_games_from_either_seat() {
    let site = Site::start().await;
    let (player, other) = (site.member("Player").await, site.member("Other").await);
    assert_eq!(player.get("/me/totals").await.unwrap(), json!({"won": 0, "drawn": 0, "lost": 0}));
    let hosted = Table::new(&player, 3).await;
    let joined = Table::seat(&other, other.create_room(3).await, player.clone()).await;

    for (table, squares) in
        [(&hosted, X_WINS), (&hosted, X_WINS), (&hosted, DRAW), (&joined, DRAW), (&joined, X_WINS)]
    {
        table.play(squares).await;
        table.rematch().await;
    }
    other.order(&joined.room, "resign").await.unwrap();

    assert_eq!(player.get("/me/totals").await.unwrap(), json!({"won": 3, "drawn": 2, "lost": 1}));
}
