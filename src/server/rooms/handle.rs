//! How the rest of the server talks to a room's task.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, timeout_at};
use tungstenite::Utf8Bytes;

use super::seats::Seating;
use super::state::Room;
use super::{Action, Command, Identity, Refusal, RoomView, Seat, SeatedRoom, ServerMessage};
use crate::server::store::Presence;

/// How long anyone waits for a room before being told that it is unavailable.
const PATIENCE: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RoomError {
    #[error("No room has that code. Check it with whoever invited you.")]
    NotFound,
    #[error(
        "This room is stored in a form that the server cannot read. Open a new one, and tell whoever runs this site."
    )]
    Unreadable,
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The outcome is unknown.
    #[error("The server cannot reach its database just now. Try again in a moment.")]
    Unavailable,
}

impl RoomError {
    pub fn code(self) -> &'static str {
        match self {
            Self::NotFound => "room_not_found",
            Self::Unreadable => "unreadable",
            Self::Refused(refusal) => refusal.code(),
            Self::Unavailable => "unavailable",
        }
    }
}

/// A committed state of a room, serialised once for every socket.
pub struct Snapshot {
    pub(super) room: Room,
    pub(super) presence: Presence,
    frame: Utf8Bytes,
}

impl Snapshot {
    pub(super) fn new(room: Room, presence: Presence) -> Arc<Self> {
        let frame = ServerMessage::State { room: RoomView::new(&room, presence) }.to_json().into();
        Arc::new(Self { room, presence, frame })
    }

    /// The `state` message, as JSON.
    pub fn frame(&self) -> Utf8Bytes {
        self.frame.clone()
    }

    pub fn version(&self) -> i64 {
        self.room.version
    }

    pub fn is_closed(&self) -> bool {
        self.room.closed
    }

    pub fn seat_of(&self, visitor: &Identity) -> Seat {
        self.room.seating.seat_of(visitor)
    }

    pub fn seen_by(&self, visitor: &Identity) -> SeatedRoom {
        SeatedRoom { you: self.seat_of(visitor), room: RoomView::new(&self.room, self.presence) }
    }
}

/// A room as the database held it at `read_at` or later.
#[derive(Clone)]
pub(super) struct Reading {
    pub room: Room,
    pub elsewhere: Presence,
    pub read_at: Instant,
}

pub(super) type Reply<T> = oneshot::Sender<Result<T, RoomError>>;

pub(super) enum Request {
    Look(Reply<Arc<Snapshot>>),
    Act(Arc<Identity>, Action, Reply<Arc<Snapshot>>),
    Attach(Arc<Identity>, Reply<Attachment>),
    Detach(Seat),
    Adopt(Box<Reading>),
}

pub(super) struct Message {
    pub request: Request,
    pub sent_at: Instant,
    /// Keeps this task the room's only one here until the message has been dealt with.
    pub handle: RoomHandle,
}

/// A room's task runs for as long as one of these exists.
///
/// Its queue needs no bound of its own: each connection waits for one answer at a time.
#[derive(Clone)]
pub struct RoomHandle(pub(super) mpsc::UnboundedSender<Box<Message>>);

impl RoomHandle {
    /// The room as it is now, with every change that any server has committed.
    pub async fn look(&self) -> Result<Arc<Snapshot>, RoomError> {
        self.ask(Request::Look).await
    }

    /// The room after `action`, which has been committed.
    pub async fn act(&self, visitor: &Arc<Identity>, action: Action) -> Result<Arc<Snapshot>, RoomError> {
        self.ask(|reply| Request::Act(visitor.clone(), action, reply)).await
    }

    /// Counts `visitor` as present, and follows the room's changes. Call [`Self::look`] first, for a fresh copy.
    pub async fn attach(&self, visitor: &Arc<Identity>) -> Result<Attachment, RoomError> {
        self.ask(|reply| Request::Attach(visitor.clone(), reply)).await
    }

    async fn ask<T>(&self, request: impl FnOnce(Reply<T>) -> Request) -> Result<T, RoomError> {
        let (reply, answer) = oneshot::channel();
        let sent_at = self.tell(request(reply));
        timeout_at(sent_at + PATIENCE, answer)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or(Err(RoomError::Unavailable))
    }

    pub(super) fn tell(&self, request: Request) -> Instant {
        let sent_at = Instant::now();
        // If the task has panicked, the message is dropped, and with it any reply.
        _ = self.0.send(Box::new(Message { request, sent_at, handle: self.clone() }));
        sent_at
    }
}

/// One socket's presence in a room.
pub struct Attachment {
    pub seat: Seat,
    pub(super) visitor: Arc<Identity>,
    /// The last seating that was found to give the visitor that seat.
    pub(super) seating: Arc<Seating>,
    pub(super) room: RoomHandle,
    /// Ends if the room's task dies.
    pub updates: watch::Receiver<Arc<Snapshot>>,
}

impl Attachment {
    pub async fn command(&self, command: Command) -> Result<Arc<Snapshot>, RoomError> {
        self.room.act(&self.visitor, Action::Command(command)).await
    }

    pub fn keeps_seat_in(&mut self, snapshot: &Snapshot) -> bool {
        if !Arc::ptr_eq(&self.seating, &snapshot.room.seating) {
            if snapshot.seat_of(&self.visitor) != self.seat {
                return false;
            }
            self.seating = snapshot.room.seating.clone();
        }
        true
    }
}

impl Drop for Attachment {
    fn drop(&mut self) {
        self.room.tell(Request::Detach(self.seat));
    }
}
