//! Following a tournament, by WebSocket or by long polling.

use std::time::Duration;

use axum::Json;
use axum::response::Response;

use super::open::Open;
use super::poll::{Poll, Update};
use super::upgrade::Upgrade;
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::live::{self, Snapshot, Subscription};
use crate::server::tournaments::{
    Action, Attendee, Command, Refusal, Tournament, TournamentMessage, YourTournament,
};
use crate::server::web::plumbing::close::Close;
use crate::server::web::plumbing::limits::{Limits, SeatKey};
use crate::server::web::plumbing::protocol::Protocol;
use crate::server::web::plumbing::{App, Problem, WebResult};

const STANDINGS_INTERVAL: Duration = Duration::from_secs(1);
/// Ends while a result is still on show, so that a closed lid costs one game and is not paired again.
const PONG_TIMEOUT_AFTER_GAME: Duration = Duration::from_secs(4);

/// Follow a tournament, and send it commands. A player is paired only while they are connected, here or by polling.
///
/// The server sends `state` at once, whenever `you` changes, and otherwise at most once a second. A player
/// who is not the organiser gets only the first ten rows and their own. After each game the server sends a
/// WebSocket ping, and closes a socket that says nothing for four seconds.
#[utoipa::path(get, path = "/tournaments/{code}/socket", tag = "tournaments", params(
    ("code" = String, Path),
    ("watch" = Option<bool>, Query, nullable = false, description = "If true, this does not count you as ready to play"),
), responses(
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

/// Follow a tournament with no WebSocket.
///
/// It works as a room's `updates` does, and gives the rows that the socket would. A change to the standings
/// comes at most once a second.
#[utoipa::path(get, path = "/tournaments/{code}/updates", tag = "tournaments",
    params(
        ("code" = String, Path),
        ("after" = Option<String>, Query, nullable = false, description = "The last `tag`"),
        ("watch" = Option<bool>, Query, nullable = false, description = "If true, this does not count you as ready to play"),
    ),
    responses(
        (status = 200, description = "The tournament", body = Update<YourTournament>),
        (status = 409, description = "`replaced` or `too_many_spectators`"),
        (status = 422, description = "`invalid`"),
    ),
)]
pub async fn tournament_updates(poll: Poll<Tournament>) -> WebResult<Json<Update<YourTournament>>> {
    poll.answer().await
}

impl Protocol for Tournament {
    type Command = Command;

    /// Shorter than a room's, so that a player who has gone soon shows as away.
    const PING_INTERVAL: Duration = Duration::from_secs(6);
    /// As large as a request's body, so that `remove_many` can name every player.
    const MAX_MESSAGE: usize = 16 * 1024;

    fn hello(&self, _: &Identity, _: Timestamp) -> Option<String> {
        None
    }

    fn message(
        Snapshot { state, view, .. }: &Snapshot<Self>,
        visitor: &Identity,
        Attendee { seat, .. }: Attendee,
        is_last: bool,
    ) -> String {
        let seat = if is_last { state.seat_of(visitor) } else { seat };
        let message = TournamentMessage::State(YourTournament::update(state, view, visitor, seat));
        serde_json::to_string(&message).expect("plain values serialise")
    }

    fn pace(&self, previous: &Self, Attendee { seat, .. }: Attendee) -> Duration {
        let has_new_room = seat.is_some_and(|player| self.room_of(player) != previous.room_of(player));
        if has_new_room || self.is_paused() != previous.is_paused() {
            Duration::ZERO
        } else {
            STANDINGS_INTERVAL
        }
    }

    fn pong_timeout(&self, previous: &Self, Attendee { seat, .. }: Attendee) -> Option<Duration> {
        let has_finished = previous.room_of(seat?).is_some() && self.room_of(seat?).is_none();
        has_finished.then_some(PONG_TIMEOUT_AFTER_GAME)
    }

    fn action(command: Command) -> Option<Action> {
        (command != Command::Ping).then_some(Action::Command(command))
    }

    fn check_rate(action: &Action, seat: SeatKey, limits: &Limits) -> WebResult<()> {
        if let Action::Command(Command::Pause { .. }) = action { limits.pauses.take(seat) } else { Ok(()) }
    }

    fn problem(error: live::Error<Refusal>) -> Problem {
        error.into()
    }

    fn check_open(&self, subscription: &Subscription<Self>) -> Result<(), Close> {
        if subscription.seat.is_watching || self.keeps_seat(&subscription.visitor, subscription.seat.seat) {
            Ok(())
        } else {
            Err(Close::SEAT_CHANGED)
        }
    }
}
