//! Who plays whom next, as pure functions of the players and who is connected.

use std::sync::Arc;
use std::time::Duration;

use super::attendance::Attendance;
use super::player::{Number, Player};
use crate::server::clock::Timestamp;
use crate::server::rooms::ByMark;

/// How long a result is on show before its players are free.
pub const RESULT_TIME: Duration = Duration::from_secs(5);
/// How long two players must both have waited to meet twice running, while there is anyone else to wait for.
pub const REPEAT_WAIT: Duration = Duration::from_secs(20);

/// The players who are free, or will be once their result has been shown.
pub struct Queue<'a> {
    /// Whoever has waited longest is first.
    waiting: Vec<(Number, &'a Player)>,
    has_games_in_play: bool,
}

impl<'a> Queue<'a> {
    pub fn new(players: &'a [Arc<Player>], attendance: &Attendance) -> Self {
        let is_waiting = |&(number, player): &(Number, &Player)| {
            !player.removed && !player.paused && player.game.is_none() && attendance.has(number)
        };
        let mut waiting: Vec<_> = players.iter().map(Arc::as_ref).enumerate().filter(is_waiting).collect();
        waiting.sort_by_key(|&(number, player)| (player.free_at, number));
        Self { waiting, has_games_in_play: players.iter().any(|player| player.game.is_some()) }
    }

    /// The first time at which [`Self::pair`] makes a game.
    pub fn next_pairing(&self) -> Option<Timestamp> {
        // Each player has one last opponent, so of any four, two may meet as soon as they are free.
        let count = self.waiting.len().min(4);
        (0..count).flat_map(|a| (0..a).map(move |b| self.may_meet_from(a, b))).min()
    }

    /// The games that start now. Whoever has waited longest gets the player whom they have met least,
    /// then the nearest in points, then the next longest waiting.
    pub fn pair(&self, now: Timestamp) -> Vec<ByMark<Number>> {
        let free = self.waiting.partition_point(|(_, player)| player.free_at <= now);
        let points: Vec<_> = self.waiting[..free].iter().map(|(_, player)| player.points()).collect();
        let mut unpaired: Vec<_> = (0..free).collect();
        let mut games = Vec::new();
        while !unpaired.is_empty() {
            let first = unpaired.remove(0);
            let meetings = |other: usize| {
                self.waiting[first].1.opponents().filter(|&met| met == self.waiting[other].0).count()
            };
            let allowed = unpaired.iter().copied().filter(|&other| self.may_meet_from(first, other) <= now);
            let best = allowed.min_by_key(|&other| (meetings(other), points[first].abs_diff(points[other])));
            if let Some(other) = best {
                unpaired.retain(|&place| place != other);
                games.push(assign_marks(self.waiting[first], self.waiting[other]));
            }
        }
        games
    }

    /// For two places in the queue.
    fn may_meet_from(&self, a: usize, b: usize) -> Timestamp {
        let [(a_number, a), (b_number, b)] = [self.waiting[a], self.waiting[b]];
        let have_just_met =
            a.opponents().next_back() == Some(b_number) || b.opponents().next_back() == Some(a_number);
        let are_alone = self.waiting.len() == 2 && !self.has_games_in_play;
        let both_free = a.free_at.max(b.free_at);
        if have_just_met && !are_alone { both_free + REPEAT_WAIT } else { both_free }
    }
}

/// X goes to whoever has opened less often for the games that they have played, and then to whoever did
/// not open last. By a plain count, someone who joined late would open every game.
fn assign_marks(first: (Number, &Player), second: (Number, &Player)) -> ByMark<Number> {
    let claim = |player: &Player| (player.opening_surplus(), player.opened_last());
    if claim(first.1) <= claim(second.1) {
        ByMark { x: first.0, o: second.0 }
    } else {
        ByMark { x: second.0, o: first.0 }
    }
}
