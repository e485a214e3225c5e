//! A room as the database holds it. Every later version must go on reading this format.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::seats::{Player, Seating};
use super::state::{Ending, Room};
use crate::Mark;
use crate::server::clock::Timestamp;
use crate::server::input::Name;
use crate::server::store::{
    AccountId, GameRow, RoomRow, Save, SeatsRow, StoreError, StoreResult, StoredRoom,
};

/// The JSON in a room's `play` column. What a move changes comes first, next to the version,
/// because Postgres logs only the bytes from a row's first change to its last.
#[derive(Serialize, Deserialize)]
struct Play<'a> {
    game: String,
    round: u32,
    wins: [u32; 2],
    draws: u32,
    rematch: [bool; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    game_id: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    resigned: Option<char>,
}

impl Room {
    pub fn restore(StoredRoom { row, seating }: &StoredRoom) -> StoreResult<Self> {
        let corrupt = |error: &dyn std::error::Error| StoreError::Corrupt(format!("a room's state: {error}"));
        let play: Play = serde_json::from_str(&row.play).map_err(|error| corrupt(&error))?;
        let resigned = play.resigned.and_then(Mark::from_letter);
        Ok(Self {
            code: row.code,
            version: row.version,
            closed: row.closed,
            changed_at: row.changed_at,
            seating: Arc::new(serde_json::from_str(seating).map_err(|error| corrupt(&error))?),
            round: play.round,
            game: play.game.parse().map_err(|error| corrupt(&error))?,
            ending: play.game_id.map(|id| Ending { game_id: id.into_owned(), resigned }),
            wins: play.wins,
            draws: play.draws,
            rematch: play.rematch,
        })
    }

    pub fn to_row(&self) -> RoomRow {
        let play = Play {
            game: self.notation(),
            round: self.round,
            wins: self.wins,
            draws: self.draws,
            rematch: self.rematch,
            game_id: self.ending.as_ref().map(|ending| Cow::Borrowed(&*ending.game_id)),
            resigned: self.ending.as_ref().and_then(|ending| ending.resigned).map(Mark::letter),
        };
        RoomRow {
            code: self.code,
            closed: self.closed,
            version: self.version,
            changed_at: self.changed_at,
            play: serde_json::to_string(&play).expect("plain values serialise"),
        }
    }

    /// What must be written to go from `previous` to this room.
    pub fn save_after(&self, previous: &Self) -> Save {
        let Seating { starter, host, guest, .. } = &*self.seating;
        let just_ended = self.ending.as_ref().filter(|_| previous.ending.is_none());
        let game = just_ended.zip(guest.as_ref()).map(|(ending, guest)| GameRow {
            id: ending.game_id.clone(),
            host_id: account_of(host),
            host_name: Some(host.name.as_str().to_owned()),
            guest_id: account_of(guest),
            guest_name: Some(guest.name.as_str().to_owned()),
            starter: starter.as_str().to_owned(),
            notation: self.notation(),
            resigned: ending.resigned.map(|mark| mark.letter().to_string()),
            finished_at: self.changed_at,
        });
        let seats = (self.seating != previous.seating).then(|| self.seating.to_row());
        Save { room: self.to_row(), seats: seats.map(Box::new), game: game.map(Box::new) }
    }

    fn notation(&self) -> String {
        let mut text = String::with_capacity(2 + 3 * self.game.moves().len());
        write!(text, "{}", self.game).expect("a string takes any write");
        text
    }
}

impl Seating {
    pub fn to_row(&self) -> SeatsRow {
        let guest_without_account = self.guest.as_ref().filter(|guest| guest.identity.account.is_none());
        SeatsRow {
            host_id: account_of(&self.host),
            guest_id: self.guest.as_ref().and_then(account_of),
            guest_cookie: guest_without_account
                .and_then(|guest| Some(guest.identity.cookie.as_ref()?.as_str().to_owned())),
            seating: serde_json::to_string(self).expect("plain values serialise"),
        }
    }
}

fn account_of(player: &Player) -> Option<String> {
    player.identity.account.as_ref().map(|id| id.as_str().to_owned())
}

/// The save that puts the account's seat under a new name, if that changes it.
pub fn rename_account(stored: &StoredRoom, id: &AccountId, name: &Name) -> StoreResult<Option<Save>> {
    // A new name is no sign of life, so it does not put off the room's expiry.
    edit(stored, stored.row.changed_at, |room| {
        let Seating { host, guest, .. } = room.reseat();
        std::iter::once(host)
            .chain(guest)
            .filter(|player| player.identity.account.as_ref() == Some(id))
            .for_each(|player| player.name = name.clone());
    })
}

/// The save that takes the account out: it closes a host's room, and frees a guest's seat.
pub fn forget_account(stored: &StoredRoom, id: &AccountId, now: Timestamp) -> StoreResult<Option<Save>> {
    edit(stored, if stored.row.closed { stored.row.changed_at } else { now }, |room| {
        let is_account = |player: &Player| player.identity.account.as_ref() == Some(id);
        if is_account(&room.seating.host) {
            (room.reseat().host, room.closed) = (Player::default(), true);
        } else if room.seating.guest.as_ref().is_some_and(is_account) {
            room.free_seat();
        }
    })
}

fn edit(stored: &StoredRoom, at: Timestamp, change: impl FnOnce(&mut Room)) -> StoreResult<Option<Save>> {
    let room = Room::restore(stored)?;
    let mut next = room.clone();
    change(&mut next);
    Ok(room.followed_by(next, at).map(|next| next.save_after(&room)))
}
