//! Rooms: their rules ([`state`]), how they are stored and shown, and the games played in them.

mod account_changes;
mod by_mark;
mod closing;
mod expiry;
mod history;
mod kind;
pub mod moderation;
mod move_clock;
mod offer;
mod offer_service;
mod pairing;
mod presence;
mod protocol;
mod reaction;
mod round;
mod seats;
mod service;
mod state;
mod storage;
mod stored;
mod view;

pub use by_mark::ByMark;
pub use closing::ClosedRoom;
pub use expiry::{OPEN_LIFETIME, expire};
pub use history::{Cursor, GamePage, GameView, History, Totals};
pub use move_clock::Allowance;
pub use pairing::{Entrant, GameResult, Pairing};
pub use protocol::{Command, Refusal, RoomMessage};
pub use seats::Starter;
pub use service::{CreateError, NewRoom, Rooms};
pub use state::{Action, Room, Status};
pub use view::{Place, SeatedRoom};

#[cfg(test)]
mod tests;
