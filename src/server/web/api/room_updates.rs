//! Following a room, by WebSocket or by long polling.

use std::time::Duration;

use axum::Json;
use axum::response::Response;

use super::open::Open;
use super::poll::{Poll, Update};
use super::upgrade::Upgrade;
use crate::Mark;
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::live::{self, Snapshot, StateMachine, Subscription};
use crate::server::rooms::{Action, Command, Place, Refusal, Room, RoomMessage, SeatedRoom, Status};
use crate::server::web::plumbing::close::Close;
use crate::server::web::plumbing::protocol::Protocol;
use crate::server::web::plumbing::{App, Problem, WebResult};

/// Anyone can change who is connected, as often as they like, and must not keep the players busy with that.
const PRESENCE_INTERVAL: Duration = Duration::from_millis(250);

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

/// Follow a room with no WebSocket.
///
/// It answers at once, unless `after` is the `tag` of the state as it is. It then waits up to 20 seconds for a change,
/// and may answer sooner with none. You count as connected meanwhile and for four seconds after, so ask again at once.
#[utoipa::path(get, path = "/rooms/{code}/updates", tag = "rooms",
    params(("code" = String, Path), ("after" = Option<String>, Query, nullable = false, description = "The last `tag`")),
    responses(
        (status = 200, description = "The room", body = Update<SeatedRoom>),
        (status = 409, description = "`replaced` or `too_many_spectators`"),
        (status = 422, description = "`invalid`"),
    ),
)]
pub async fn room_updates(poll: Poll<Room>) -> WebResult<Json<Update<SeatedRoom>>> {
    poll.answer().await
}

impl Protocol for Room {
    type Command = Command;

    const PING_INTERVAL: Duration = Duration::from_secs(15);
    const MAX_MESSAGE: usize = 1024;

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

    fn pace(&self, previous: &Self, _: Option<Mark>) -> Duration {
        if self.version() == previous.version() { PRESENCE_INTERVAL } else { Duration::ZERO }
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
