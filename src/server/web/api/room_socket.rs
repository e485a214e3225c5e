//! A room's WebSocket.

use std::time::Duration;

use axum::response::Response;

use super::open::Open;
use super::upgrade::Upgrade;
use crate::Mark;
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::live::{self, Snapshot, Subscription};
use crate::server::rooms::{Action, Command, Place, Refusal, Room, RoomMessage, SeatedRoom, Status};
use crate::server::web::plumbing::close::Close;
use crate::server::web::plumbing::socket::Protocol;
use crate::server::web::plumbing::{App, Problem, WebResult};

/// Follow a room, and send it commands.
///
/// The server sends `hello`, then `state` at once and after every change. The client sends the
/// same commands as the `commands` route takes.
#[utoipa::path(get, path = "/rooms/{code}/socket", tag = "rooms", params(("code" = String, Path)), responses(
    (status = 101, description = "The WebSocket is open"),
    (status = 409, description = "`too_many_spectators`"),
    (status = 426, description = "`upgrade_required`"),
))]
pub async fn open_socket(app: App, room: Open<Room>, upgrade: Upgrade) -> WebResult<Response> {
    upgrade.accept(app, room).await
}

impl Protocol for Room {
    type Command = Command;

    const PING_INTERVAL: Duration = Duration::from_secs(15);

    fn hello(&self, visitor: &Identity, now: Timestamp) -> Option<String> {
        Some(RoomMessage::Hello { place: Place::new(self, visitor), now: now.rfc3339_millis() }.to_json())
    }

    fn message(snapshot: &Snapshot<Self>, visitor: &Identity, _: Option<Mark>, is_last: bool) -> String {
        if is_last {
            return RoomMessage::NewSeat(SeatedRoom::new(&snapshot.state, snapshot.presence, visitor))
                .to_json();
        }
        snapshot.view.clone()
    }

    fn pace(&self, _: &Self, _: Option<Mark>) -> Duration {
        Duration::ZERO
    }

    fn action(command: Command) -> Option<Action> {
        (command != Command::Ping).then_some(Action::Command(command))
    }

    fn problem(error: live::Error<Refusal>) -> Problem {
        error.into()
    }

    fn check_open(&self, subscription: &Subscription<Self>) -> Result<(), Close> {
        if self.status() == Status::Closed {
            Err(Close(4410, "room closed"))
        } else if self.mark_of(&subscription.visitor) != subscription.seat {
            Err(Close::SEAT_CHANGED)
        } else {
            Ok(())
        }
    }
}
