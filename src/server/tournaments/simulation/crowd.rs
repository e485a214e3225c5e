//! Modelled players, and the server around their tournament.
//!
//! Each plays the engine's Medium on 5×5, with a share of Easy's careless moves, and takes from one to
//! six seconds over a move.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::referee::Referee;
use crate::server::clock::{Time, Timestamp};
use crate::server::domain::{AccountId, Identity};
use crate::server::input::Code;
use crate::server::live::Event;
use crate::server::rooms::{ByMark, GameResult};
use crate::server::tournaments::attendance::{Attendance, Attendee};
use crate::server::tournaments::player::Number;
use crate::server::tournaments::state::Status;
use crate::server::tournaments::{Action, Command, Minutes, Names, Settings, Tournament, move_allowance};
use crate::{Game, Mark, Opponent, Outcome, Size, Solver};

/// As often as the server collects results.
const TICK: Duration = Duration::from_millis(250);
/// The percentage of careless moves at each of the five skills.
const CARELESSNESS: [u64; 5] = [10, 20, 30, 40, 50];
/// How long the socket of a player who has vanished seems to be open.
const UNNOTICED_FOR: Duration = Duration::from_secs(15);
const FIRST_MOVE_TIME: Duration = Duration::from_secs(26);

#[derive(Clone, Copy, PartialEq)]
pub enum Conduct {
    /// Everyone is there from the start to the end.
    Steady,
    /// A third join late. Each pauses, vanishes or is removed about once in three minutes.
    Unruly,
}

/// What a player is going to do.
enum Plan {
    Join,
    LoseSocket(Number),
    Return(Number),
    Unpause(Number),
}

struct Crowd {
    tournament: Tournament,
    referee: Referee,
    attendance: Attendance,
    now: Timestamp,
    plans: Vec<(Timestamp, Plan)>,
    has_vanished: Vec<bool>,
    /// How each game in play is going to end, by the number of its X.
    games: BTreeMap<Number, (Code, ByMark<Number>, GameResult)>,
    solver: Solver,
    random: u64,
}

/// Plays a tournament to its end. It panics if a rule is broken.
pub fn simulate(seed: u64, players: usize, minutes: i64, conduct: Conduct) -> (Tournament, Referee) {
    let mut crowd = Crowd::new(seed, minutes);
    let late = if conduct == Conduct::Unruly { players / 3 } else { 0 };
    (late..players).for_each(|_| crowd.carry_out(Plan::Join));
    (0..late).for_each(|_| crowd.plan(minutes as u64 * 50, Plan::Join));
    crowd.order(Command::Start);
    let latest_end = crowd.now + Duration::from_mins(minutes as u64 + 3);
    while crowd.tournament.status != Status::Finished {
        assert!(crowd.now < latest_end, "the tournament does not finish");
        crowd.tick(conduct);
    }
    crowd.referee.check_standings(&crowd.tournament);
    (crowd.tournament, crowd.referee)
}

/// On a server, the database refuses a code that is taken.
fn unused_code() -> Code {
    static USED: Mutex<BTreeSet<Code>> = Mutex::new(BTreeSet::new());
    std::iter::repeat_with(Code::generate).find(|&code| USED.lock().unwrap().insert(code)).unwrap()
}

fn organiser() -> AccountId {
    "organiser".to_owned().into()
}

fn identity(player: Number) -> Identity {
    Identity { account: None, cookie: Some(player.to_string().into()) }
}

impl Crowd {
    fn new(seed: u64, minutes: i64) -> Self {
        let settings = Settings {
            title: "Cup".to_owned().into(),
            size: Size::new(5).unwrap(),
            minutes: Minutes::new(minutes).unwrap(),
            allowance: move_allowance(15).unwrap(),
            names: Names::Generated,
            language: "en",
        };
        let now = Timestamp::default();
        Self {
            tournament: Tournament::new(
                Code::generate(),
                (organiser(), &"Teacher".to_owned().into()),
                settings,
                now,
            ),
            referee: Referee::new(now + Duration::from_mins(minutes as u64)),
            attendance: Attendance::default(),
            now,
            plans: Vec::new(),
            has_vanished: Vec::new(),
            games: BTreeMap::new(),
            solver: Solver::new(),
            random: seed,
        }
    }

    fn tick(&mut self, conduct: Conduct) {
        self.now = self.now + TICK;
        let now = self.now;
        let ended: Vec<_> = self.games.extract_if(.., |_, (.., result)| result.finished_at <= now).collect();
        if !ended.is_empty() {
            ended.iter().for_each(|&(_, (_, players, result))| self.referee.note_result(players, result));
            let results: Vec<_> = ended.iter().map(|&(_, (room, _, result))| (room, Some(result))).collect();
            // Each server reports a game.
            for _ in 0..2 {
                self.act(Identity::default(), Action::Record(results.clone()));
            }
        }
        if now < self.referee.ends_at {
            let due: Vec<_> = self.plans.extract_if(.., |(time, _)| *time <= now).collect();
            due.into_iter().for_each(|(_, plan)| self.carry_out(plan));
            let player = self.below(720) as Number;
            if conduct == Conduct::Unruly && player < self.has_vanished.len() {
                self.disturb(player);
            }
        }
        if self
            .tournament
            .next_deadline(&self.attendance, Time::at(now))
            .is_some_and(|deadline| deadline <= now)
        {
            let version = self.tournament.version;
            self.step(&Event::Deadline { heard_at: None });
            assert!(self.tournament.version > version, "a deadline came with nothing to do");
        }
        self.referee.check_waits(now);
    }

    fn disturb(&mut self, player: Number) {
        if self.has_vanished[player] || self.referee.players[player].is_removed {
            return;
        }
        match self.below(10) {
            0 => self.remove(player),
            1..5 => {
                self.pause(player, true);
                self.plan(60, Plan::Unpause(player));
            }
            _ => {
                self.has_vanished[player] = true;
                self.plans.push((self.now + UNNOTICED_FOR, Plan::LoseSocket(player)));
            }
        }
    }

    fn carry_out(&mut self, plan: Plan) {
        match plan {
            Plan::Join => {
                let player = self.has_vanished.len();
                self.has_vanished.push(false);
                self.referee.note_join(self.now);
                self.act(
                    identity(player),
                    Action::Join { id: player.to_string(), names: Default::default() },
                );
                self.connect(player, true);
            }
            Plan::LoseSocket(player) => {
                self.connect(player, false);
                self.plan(120, Plan::Return(player));
            }
            Plan::Return(player) => {
                self.has_vanished[player] = false;
                self.connect(player, true);
                self.plan(30, Plan::Unpause(player));
            }
            Plan::Unpause(player) if self.referee.players[player].is_removed => {}
            Plan::Unpause(player) => self.pause(player, false),
        }
    }

    fn plan(&mut self, within_seconds: u64, plan: Plan) {
        let delay = Duration::from_millis(self.below(within_seconds * 1_000));
        self.plans.push((self.now + delay, plan));
    }

    fn connect(&mut self, player: Number, is_connected: bool) {
        self.referee.players[player].is_connected = is_connected;
        self.attendance.count(
            Attendee { seat: Some(player), address: None, is_watching: false },
            if is_connected { 1 } else { -1 },
        );
    }

    fn pause(&mut self, player: Number, paused: bool) {
        self.referee.note_pause(player, paused, self.now);
        self.act(identity(player), Action::Command(Command::Pause { paused }));
    }

    fn remove(&mut self, player: Number) {
        self.referee.players[player].is_removed = true;
        for (_, players, result) in self.games.values_mut() {
            if let Some(mark) = players.find(|&seated| seated == player) {
                *result = GameResult { winner: Some(!mark), absent: None, finished_at: self.now };
            }
        }
        self.order(Command::Remove { player: player.to_string() });
    }

    fn order(&mut self, command: Command) {
        self.act(Identity::of_account(&organiser()), Action::Command(command));
    }

    fn act(&mut self, visitor: Identity, action: Action) {
        self.step(&Event::Action(Arc::new(visitor), action));
    }

    /// Opens the rooms that the server would: those that a save of the new version holds.
    fn step(&mut self, event: &Event<Action>) {
        let time = Time::at(self.now);
        let stepped = self.tournament.step(event, time).unwrap().unwrap_or(self.tournament.clone());
        let next = stepped.start_games(&self.attendance, time, unused_code).unwrap_or(stepped);
        let mut started = Vec::new();
        for change in next.changes_since(&self.tournament) {
            if let Some((room, seats)) = next.new_room(&change) {
                let ids = ByMark { x: seats.pairing.host_player, o: seats.pairing.guest_player };
                started.push((room.code, ids.map(|id| id.unwrap().parse().unwrap())));
            }
        }
        self.tournament = next;
        self.referee.check_pairings(started.iter().map(|&(_, players)| players).collect(), self.now);
        for (room, players) in started {
            let result = self.play(players);
            self.games.insert(players.x, (room, players, result));
        }
    }

    fn play(&mut self, players: ByMark<Number>) -> GameResult {
        if let Some(absent) = players.find(|&player| self.has_vanished[player]) {
            let finished_at = self.now + FIRST_MOVE_TIME;
            return GameResult { winner: Some(!absent), absent: Some(absent), finished_at };
        }
        let mut position = Game::new(self.tournament.settings.size, Mark::X).position();
        let mut finished_at = self.now;
        while position.outcome().is_none() && !position.is_dead() {
            let is_careless = self.below(100) < CARELESSNESS[players[position.turn()] % CARELESSNESS.len()];
            let style = if is_careless { Opponent::Easy } else { Opponent::Medium };
            let square = style.choose(position, self.below(u32::MAX.into()), &mut self.solver).unwrap();
            position = position.play(square).unwrap();
            finished_at = finished_at + Duration::from_millis(1_000 + self.below(5_000));
        }
        let winner = if let Some(Outcome::Won(mark)) = position.outcome() { Some(mark) } else { None };
        GameResult { winner, absent: None, finished_at }
    }

    /// From Knuth's linear congruential generator for MMIX.
    fn below(&mut self, limit: u64) -> u64 {
        self.random =
            self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.random >> 32) * limit) >> 32
    }
}
