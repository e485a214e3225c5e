//! The two kinds of room, and every rule in which they differ.

use super::Command;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An account has opened it and invited someone.
    Friendly,
    /// A tournament has opened it for one game.
    Tournament,
}

impl Kind {
    /// A tournament's game is one round between the two who were paired.
    pub fn allows(self, command: &Command) -> bool {
        let is_for_friends = matches!(
            command,
            Command::Rematch { .. } | Command::DropOffer | Command::Leave { .. } | Command::ClaimDraw { .. }
        );
        self == Self::Friendly || !is_for_friends
    }

    /// Whether a seat can be renamed, moved, adopted or freed in the room. A tournament does those for its rooms.
    pub fn manages_own_seats(self) -> bool {
        self == Self::Friendly
    }

    /// Whether it stays open longer once both have moved.
    pub fn waits_for_days(self) -> bool {
        self == Self::Friendly
    }

    /// Whether a round is drawn as soon as no line can be made. Otherwise a player has to claim that.
    pub fn draws_dead_positions(self) -> bool {
        self == Self::Tournament
    }

    /// Whether the clock runs from the start. Otherwise it waits until both have moved.
    pub fn times_first_moves(self) -> bool {
        self == Self::Tournament
    }

    /// Whether a game that both players have left is closed with no result. Otherwise time is called.
    pub fn voids_abandoned_games(self) -> bool {
        self == Self::Tournament
    }
}
