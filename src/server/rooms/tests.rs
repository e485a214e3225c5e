//! Random commands from every kind of visitor, straight at the state machine.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::seats::Seating;
use super::state::{Room, Status};
use super::{Action, Command, Identity, Seat, Starter};
use crate::server::clock::Timestamp;
use crate::server::input::{Code, Name};
use crate::server::store::{AccountId, GameRow, StoredRoom};
use crate::server::token::{Hash, new_id};
use crate::{Game, Mark, Outcome, Size};

fn action() -> impl Strategy<Value = Action> {
    let guard = || prop::option::weighted(0.1, 0..4_u64);
    let command = prop_oneof![
        300 => ("[a-c][1-3]|[a-f][0-5]", guard(), guard()).prop_map(|(square, round, ply)| Command::Move { square, round, ply }),
        4 => guard().prop_map(|round| Command::Resign { round }),
        80 => (guard(), prop::option::weighted(0.3, any::<bool>())).prop_map(|(round, want)| Command::Rematch { round, want }),
        1 => guard().prop_map(|round| Command::Leave { round }),
        1 => guard().prop_map(|round| Command::RemoveGuest { round }),
        1 => prop_oneof![1 => Just(Command::Close), 9 => Just(Command::Ping)],
    ];
    prop_oneof![
        100 => command.prop_map(Action::Command),
        6 => Just(Action::Join(Name::parse("Guest").ok())),
        1 => Just(Action::OfferSeat(Hash::of("link"))),
        1 => Just(Action::ClaimSeat(Hash::of("link"))),
    ]
}

fn winner_of(record: &GameRow) -> Option<Mark> {
    match (record.resigned.as_deref(), record.notation.parse::<Game>().unwrap().position().outcome()) {
        (Some(loser), None) => Some(if loser == "x" { Mark::O } else { Mark::X }),
        (None, Some(Outcome::Won(winner))) => Some(winner),
        (None, Some(Outcome::Draw)) => None,
        ending => panic!("a round cannot end as {ending:?}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_room_keeps_its_rule_its_game_and_its_score(
        size in prop::sample::select(&Size::ALL[..]),
        starter in prop::sample::select(&[Starter::Host, Starter::Guest, Starter::Alternate][..]),
        steps in prop::collection::vec((0..4_usize, action()), 500),
    ) {
        let host = AccountId::generate();
        let browser = |name| Identity { account: None, cookie: Some(Hash::of(name)) };
        let visitors = [Identity { account: Some(host.clone()), cookie: None }, browser("a"), browser("b"), browser("c")];
        let seating = Seating::new(starter, host, Name::parse("Host").unwrap());
        let mut stored_seating = seating.to_row().seating;
        let mut room = Room::new(Code::generate(), size, seating, Timestamp(0));
        let mut winners = Vec::new();

        for (who, action) in steps {
            let (before, seat) = ((room.to_row().play, room.seating.to_row().seating), room.seating.seat_of(&visitors[who]));
            let Ok(Some(next)) = room.apply(&visitors[who], &action, Timestamp(1), new_id) else {
                prop_assert_eq!((room.to_row().play, room.seating.to_row().seating), before);
                continue;
            };
            prop_assert!(seat != Seat::Spectator || !matches!(action, Action::Command(_)));
            prop_assert_eq!((next.version, next.seating.starter, next.game.position().size()), (room.version + 1, starter, size));

            // Reading it back replays every move through the engine.
            let save = next.save_after(&room);
            prop_assert_eq!(save.seats.is_some(), next.seating.to_row().seating != stored_seating);
            stored_seating = save.seats.map_or(stored_seating, |seats| seats.seating);
            let stored = StoredRoom { row: save.room, seating: stored_seating.clone() };
            prop_assert_eq!(&Room::restore(&stored).unwrap(), &next);
            if next.round == room.round && next.game != room.game {
                prop_assert_eq!(next.game.moves().split_last().unwrap().1, room.game.moves());
                prop_assert_eq!((room.status(), seat.mark()), (Status::Playing, Some(room.game.position().turn())));
            }

            winners.extend(save.game.as_deref().map(winner_of));
            winners.retain(|_| next.seating.guest.is_some());
            let recorded = [Some(Mark::X), Some(Mark::O), None].map(|side| winners.iter().filter(|&&won| won == side).count() as u32);
            prop_assert_eq!([next.wins[0], next.wins[1], next.draws], recorded);
            room = next;
        }
    }
}
