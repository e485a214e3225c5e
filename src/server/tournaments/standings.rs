//! The players in rank order, worked out once for each change.

use std::cmp::Reverse;
use std::ops::Not;

use serde::Serialize;
use utoipa::ToSchema;

use super::Tournament;
use super::attendance::Attendance;
use super::player::{Number, Played, Player, Score};
use super::series::Later;
use crate::server::input::{Code, Name};

const FORM_LENGTH: usize = 5;

#[derive(PartialEq)]
pub struct Standings {
    pub(super) rows: Vec<(Row, Details)>,
    /// Each player's place among the rows, by number.
    places: Vec<Option<usize>>,
    pub(super) playing_count: usize,
    pub(super) ready_count: usize,
    /// It changes without the version, and those who are connected must hear of that.
    pub(super) later: Later,
}

#[derive(Clone, PartialEq, Serialize, ToSchema)]
pub struct Row {
    pub id: String,
    /// Empty for a player who deleted their account after the finish.
    #[schema(value_type = String)]
    pub name: Name,
    /// By points, and then by fewer losses. Players who are still equal share one. Those with no games share the
    /// last, which should not be shown.
    pub rank: usize,
    /// 3 for a win, and 1 for a draw.
    pub points: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub state: PlayerState,
}

#[derive(Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = StandingDetails)]
pub struct Details {
    /// The player's place in the order of joining, from 0.
    pub number: usize,
    /// Their last five results, oldest first.
    pub form: Vec<Score>,
    /// The room of their game in play, or null.
    #[schema(required, value_type = Option<String>)]
    pub room: Option<Code>,
    /// Whether they have no account, so that a seat link can move their place.
    pub guest: bool,
    /// Given only when true: a seat link to their place has been made, and has not been used.
    #[serde(skip_serializing_if = "Not::not")]
    #[schema(required = false)]
    pub seat_link: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PlayerState {
    Ready,
    Playing,
    Paused,
    Away,
}

impl Row {
    pub fn has_played(&self) -> bool {
        self.wins + self.draws + self.losses > 0
    }
}

impl Standings {
    pub fn new(tournament: &Tournament, attendance: &Attendance) -> Self {
        let row = |(number, player)| row(number, player, attendance.has(number));
        let mut rows: Vec<_> = tournament.listed_players().map(row).collect();

        let merit = |(row, _): &(Row, Details)| (!row.has_played(), Reverse(row.points), row.losses);
        rows.sort_by_key(merit);
        let mut places = vec![None; tournament.players.len()];
        for place in 0..rows.len() {
            let is_tied = place > 0 && merit(&rows[place]) == merit(&rows[place - 1]);
            rows[place].0.rank = if is_tied { rows[place - 1].0.rank } else { place + 1 };
            places[rows[place].1.number] = Some(place);
        }
        let count = |state| rows.iter().filter(|(row, _)| row.state == state).count();
        Self {
            playing_count: count(PlayerState::Playing),
            ready_count: count(PlayerState::Ready),
            later: tournament.later,
            rows,
            places,
        }
    }

    /// How many more connections it would take for everyone and one newcomer to play: one to the tournament and
    /// one to a room for each.
    pub fn connections_needed(&self) -> usize {
        2 * (self.rows.len() + 1 - self.playing_count) - self.ready_count
    }

    pub(super) fn place_of(&self, player: Number) -> Option<usize> {
        *self.places.get(player)?
    }
}

/// With no rank yet.
fn row(number: Number, player: &Player, is_connected: bool) -> (Row, Details) {
    let state = match player.game {
        Some(_) => PlayerState::Playing,
        None if player.paused => PlayerState::Paused,
        None if is_connected => PlayerState::Ready,
        None => PlayerState::Away,
    };
    let row = Row {
        id: player.id.clone(),
        name: player.name.clone(),
        rank: 0,
        points: player.points(),
        wins: player.count(Score::Win),
        draws: player.count(Score::Draw),
        losses: player.count(Score::Loss),
        state,
    };
    let recent = &player.played[player.played.len().saturating_sub(FORM_LENGTH)..];
    let details = Details {
        number,
        form: recent.iter().map(|&Played(_, _, score)| score).collect(),
        room: player.game.map(|game| game.room),
        guest: player.is_guest(),
        seat_link: !player.links.is_empty(),
    };
    (row, details)
}

#[cfg(test)]
mod tests;
