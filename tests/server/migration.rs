//! What the migrations work out from the first release's rows.

use std::collections::BTreeSet;

use noughts::{Game, Mark, Outcome, Size};
use sha2::{Digest, Sha256};

use crate::support::*;

/// A finished game. One that `drags` puts off a line for as long as it can, and so fills the board.
fn played_out(size: Size, first: Mark, seed: u32, drags: bool) -> Game {
    let mut game = Game::new(size, first);
    for dice in Sha256::digest(seed.to_be_bytes()) {
        let next = game.position().legal_moves().map(|square| game.play(square).unwrap());
        let (open, ended): (Vec<_>, Vec<_>) =
            next.partition(|next| !drags || next.position().outcome().is_none());
        let choices = if open.is_empty() { ended } else { open };
        let Some(place) = usize::from(dice).checked_rem(choices.len()) else { break };
        game = choices[place];
    }
    game
}

#[tokio::test]
async fn each_game_is_given_the_result_that_the_engine_gives() {
    let mut rows = Vec::new();
    let mut expected = BTreeSet::new();
    let mut lines_on_full_boards = BTreeSet::new();
    for seed in 0..12_000 {
        let size = Size::ALL[seed as usize % 3];
        let game = played_out(size, [Mark::X, Mark::O][seed as usize % 2], seed, seed % 5 > 0);
        rows.push(format!("('{seed}', NULL, NULL, NULL, NULL, 'host', '{game}', NULL, 1)"));
        expected.insert(match game.position().outcome().unwrap() {
            Outcome::Won(winner) => format!("{game} line {}", winner.letter()),
            Outcome::Draw => format!("{game} full -"),
        });
        let line = game.position().winning_squares();
        if game.position().empty_squares().is_empty() && line.len() == usize::from(size.win_length()) {
            lines_on_full_boards.insert(format!("{size} {line:?}"));
        }
    }
    assert_eq!(lines_on_full_boards.len(), Size::ALL.iter().map(|size| size.lines().len()).sum::<usize>());
    for (notation, loser, winner) in [("3x", 'x', 'o'), ("4o-a1", 'o', 'x'), ("5x-a1-b2", 'o', 'x')] {
        rows.push(format!("('{notation}', NULL, NULL, NULL, NULL, 'host', '{notation}', '{loser}', 1)"));
        expected.insert(format!("{notation} resigned {winner}"));
    }
    let database = Database::new().await;
    database.fill(1, &format!("INSERT INTO games VALUES {}", rows.join(","))).await;

    let site = Site::on(database, &[]).await;

    let results = "SELECT notation || ' ' || cause || ' ' || COALESCE(winner, '-') FROM games";
    let results = BTreeSet::from_iter(site.database.texts(results).await);
    assert_eq!(results.symmetric_difference(&expected).take(5).collect::<Vec<_>>(), [""; 0]);
}

#[tokio::test]
async fn a_round_that_a_room_still_shows_is_traced_to_that_room_and_its_guest() {
    for (rows, shown) in [(FIRST_RELEASE, "resigned"), (include_str!("data/first-release-rooms.sql"), "line")]
    {
        let database = Database::new().await;
        database.fill(1, rows).await;

        let site = Site::on(database, &[]).await;

        let traced = "games JOIN seats ON room = seats.code JOIN rooms ON room = rooms.code
                      WHERE play LIKE '%' || id || '%' AND COALESCE(games.guest_cookie, '') = COALESCE(seats.guest_cookie, '')";
        assert_eq!(
            site.database.count(traced).await,
            site.database.count("rooms WHERE play LIKE '%game_id%'").await
        );
        assert!(site.database.count(&format!("{traced} AND cause = '{shown}'")).await > 0);
    }
}

#[tokio::test]
async fn a_seat_link_still_moves_the_seat_and_the_host_still_owns_the_room() {
    let token = "ASeatLinkOfTheFirstRelease012345";
    let rows = FIRST_RELEASE
        .replace("e60a276e153e5329cae132ecb0a7b641d956e73a", &hash_of(token))
        .replace("1798193235396", &FAR_FUTURE.to_string())
        .replace(r#""name":"Guest""#, r#""name":"é\"guest\":{""#);
    let database = Database::new().await;
    database.fill(1, &rows).await;
    let site = Site::on(database, &[]).await;

    let moved = site.visitor().post("/rooms/2GH9JN/join", json!({"seat_token": token})).await.unwrap();

    assert_eq!([&moved["you"], &moved["room"]["guest"]["name"]], ["guest", r#"é"guest":{"#]);
    let host = site.visitor();
    host.sign_in("host@example.org", PASSWORD).await.unwrap();
    assert_eq!(verdict(host.order(&Room("2GH9JN".into()), "close").await), "ok");
}

#[tokio::test]
async fn a_removed_guest_stays_out() {
    let token = "ARemovedGuestOfTheFirstRelease01";
    let rows = FIRST_RELEASE.replace("ef14d55e5684512d44cfabddd160a0fe227f7c7e", &hash_of(token));
    let link = r#","link":["e60a276e153e5329cae132ecb0a7b641d956e73a",1798193235396]"#;
    for rows in [rows.replace(link, ""), rows] {
        let database = Database::new().await;
        database.fill(1, &rows.replace(r#""name":"Guest""#, r#""name":",\"removed\":{""#)).await;
        let site = Site::on(database, &[]).await;

        let guest = site.visitor().sending("cookie", &format!("noughts_guest={token}"));
        let seated = guest.look(&Room("2GH9JN".into())).await.unwrap();

        assert_eq!(
            (&seated["removed"], &seated["room"]["guest"]["name"]),
            (&json!(true), &json!(r#","removed":{"#))
        );
    }
}

fn hash_of(token: &str) -> String {
    Sha256::digest(token)[..20].iter().map(|byte| format!("{byte:02x}")).collect()
}
