use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::errors::signed_out;
use super::open::{Cached, Open, Resource};
use super::seats::{JoinForm, SeatLink};
use super::visitor::{Member, Visitor};
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::input::{Code, Name};
use crate::server::live::{self, Handle, Snapshot};
use crate::server::rooms::{
    Action, Allowance, ClosedRoom, Command, CreateError, NewRoom, Refusal, Room, SeatedRoom, Starter, Status,
};
use crate::server::tournaments::PUBLIC_AFTER_FINISH;
use crate::server::web::plumbing::envelope::Envelope;
use crate::server::web::plumbing::limits::Role;
use crate::server::web::plumbing::valid_json::{Errors, FieldError, ValidJson, field};
use crate::server::web::plumbing::{App, Problem, WebResult};
use crate::{Mark, Size};

#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
#[schema(as = NewRoom)]
pub struct RoomForm {
    #[schema(required, minimum = 3, maximum = 5)]
    size: i64,
    #[schema(required, value_type = Starter)]
    starter: String,
    /// If given, it must be the size's own: 3 on 3×3, and 4 on the others.
    win_length: Option<i64>,
    /// The time for each move. Without it there is no clock.
    #[schema(minimum = 3, maximum = 3600)]
    move_seconds: Option<i64>,
    /// The code of a room of yours whose round has ended. Its guest is offered this one, and the seat is kept for them.
    follows: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct RoomList {
    rooms: Vec<SeatedRoom>,
    /// The server's time, to set against each room's.
    #[schema(format = DateTime)]
    now: String,
}

impl Resource for Room {
    type Reply = SeatedRoom;

    const PAGE: &str = "/r";

    fn handle(app: &App, code: Code) -> Handle<Self> {
        app.rooms.registry.handle(code)
    }

    fn role_of(&self, visitor: &Identity) -> Option<Role> {
        let mark = self.mark_of(visitor).filter(|_| self.status() != Status::Closed)?;
        Some(Role::Player(usize::from(mark == Mark::O)))
    }

    fn tournament_code(&self, _: Code) -> Option<Code> {
        self.tournament()
    }

    /// Nobody reads a closed room, and a tournament's room is as private as the tournament.
    async fn readable_until(&self, app: &App, visitor: &Arc<Identity>) -> WebResult<Option<Timestamp>> {
        let until = match self.tournament().filter(|_| self.mark_of(visitor).is_none()) {
            None => None,
            // It cannot finish before its games do, so watching one costs no read of it.
            Some(_) if self.status() == Status::Playing => Some(app.clock.now() + PUBLIC_AFTER_FINISH),
            Some(code) => match app.tournaments.registry.handle(code).get(visitor).await {
                Err(live::Error::NotFound) => return Err(live::Error::<Refusal>::NotFound.into()),
                tournament => tournament?.state.public_until(visitor, app.clock.now())?,
            },
        };
        if self.status() == Status::Closed {
            return Err(Problem::from(Refusal::RoomClosed)
                .of_closed_room(self.next_code(), ClosedRoom::new(self, visitor)));
        }
        Ok(until)
    }

    fn reply(snapshot: &Snapshot<Self>, visitor: &Identity) -> SeatedRoom {
        SeatedRoom::new(&snapshot.state, snapshot.presence, visitor)
    }
}

pub fn parse_size(width: i64) -> Result<Size, FieldError> {
    width.try_into().ok().and_then(Size::new).ok_or(FieldError::bad_value("Choose a size of 3, 4 or 5."))
}

/// Open a room. Its rule never changes.
#[utoipa::path(post, path = "/rooms", tag = "rooms", security(("session" = [])), request_body = RoomForm, responses(
    (status = 201, description = "The room", body = SeatedRoom),
    (status = 403, description = "`not_allowed`, for someone else's room in `follows`"),
    (status = 409, description = "`too_many_rooms`, or `not_finished` for the room in `follows`"),
))]
pub async fn create_room(
    app: App,
    member: Member,
    ValidJson(form): ValidJson<RoomForm>,
) -> WebResult<impl IntoResponse> {
    let mut errors = Errors::default();
    let size = errors.check("size", parse_size(form.size));
    let starter =
        form.starter.parse().or(Err(FieldError::bad_value("Choose who starts: host, guest or alternate.")));
    let starter = errors.check("starter", starter);
    if let Some(size) = size
        && form.win_length.is_some_and(|length| length != i64::from(size.win_length()))
    {
        let detail = format!("{size} is always played to {} in a row.", size.win_length());
        errors.add("win_length", FieldError::bad_value(detail));
    }
    let bad_clock = || FieldError::bad_value("Give move_seconds as a whole number from 3 to 3600, or null.");
    let allowance = form
        .move_seconds
        .and_then(|seconds| errors.check("move_seconds", Allowance::new(seconds).ok_or_else(bad_clock)));
    let bad_code = || FieldError::bad_value("Give follows as the code of a room.");
    let follows =
        form.follows.and_then(|code| errors.check("follows", Code::parse(&code).ok_or_else(bad_code)));
    let (size, starter) = errors.finish(size.zip(starter))?;
    member.visitor.set_guest_cookie();

    let created =
        app.rooms.create(&member.session.account.id, NewRoom { size, starter, allowance, follows }).await;
    // These two refusals show whether a code is in use, so they count as guesses at one.
    if let Err(CreateError::NothingToFollow | CreateError::Refused(Refusal::NotAllowed)) = created {
        app.limits.wrong_codes.take(member.visitor.address)?;
    }
    Ok((StatusCode::CREATED, Json(created?)))
}

/// The open rooms in which you hold a seat, as an account or as a guest.
#[utoipa::path(get, path = "/rooms", tag = "rooms", responses((status = 200, description = "The rooms", body = RoomList)))]
pub async fn list_rooms(app: App, visitor: Visitor) -> WebResult<Json<RoomList>> {
    let identity = visitor.identity(visitor.set_guest_cookie());
    Ok(Json(RoomList {
        rooms: app.rooms.open_rooms_of(&identity).await?,
        now: app.clock.now().rfc3339_millis(),
    }))
}

/// A room, and your place in it.
#[utoipa::path(get, path = "/rooms/{code}", tag = "rooms", params(("code" = String, Path)), responses(
    (status = 200, description = "The room", body = SeatedRoom),
))]
pub async fn room(room: Open<Room>) -> Json<SeatedRoom> {
    Json(room.reply())
}

/// Take the guest's seat, or return to your own.
///
/// A seat that is kept for you needs no name, and taking it closes the room that this one follows.
#[utoipa::path(post, path = "/rooms/{code}/join", tag = "rooms", params(("code" = String, Path)), request_body = JoinForm, responses(
    (status = 200, description = "The room", body = SeatedRoom),
    (status = 400, description = "`bad_token` or `cookies_blocked`"),
    (status = 403, description = "`removed`"),
    (status = 409, description = "`room_full`"),
    (status = 503, description = "`site_full`"),
))]
pub async fn join(
    app: App,
    mut room: Open<Room>,
    ValidJson(form): ValidJson<JoinForm>,
) -> WebResult<Json<SeatedRoom>> {
    form.check_cookie(&room.visitor)?;
    let action = match (form.seat_token(Refusal::BadSeatLink)?, form.name) {
        (Some(token), _) => Action::ClaimSeat(token),
        (None, Some(name)) => Action::Join(Some(field("name", Name::parse(&name))?)),
        (None, None) => Action::Join(room.visitor.account_name()),
    };
    if matches!(action, Action::Join(_)) && room.seat.is_none() && room.state().follows().is_none() {
        app.limits.check_room_for(1)?;
    }
    if let (Action::Join(_), Some(old), None) =
        (&action, room.state().follows(), room.state().mark_of(&room.identity))
    {
        app.rooms.accept(old, room.code, &room.identity).await??;
        room.refresh().await?;
    }
    let is_claim = matches!(action, Action::ClaimSeat(_));
    let seated = room.act(action).await?;
    if is_claim {
        app.rooms.hand_over_games(room.state(), &room.identity).await?;
    }
    Ok(Json(seated))
}

/// Move the seat that your guest cookie holds, and its games in this room, to your account.
#[utoipa::path(post, path = "/rooms/{code}/adopt", tag = "rooms", security(("session" = [])), params(("code" = String, Path)), responses(
    (status = 200, description = "The room. If the seat was the account's already, nothing has changed", body = SeatedRoom),
    (status = 403, description = "`not_allowed` or `removed`"),
))]
pub async fn adopt(app: App, mut room: Open<Room>) -> WebResult<Json<SeatedRoom>> {
    let account = &room.visitor.session.as_ref().ok_or_else(signed_out)?.account.id;
    let cookie = room.identity.cookie.as_ref().ok_or(Refusal::NotAllowed)?;
    app.cascade.adopt_room(account, cookie, room.code).await??;
    room.refresh().await.map(Json)
}

/// Send one command, as on the socket.
#[utoipa::path(post, path = "/rooms/{code}/commands", tag = "rooms", params(("code" = String, Path)), request_body = Command, responses(
    (status = 200, description = "The room after the command", body = SeatedRoom),
    (status = 403, description = "`not_allowed`"),
    (status = 409, description = "`stale`, `not_playing`, `not_finished`, `not_your_turn`, `square_taken`, `lines_remain` or `too_soon`"),
    (status = 422, description = "`bad_message` or `bad_square`"),
))]
pub async fn command(Cached(mut room): Cached<Room>, body: Bytes) -> WebResult<Json<SeatedRoom>> {
    room.act(Action::Command(Envelope::parse(&body).command?)).await.map(Json)
}

/// Get a link that moves the guest's seat to another browser, with its games in this room.
///
/// That guest must have no account, and only they or the host may ask. It works for 10 minutes, until it or another link to the seat is used.
#[utoipa::path(post, path = "/rooms/{code}/seat-link", tag = "rooms", params(("code" = String, Path)), responses(
    (status = 201, description = "The link", body = SeatLink),
    (status = 403, description = "`not_allowed`"),
))]
pub async fn seat_link(app: App, room: Open<Room>, request: HeaderMap) -> WebResult<impl IntoResponse> {
    SeatLink::create(&app, &request, room, Action::OfferSeat).await
}
