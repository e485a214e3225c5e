//! A room's WebSocket.

use axum::extract::Extension;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::http::StatusCode;
use axum::response::Response;

use super::open_room::OpenRoom;
use crate::server::clock::Timestamp;
use crate::server::identity::Identity;
use crate::server::live::{self, Snapshot, Subscription};
use crate::server::rooms::{Action, Command, Place, Refusal, Room, RoomMessage, SeatedRoom, Status};
use crate::server::web::plumbing::close::Close;
use crate::server::web::plumbing::listener::Client;
use crate::server::web::plumbing::socket::{self, Protocol};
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
pub async fn open_socket(
    app: App,
    Extension(client): Extension<Client>,
    room: OpenRoom,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> WebResult<Response> {
    let upgrade = upgrade.map_err(|_| {
        tracing::warn!(
            "a socket was asked for without an upgrade; a proxy must pass on Upgrade and Connection"
        );
        let detail =
            "This address takes only WebSockets. A proxy must pass on the Upgrade and Connection headers.";
        Problem::new(StatusCode::UPGRADE_REQUIRED, "upgrade_required", detail)
    })?;
    let slot = app.limits.sockets.take(Some(client.address))?;
    let sign_in = app.revocations.watch(room.visitor.sign_in.as_ref().map(|sign_in| &sign_in.token)).await?;
    let subscription = room.subscribe().await?;
    Ok(socket::open(app, upgrade, subscription, sign_in.revoked.clone(), (client.slot, slot, sign_in)))
}

impl Protocol for Room {
    type Command = Command;

    fn hello(&self, visitor: &Identity, now: Timestamp) -> String {
        RoomMessage::Hello { place: Place::new(self, visitor), now: now.rfc3339_millis() }.to_json()
    }

    fn state_with_seat(snapshot: &Snapshot<Self>, visitor: &Identity) -> String {
        RoomMessage::NewSeat(SeatedRoom::new(&snapshot.state, snapshot.presence, visitor)).to_json()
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
