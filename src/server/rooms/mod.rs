//! Live rooms. Each is a pure state machine ([`state`]) inside a task ([`task`]) that saves a
//! change before it tells anyone.

mod follow;
mod handle;
mod history;
mod presence;
mod protocol;
mod registry;
mod seats;
mod state;
mod stored;
mod task;
mod view;

pub use handle::{Attachment, RoomError, RoomHandle, Snapshot};
pub use history::{Cursor, GamePage, GameView, History};
pub use protocol::{Command, Envelope, Refusal, ServerMessage};
pub use registry::{CreateError, Rooms};
pub use seats::{Identity, Seat, Starter};
pub use state::Action;
pub use stored::{forget_account, rename_account};
pub use view::{RoomView, SeatedRoom};

#[cfg(test)]
mod tests;
