//! Random commands from every kind of visitor, with time passing and outages, straight at the state machine.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::by_mark::ByMark;
use super::reaction::ReactionKind;
use super::seats::{Player, Seating};
use super::{Action, Allowance, Command, Refusal, Room, Starter, Status};
use crate::server::clock::{DAY, Time, Timestamp};
use crate::server::domain::{AccountId, Identity};
use crate::server::input::{Code, Name};
use crate::server::live::Event;
use crate::server::store::GameRow;
use crate::server::token::{Hash, new_id};
use crate::{Game, Mark, Outcome, Size};

fn action() -> impl Strategy<Value = Action> {
    let guard = || prop::option::weighted(0.1, 0..4_u64);
    let command = prop_oneof![
        300 => ("[a-c][1-3]|[a-f][0-5]", guard(), guard()).prop_map(|(square, round, ply)| Command::Move { square, round, ply }),
        20 => guard().prop_map(|round| Command::ClaimDraw { round }),
        20 => Just(Command::React { reaction: ReactionKind::Nice }),
        4 => guard().prop_map(|round| Command::Resign { round }),
        80 => (guard(), prop::option::weighted(0.3, any::<bool>())).prop_map(|(round, want)| Command::Rematch { round, want }),
        2 => guard().prop_map(|round| Command::Leave { round }),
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

#[derive(Clone, Debug)]
enum Step {
    Act(usize, Action),
    /// The task's timer fires, which may be early.
    Timer,
    /// A player has been heard from, perhaps before the move was overdue.
    Heard,
    /// The site has been down until now.
    Outage,
}

/// A step, and how many milliseconds pass before it.
fn step() -> impl Strategy<Value = (u64, Step)> {
    let step = prop_oneof![
        100 => (0..4_usize, action()).prop_map(|(who, action)| Step::Act(who, action)),
        5 => Just(Step::Timer),
        10 => Just(Step::Heard),
        1 => Just(Step::Outage),
    ];
    (prop_oneof![600 => 0..300_u64, 20 => 0..9_000_u64, 1 => 115_000..130_000_u64], step)
}

/// The winner, which must agree with the board and the cause.
fn winner_of(record: &GameRow) -> Option<Mark> {
    let winner = record.winner.as_ref().and_then(|mark| Mark::from_letter(mark.parse().unwrap()));
    let game: Game = record.notation.parse().unwrap();
    let (at, have_both_moved) = (game.position(), game.moves().len() >= 2);
    let on_time = Some(!at.turn()).filter(|&other| at.has_open_line(other));
    match (record.cause.as_str(), at.outcome(), winner) {
        ("resigned", None, Some(_)) | ("full", Some(Outcome::Draw), None) => winner,
        ("line", Some(Outcome::Won(mark)), Some(recorded)) if mark == recorded => winner,
        ("no_lines", None, None) if at.is_dead() => winner,
        ("left", None, Some(_)) if have_both_moved => winner,
        ("timeout", None, _) if have_both_moved && winner == on_time => winner,
        ending => panic!("{game} cannot end as {ending:?}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_room_keeps_its_rule_its_game_its_score_and_its_time(
        size in prop::sample::select(&Size::ALL[..]),
        starter in prop::sample::select(&[Starter::Host, Starter::Guest, Starter::Alternate][..]),
        seconds in prop::option::weighted(0.7, 3..6_u64),
        has_owner in any::<bool>(),
        first_player in 0..2_usize,
        steps in prop::collection::vec(step(), 500),
    ) {
        let account = AccountId::generate();
        let browser = |name| Identity { account: None, cookie: Some(Hash::of(name)) };
        let visitors = [Identity::of_account(&account), browser("a"), browser("b"), browser("c")];
        let players = ByMark { x: Some(Player::new(visitors[first_player].clone(), Name::parse("First").unwrap())), o: None };
        let allowance = seconds.and_then(|seconds| Allowance::new(seconds as i64));
        let seating = Seating::new(has_owner.then_some(account), starter, allowance, players);
        let mut now = Timestamp(0);
        let mut room = Room::new(Code::generate(), size, seating, now);
        let mut stored_seating = room.seats_row().seating;
        let (mut healthy_since, mut turn_began) = (now, now);
        let (mut winners, mut recorded_rounds) = (Vec::new(), Vec::new());

        for (wait, step) in steps {
            now = now + Duration::from_millis(wait);
            let (event, mark) = match &step {
                Step::Act(who, action) => (Event::Action(visitors[*who].clone().into(), action.clone()), room.mark_of(&visitors[*who])),
                Step::Timer => (Event::Deadline { heard_at: None }, None),
                Step::Heard => (Event::Deadline { heard_at: Some(now) }, None),
                Step::Outage => {
                    healthy_since = now;
                    continue;
                }
            };
            let time = Time { healthy_since, ..Time::at(now) };
            // In milliseconds past the allowance and the grace.
            let late_by = seconds.map_or(0, |seconds| now.0 - turn_began.0 - 1_000 * (seconds as i64 + 1));
            let (is_called, is_restarted) = match (&step, late_by) {
                _ if room.deadline.is_none() => (false, false),
                (Step::Timer | Step::Heard, _) if turn_began < healthy_since => (false, true),
                (Step::Timer | Step::Heard, 120_000..) | (Step::Heard, 0..2_000) => (true, false),
                (Step::Heard, 2_000..) => (false, true),
                _ => (false, false),
            };
            let before = (room.room_row().play, room.seats_row().seating);
            let stepped = room.step(&event, time, new_id);
            if let Step::Timer | Step::Heard = step {
                prop_assert_eq!(matches!(stepped, Ok(Some(_))), is_called || is_restarted);
            }
            if let Step::Timer = step {
                let is_due = room.next_deadline(time).is_some_and(|deadline| deadline <= now);
                prop_assert_eq!(matches!(stepped, Ok(Some(_))), is_due);
            }
            if let Step::Act(_, Action::Command(Command::Move { .. })) = step && room.status() == Status::Playing {
                prop_assert_ne!(stepped.as_ref().err(), Some(&Refusal::NotPlaying));
            }
            let Ok(Some(next)) = stepped else {
                prop_assert_eq!((room.room_row().play, room.seats_row().seating), before);
                continue;
            };
            match &step {
                Step::Act(who, Action::Command(Command::Close | Command::RemoveGuest { .. })) => prop_assert!(has_owner && *who == 0),
                Step::Act(_, Action::Command(_)) => prop_assert!(mark.is_some()),
                _ => {}
            }
            prop_assert_eq!((next.version, next.rule()), (room.version + 1, room.rule()));

            // Reading it back replays every move through the engine.
            let save = next.save_after(&room);
            prop_assert_eq!(save.seats.is_some(), next.seats_row().seating != stored_seating);
            stored_seating = save.seats.map_or(stored_seating, |seats| seats.seating);
            prop_assert_eq!(&Room::parse(&save.room, &stored_seating).unwrap(), &next);
            prop_assert!(!save.room.play.contains(' '), "a notice carries it as one word");
            let has_moved = next.round == room.round && next.game != room.game;
            if has_moved {
                prop_assert_eq!(next.game.moves().split_last().unwrap().1, room.game.moves());
                prop_assert_eq!((room.status(), mark), (Status::Playing, Some(room.game.position().turn())));
            }
            if has_moved || is_restarted {
                turn_began = now;
            }

            let runs = seconds.is_some() && next.status() == Status::Playing && next.game.moves().len() >= 2;
            prop_assert_eq!((next.deadline.is_some(), save.room.clock_runs), (runs, runs));
            if let Some((deadline, seconds)) = next.deadline.zip(seconds) {
                prop_assert_eq!(deadline.at, turn_began + Duration::from_secs(seconds));
            }

            // A round that both have moved in ends exactly once, unless an owner who is not playing drops it.
            let is_dropped = matches!(step, Step::Act(..)) && mark.is_none();
            if room.status() == Status::Playing && next.status() != Status::Playing && room.game.moves().len() >= 2 {
                prop_assert_eq!(save.game.is_some(), !is_dropped);
            }
            if let Some(game) = &save.game {
                prop_assert!(!recorded_rounds.contains(&room.round));
                recorded_rounds.push(room.round);
                prop_assert_eq!(game.cause == "timeout", is_called);
                if game.cause == "left" {
                    prop_assert_eq!(winner_of(game), mark.map(|leaver| !leaver));
                }
            }

            winners.extend(save.game.as_deref().map(winner_of));
            winners.retain(|_| next.seating.free_seat().is_none());
            let recorded = [Some(Mark::X), Some(Mark::O), None].map(|side| winners.iter().filter(|&&won| won == side).count() as u32);
            prop_assert_eq!([next.wins.x, next.wins.o, next.draws], recorded);
            prop_assert_eq!(next.draws_running as usize, winners.iter().rev().take_while(|won| won.is_none()).count());
            room = next;
        }

        let status_at = |now| room.step(&Event::Deadline { heard_at: None }, Time::at(now), new_id).map(|next| next.map(|next| next.status()));
        if room.status() != Status::Closed && room.deadline.is_none() {
            let has_begun = room.game.moves().len() >= 2 || !winners.is_empty();
            let days = if has_begun { 30 } else { 7 };
            prop_assert_eq!(status_at(Timestamp(room.changed_at.0 - 1) + days * DAY), Ok(None));
            prop_assert_eq!(status_at(room.changed_at + days * DAY), Ok(Some(Status::Closed)));
        }
    }
}
