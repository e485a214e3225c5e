//! Rooms: their rules ([`state`]), how they are stored and shown, and the games played in them.

pub mod account_changes;
mod by_mark;
mod expiry;
mod history;
pub mod moderation;
mod move_clock;
mod offer;
mod offer_storage;
mod pairing;
mod protocol;
mod reaction;
mod round;
mod seats;
mod service;
mod state;
mod storage;
mod stored;
mod view;

pub use super::store::Holder;
pub use by_mark::ByMark;
pub use expiry::{ROOM_LIFETIME, expire};
pub use history::{Cursor, GamePage, GameView, History, Totals};
pub use move_clock::Allowance;
pub use pairing::{Entrant, GameResult, Pairing, reseat};
pub use protocol::{Command, Refusal, RoomMessage};
pub use seats::Starter;
pub use service::{CreateError, NewRoom, Rooms};
pub use state::{Action, Room, Status};
pub use view::{Place, SeatedRoom};

#[cfg(test)]
mod tests;
