use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Size;
use crate::server::clock::Timestamp;
use crate::server::domain::AccountId;
use crate::server::tournaments::{Minutes, Names, Settings, move_allowance};

const PLAYERS: usize = 6;

/// Two players, and whether the first won. If not, they drew.
type Game = (Number, Number, bool);

fn game() -> impl Strategy<Value = Game> {
    (0..PLAYERS, 1..PLAYERS, any::<bool>())
        .prop_map(|(first, step, won)| (first, (first + step) % PLAYERS, won))
}

fn row_of(player: Number, games: &[Game]) -> Row {
    let settings = Settings {
        title: Name::default(),
        size: Size::ALL[0],
        minutes: Minutes::new(10).unwrap(),
        allowance: move_allowance(15).unwrap(),
        names: Names::Own,
        language: "en",
    };
    let organiser = (AccountId::generate(), &Name::default());
    let mut tournament = Tournament::new(Code::generate(), organiser, settings, Timestamp::default());
    tournament.players.resize_with(PLAYERS, Default::default);
    for &(first, second, won) in games {
        let scores = if won { [Score::Win, Score::Loss] } else { [Score::Draw; 2] };
        tournament.player_mut(first).played.push(Played(second, true, scores[0]));
        tournament.player_mut(second).played.push(Played(first, false, scores[1]));
    }
    let standings = Standings::new(&tournament, &Attendance::default());
    standings.rows[standings.place_of(player).unwrap()].0.clone()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn adding_a_loss_never_improves_a_rank(
        mut games in prop::collection::vec(game(), 0..15),
        (winner, loser, _) in game(),
    ) {
        let before = row_of(loser, &games);
        games.push((winner, loser, true));
        let after = row_of(loser, &games);

        if before.has_played() {
            prop_assert!(after.rank >= before.rank);
        } else {
            // They had no rank to lose, and now stand below everyone who has points.
            let others = (0..PLAYERS).map(|player| row_of(player, &games)).filter(|row| row.points > 0);
            prop_assert!(others.map(|row| row.rank).all(|rank| rank < after.rank));
        }
    }
}
