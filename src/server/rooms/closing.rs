//! When and why a room closes, and what is said of it afterwards.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Room;
use super::expiry::{BEGUN_LIFETIME, OPEN_LIFETIME};
use super::state::Departure;
use super::view::{MarkView, Place};
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;

/// Why a room closed. Later versions may add others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Closure {
    Host,
    Idle,
    Operator,
    /// The host's account was deleted or disabled.
    HostGone,
    /// Its players took up the offer of another board.
    MovedOn,
    /// It was that other board, and the offer is off.
    OfferDropped,
    /// Both players of a tournament's game stayed away.
    Abandoned,
}

/// What is left to see of a closed room. It has no names.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ClosedRoom {
    #[serde(flatten)]
    #[schema(inline)]
    place: Place,
    /// Null if an earlier version closed it.
    #[schema(required)]
    reason: Option<Closure>,
    /// How the last round ended, or null if it did not.
    #[schema(required)]
    result: Option<LastRound>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
struct LastRound {
    /// Null for a draw.
    #[schema(required)]
    winner: Option<MarkView>,
    cause: &'static str,
    /// The id of the recorded game. Null for all but the room's players.
    #[schema(required)]
    game: Option<String>,
}

impl ClosedRoom {
    pub fn new(room: &Room, visitor: &Identity) -> Self {
        let is_player = room.mark_of(visitor).is_some();
        let result = room.result.clone().or_else(|| room.broken_off_round()).map(|result| LastRound {
            winner: result.winner.map(MarkView::from),
            cause: result.cause.into(),
            game: is_player.then_some(result.game_id),
        });
        let has_moved_on = room.departure == Some(Departure::MovedOn);
        let reason = has_moved_on.then_some(Closure::MovedOn).or(room.closure);
        Self { place: Place::new(room, visitor), reason, result }
    }
}

impl Room {
    /// A room that is closed already keeps its reason.
    pub(super) fn close(&mut self, reason: Closure) {
        if !self.closed {
            self.closed = true;
            self.closure = Some(reason);
        }
    }

    /// When it closes if nothing more happens.
    pub(super) fn idle_at(&self) -> Timestamp {
        self.changed_at + self.lifetime()
    }

    /// Friends who have begun to play may take days over a move.
    fn lifetime(&self) -> Duration {
        let has_begun = self.have_both_moved() || self.wins.x + self.wins.o + self.draws > 0;
        if has_begun && self.kind().waits_for_days() { BEGUN_LIFETIME } else { OPEN_LIFETIME }
    }
}
