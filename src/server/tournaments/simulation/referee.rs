//! The rules as they are published, checked against a record that is kept apart from the tournament's own.

use std::cmp::Reverse;
use std::time::Duration;

use crate::Mark;
use crate::server::clock::Timestamp;
use crate::server::rooms::{ByMark, GameResult};
use crate::server::tournaments::Tournament;
use crate::server::tournaments::attendance::Attendance;
use crate::server::tournaments::player::Number;
use crate::server::tournaments::standings::Standings;

pub struct Referee {
    pub players: Vec<Record>,
    pub ends_at: Timestamp,
}

#[derive(Default)]
pub struct Record {
    pub is_connected: bool,
    pub is_removed: bool,
    is_paused: bool,
    is_playing: bool,
    free_from: Timestamp,
    points: u32,
    losses: u32,
    pub opponents: Vec<Number>,
    pub opening_surplus: i32,
    pub forfeits: u32,
    /// These two count any time that the player was away.
    pub waited: Duration,
    pub longest_wait: Duration,
}

impl Record {
    /// Free, or with a result on show.
    fn is_available(&self) -> bool {
        self.is_connected && !(self.is_removed || self.is_paused || self.is_playing)
    }

    fn end_wait(&mut self, now: Timestamp) {
        self.waited += now.since(self.free_from);
        self.longest_wait = self.longest_wait.max(now.since(self.free_from));
    }
}

impl Referee {
    pub fn new(ends_at: Timestamp) -> Self {
        Self { players: Vec::new(), ends_at }
    }

    pub fn note_join(&mut self, now: Timestamp) {
        self.players.push(Record { free_from: now, ..Record::default() });
    }

    pub fn note_pause(&mut self, player: Number, paused: bool, now: Timestamp) {
        let record = &mut self.players[player];
        if std::mem::replace(&mut record.is_paused, paused) && !paused {
            record.free_from = record.free_from.max(now);
        }
    }

    pub fn note_result(&mut self, players: ByMark<Number>, result: GameResult) {
        for mark in [Mark::X, Mark::O] {
            let record = &mut self.players[players[mark]];
            record.is_playing = false;
            record.free_from = result.finished_at + Duration::from_secs(5);
            record.points += result.winner.map_or(1, |winner| if winner == mark { 3 } else { 0 });
            record.losses += u32::from(result.winner == Some(!mark));
            record.opponents.push(players[!mark]);
            record.opening_surplus += if mark == Mark::X { 1 } else { -1 };
            if result.absent == Some(mark) {
                record.is_paused = true;
                record.forfeits += 1;
            }
        }
    }

    /// For the games that start together.
    pub fn check_pairings(&mut self, mut games: Vec<ByMark<Number>>, now: Timestamp) {
        while !games.is_empty() {
            assert!(now < self.ends_at, "a game started after the end");
            let (first, choices) = self.next_to_pair(now).expect("a game started that no two could play");
            let place = games.iter().position(|game| game.x == first || game.o == first);
            let ByMark { x, o } = games.swap_remove(place.expect("the longest wait was passed over"));
            let chosen = if x == first { o } else { x };
            assert!(choices.contains(&chosen), "{chosen} was not free to meet {first}");

            let record = &self.players[first];
            let distance = |other: Number| {
                let meetings = record.opponents.iter().filter(|&&met| met == other).count();
                (meetings, record.points.abs_diff(self.players[other].points))
            };
            assert_eq!(Some(distance(chosen)), choices.into_iter().map(distance).min());
            assert!(self.players[x].opening_surplus <= self.players[o].opening_surplus);
            for player in [x, o] {
                self.players[player].is_playing = true;
                self.players[player].end_wait(now);
            }
        }
    }

    pub fn check_waits(&mut self, now: Timestamp) {
        if now < self.ends_at {
            assert_eq!(self.next_to_pair(now), None, "these should have been paired by {now:?}");
        } else if now == self.ends_at {
            self.players
                .iter_mut()
                .filter(|record| record.is_available())
                .for_each(|record| record.end_wait(now));
        }
    }

    pub fn check_standings(&self, tournament: &Tournament) {
        assert!(!self.players.iter().any(|record| record.is_playing), "it finished with a game in play");
        let merit = |record: &Record| (!record.opponents.is_empty(), record.points, Reverse(record.losses));
        let merits: Vec<_> = self.players.iter().filter(|record| !record.is_removed).map(merit).collect();
        let rows = Standings::new(tournament, &Attendance::default()).rows;
        assert_eq!(rows.len(), merits.len());
        assert!(rows.is_sorted_by_key(|(row, _)| row.rank));
        for (row, details) in rows {
            let record = &self.players[details.number];
            assert_eq!((row.points, row.losses), (record.points, record.losses));
            assert_eq!((row.wins + row.draws + row.losses) as usize, record.opponents.len());
            assert_eq!(row.rank, 1 + merits.iter().filter(|&&other| other > merit(record)).count());
        }
    }

    /// Of the free players who may meet anyone, the one who has waited longest, and whom they may meet.
    fn next_to_pair(&self, now: Timestamp) -> Option<(Number, Vec<Number>)> {
        let is_free =
            |&player: &Number| self.players[player].is_available() && self.players[player].free_from <= now;
        let mut free: Vec<_> = (0..self.players.len()).filter(is_free).collect();
        free.sort_by_key(|&player| self.players[player].free_from);
        free.iter().find_map(|&first| {
            let may_meet = |&other: &Number| other != first && self.may_meet(first, other, now);
            let choices: Vec<_> = free.iter().copied().filter(may_meet).collect();
            (!choices.is_empty()).then_some((first, choices))
        })
    }

    fn may_meet(&self, a: Number, b: Number, now: Timestamp) -> bool {
        let is_repeat =
            [(a, b), (b, a)].iter().any(|(one, other)| self.players[*one].opponents.last() == Some(other));
        let has_waited =
            |player: Number| now.since(self.players[player].free_from) >= Duration::from_secs(20);
        let are_alone =
            || self.players.iter().filter(|record| record.is_playing || record.is_available()).count() == 2;
        !is_repeat || (has_waited(a) && has_waited(b)) || are_alone()
    }
}
