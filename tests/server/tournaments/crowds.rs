//! Two hundred at once, behind one address, with the default limits.

use futures_util::stream::{self, StreamExt};

use crate::support::*;

/// Runs `work` for each item, for a few at a time, and gives the results in order.
async fn together<I: IntoIterator, T>(items: I, work: impl AsyncFn(I::Item) -> T) -> Vec<T> {
    stream::iter(items).map(|item| work(item)).buffered(10).collect().await
}

#[tokio::test]
async fn two_hundred_players_join_and_play_and_none_is_refused() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let site = Site::with(&["--trusted-proxies=none"]).await;
    let cup = site.tournament().await;
    let mut players = together(0..200, async |number| {
        let pupil = cup.stranger();
        pupil.get(&format!("/codes/{}", cup.code)).await.unwrap();
        cup.enter(&pupil, &format!("Pupil {number}")).await
    })
    .await;

    assert_eq!(cup.order("start").await["playing_count"], 200);
    let mut boards = together(&mut players, async |player| {
        let room = player.room().await;
        player.visitor.socket(&room).await
    })
    .await;
    assert_eq!(site.metric("noughts_sockets").await, 400.0);
    boards.sort_by_key(|board| (board.room["code"].to_string(), board.you != "host"));
    together(boards.chunks_mut(2), async |pair| {
        for (ply, square) in X_WINS.split(' ').enumerate() {
            assert_eq!(pair[ply % 2].play(square).await, "ok");
        }
    })
    .await;

    assert_eq!(column(&cup.settled().await, "points"), json!([[3; 100], [0; 100]].concat()));
    assert_eq!(cup.games().await.len(), 100);
}

#[tokio::test]
async fn two_hundred_joins_from_a_script_are_cleared_with_a_lock_and_one_command() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;
    let fakes = together(0..200, async |number| cup.add(&format!("Spambot {number}")).await).await;

    cup.command(json!({"type": "lock", "locked": true})).await.unwrap();
    let cleared = cup.command(json!({"type": "remove_many", "players": fakes})).await.unwrap();

    assert_eq!(column(&cleared["tournament"], "name"), json!(["Ann", "Bob"]));
    assert_eq!(verdict(cup.join(&cup.stranger(), "Spambot").await), "409 tournament_locked");
    assert!(!site.database.holds("Spambot").await);
    cup.order("start").await;
    cup.table(&ann, &bob).await;
}
