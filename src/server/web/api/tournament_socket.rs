//! A tournament's WebSocket.

use std::time::Duration;

use axum::response::Response;

use super::open::Open;
use super::upgrade::Upgrade;
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::live::{self, Snapshot, Subscription};
use crate::server::tournaments::{
    Action, Command, Refusal, Rows, Seat, Tournament, TournamentMessage, YourTournament,
};
use crate::server::web::plumbing::close::Close;
use crate::server::web::plumbing::socket::Protocol;
use crate::server::web::plumbing::{App, Problem, WebResult};

const STANDINGS_INTERVAL: Duration = Duration::from_secs(1);
/// Ends while a result is still on show, so that a closed lid costs one game and is not paired again.
const PONG_TIMEOUT_AFTER_GAME: Duration = Duration::from_secs(4);

/// Follow a tournament, and send it commands. A player is paired only while they have one open.
///
/// The server sends `state` at once, whenever `you` changes, and otherwise at most once a second. A player
/// who is not the organiser gets only the first ten rows and their own. After each game the server sends a
/// WebSocket ping, and closes a socket that says nothing for four seconds.
#[utoipa::path(get, path = "/tournaments/{code}/socket", tag = "tournaments", params(("code" = String, Path)), responses(
    (status = 101, description = "The WebSocket is open"),
    (status = 409, description = "`too_many_spectators`"),
    (status = 426, description = "`upgrade_required`"),
))]
pub async fn open_tournament_socket(
    app: App,
    tournament: Open<Tournament>,
    upgrade: Upgrade,
) -> WebResult<Response> {
    upgrade.accept(app, tournament).await
}

impl Protocol for Tournament {
    type Command = Command;

    /// Shorter than a room's, so that a player who has gone soon shows as away.
    const PING_INTERVAL: Duration = Duration::from_secs(6);

    fn hello(&self, _: &Identity, _: Timestamp) -> Option<String> {
        None
    }

    fn message(
        Snapshot { state, view, .. }: &Snapshot<Self>,
        visitor: &Identity,
        seat: Seat,
        is_last: bool,
    ) -> String {
        let seat = if is_last { state.seat_of(visitor) } else { seat };
        let rows = if seat.is_none() || state.is_organiser(visitor) { Rows::All } else { Rows::Leaders };
        let message = TournamentMessage::State(YourTournament::for_seat(state, view, visitor, seat, rows));
        serde_json::to_string(&message).expect("plain values serialise")
    }

    fn pace(&self, previous: &Self, seat: Seat) -> Duration {
        let has_new_room = seat.is_some_and(|player| self.room_of(player) != previous.room_of(player));
        if has_new_room { Duration::ZERO } else { STANDINGS_INTERVAL }
    }

    fn pong_timeout(&self, previous: &Self, seat: Seat) -> Option<Duration> {
        let has_finished = previous.room_of(seat?).is_some() && self.room_of(seat?).is_none();
        has_finished.then_some(PONG_TIMEOUT_AFTER_GAME)
    }

    fn action(command: Command) -> Option<Action> {
        (command != Command::Ping).then_some(Action::Command(command))
    }

    fn problem(error: live::Error<Refusal>) -> Problem {
        error.into()
    }

    fn check_open(&self, subscription: &Subscription<Self>) -> Result<(), Close> {
        if self.keeps_seat(&subscription.visitor, subscription.seat) {
            Ok(())
        } else {
            Err(Close::SEAT_CHANGED)
        }
    }
}
