//! A room as the database holds it. Every later version must go on reading this format.

use std::borrow::Cow;
use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::seats::Player;
use super::state::{Ending, Room};
use super::{Identity, Starter};
use crate::Mark;
use crate::server::clock::Timestamp;
use crate::server::input::Name;
use crate::server::store::{AccountId, GameRow, RoomRow, Save, StoreError, StoreResult};
use crate::server::token::Hash;

/// The JSON in a room's `state` column. What a move changes comes first, next to the version.
#[derive(Serialize, Deserialize)]
struct State<'a> {
    game: String,
    starter: Starter,
    round: u32,
    host: Cow<'a, Player>,
    guest: Cow<'a, Option<Player>>,
    draws: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    game_id: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    resigned: Option<char>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    removed: Option<Identity>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seat_link: Option<(Hash, Timestamp)>,
}

impl Room {
    pub fn from_row(row: &RoomRow) -> StoreResult<Self> {
        let corrupt = |error: &dyn std::error::Error| StoreError::Corrupt(format!("a room's state: {error}"));
        let state: State = serde_json::from_str(&row.state).map_err(|error| corrupt(&error))?;
        let resigned = state.resigned.and_then(Mark::from_letter);
        Ok(Self {
            code: row.code,
            version: row.version,
            closed: row.closed,
            changed_at: row.changed_at,
            starter: state.starter,
            round: state.round,
            host: state.host.into_owned(),
            guest: state.guest.into_owned(),
            draws: state.draws,
            game: state.game.parse().map_err(|error| corrupt(&error))?,
            ending: state.game_id.map(|id| Ending { game_id: id.into_owned(), resigned }),
            removed: state.removed,
            seat_link: state.seat_link,
        })
    }

    pub fn to_row(&self) -> RoomRow {
        let state = State {
            starter: self.starter,
            round: self.round,
            host: Cow::Borrowed(&self.host),
            guest: Cow::Borrowed(&self.guest),
            draws: self.draws,
            game: self.notation(),
            game_id: self.ending.as_ref().map(|ending| Cow::Borrowed(&*ending.game_id)),
            resigned: self.ending.as_ref().and_then(|ending| ending.resigned).map(Mark::letter),
            removed: self.removed.clone(),
            seat_link: self.seat_link.clone(),
        };
        let mut json = Vec::with_capacity(384);
        serde_json::to_writer(&mut json, &state).expect("plain values serialise");
        let guest_without_account = self.guest.as_ref().filter(|guest| guest.identity.account.is_none());
        RoomRow {
            code: self.code,
            version: self.version,
            host_id: account_of(&self.host),
            guest_id: self.guest.as_ref().and_then(account_of),
            guest_cookie: guest_without_account
                .and_then(|guest| Some(guest.identity.cookie.as_ref()?.as_str().to_owned())),
            closed: self.closed,
            changed_at: self.changed_at,
            state: String::from_utf8(json).expect("JSON is UTF-8"),
        }
    }

    /// What must be written to go from `previous` to this room.
    pub fn save_after(&self, previous: &Self) -> Save {
        let just_ended = self.ending.as_ref().filter(|_| previous.ending.is_none());
        let game = just_ended.zip(self.guest.as_ref()).map(|(ending, guest)| GameRow {
            id: ending.game_id.clone(),
            host_id: account_of(&self.host),
            host_name: Some(self.host.name.as_str().to_owned()),
            guest_id: account_of(guest),
            guest_name: Some(guest.name.as_str().to_owned()),
            starter: self.starter.as_str().to_owned(),
            notation: self.notation(),
            resigned: ending.resigned.map(|mark| mark.letter().to_string()),
            finished_at: self.changed_at,
        });
        Save { room: self.to_row(), game }
    }

    fn notation(&self) -> String {
        let mut text = String::with_capacity(2 + 3 * self.game.moves().len());
        write!(text, "{}", self.game).expect("a string takes any write");
        text
    }
}

fn account_of(player: &Player) -> Option<String> {
    player.identity.account.as_ref().map(|id| id.as_str().to_owned())
}

/// The row with the account's seat under a new name, if that changes it.
pub fn rename_account(row: &RoomRow, id: &AccountId, name: &Name) -> StoreResult<Option<RoomRow>> {
    // A new name is no sign of life, so it does not put off the room's expiry.
    edit(row, row.changed_at, |room| {
        let players = std::iter::once(&mut room.host).chain(&mut room.guest);
        players
            .filter(|player| player.identity.account.as_ref() == Some(id))
            .for_each(|player| player.name = name.clone());
    })
}

/// The row without the account: closed if it was the host, and with a free seat if it was the guest.
pub fn forget_account(row: &RoomRow, id: &AccountId, now: Timestamp) -> StoreResult<Option<RoomRow>> {
    edit(row, if row.closed { row.changed_at } else { now }, |room| {
        if room.host.identity.account.as_ref() == Some(id) {
            (room.host, room.closed) = (Player::default(), true);
        } else if room.guest.as_ref().is_some_and(|guest| guest.identity.account.as_ref() == Some(id)) {
            room.free_seat();
        }
    })
}

fn edit(row: &RoomRow, at: Timestamp, change: impl FnOnce(&mut Room)) -> StoreResult<Option<RoomRow>> {
    let room = Room::from_row(row)?;
    let mut next = room.clone();
    change(&mut next);
    Ok(room.followed_by(next, at).as_ref().map(Room::to_row))
}
