//! Random commands from every kind of visitor, straight at the state machine.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::by_mark::ByMark;
use super::seats::{Player, Seating};
use super::{Action, Command, Room, Starter, Status};
use crate::server::clock::{DAY, Timestamp};
use crate::server::identity::Identity;
use crate::server::input::{Code, Name};
use crate::server::live::Event;
use crate::server::store::{AccountId, GameRow};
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

/// The winner, which must agree with the board and the cause.
fn winner_of(record: &GameRow) -> Option<Mark> {
    let winner = record.winner.as_ref().and_then(|mark| Mark::from_letter(mark.parse().unwrap()));
    match (record.cause.as_str(), record.notation.parse::<Game>().unwrap().position().outcome(), winner) {
        ("resigned", None, Some(_)) | ("full", Some(Outcome::Draw), None) => winner,
        ("line", Some(Outcome::Won(mark)), Some(recorded)) if mark == recorded => winner,
        ending => panic!("a round cannot end as {ending:?}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_room_keeps_its_rule_its_game_and_its_score(
        size in prop::sample::select(&Size::ALL[..]),
        starter in prop::sample::select(&[Starter::Host, Starter::Guest, Starter::Alternate][..]),
        has_owner in any::<bool>(),
        first_player in 0..2_usize,
        steps in prop::collection::vec((0..4_usize, action()), 500),
    ) {
        let account = AccountId::generate();
        let browser = |name| Identity { account: None, cookie: Some(Hash::of(name)) };
        let visitors = [Identity::of_account(&account), browser("a"), browser("b"), browser("c")];
        let players = ByMark { x: Some(Player::new(visitors[first_player].clone(), Name::parse("First").unwrap())), o: None };
        let mut room = Room::new(Code::generate(), size, Seating::new(has_owner.then_some(account), starter, players), Timestamp(0));
        let mut stored_seating = room.seats_row().seating;
        let mut winners = Vec::new();

        for (who, action) in steps {
            let before = (room.room_row().play, room.seats_row().seating);
            let mark = room.mark_of(&visitors[who]);
            let Ok(Some(next)) = room.step(&Event::Action(visitors[who].clone().into(), action.clone()), Timestamp(1), new_id) else {
                prop_assert_eq!((room.room_row().play, room.seats_row().seating), before);
                continue;
            };
            match action {
                Action::Command(Command::Close | Command::RemoveGuest { .. }) => prop_assert!(has_owner && who == 0),
                Action::Command(_) => prop_assert!(mark.is_some()),
                _ => {}
            }
            prop_assert_eq!((next.version, next.seating.starter, next.game.position().size()), (room.version + 1, starter, size));

            // Reading it back replays every move through the engine.
            let save = next.save_after(&room);
            prop_assert_eq!(save.seats.is_some(), next.seats_row().seating != stored_seating);
            stored_seating = save.seats.map_or(stored_seating, |seats| seats.seating);
            prop_assert_eq!(&Room::parse(&save.room, &stored_seating).unwrap(), &next);
            if next.round == room.round && next.game != room.game {
                prop_assert_eq!(next.game.moves().split_last().unwrap().1, room.game.moves());
                prop_assert_eq!((room.status(), mark), (Status::Playing, Some(room.game.position().turn())));
            }

            winners.extend(save.game.as_deref().map(winner_of));
            winners.retain(|_| next.seating.free_seat().is_none());
            let recorded = [Some(Mark::X), Some(Mark::O), None].map(|side| winners.iter().filter(|&&won| won == side).count() as u32);
            prop_assert_eq!([next.wins.x, next.wins.o, next.draws], recorded);
            room = next;
        }

        let status_at = |now| room.step(&Event::Deadline, now, new_id).map(|next| next.map(|next| next.status()));
        if room.status() != Status::Closed {
            prop_assert_eq!(status_at(Timestamp(room.changed_at.0 - 1) + 7 * DAY), Ok(None));
            prop_assert_eq!(status_at(room.changed_at + 7 * DAY), Ok(Some(Status::Closed)));
        }
    }
}
