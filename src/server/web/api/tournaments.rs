use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::games::{PagingQuery, cursor_in};
use super::open::{Cached, Open, Resource, Unchecked};
use super::seats::{JoinForm, SeatLink};
use super::visitor::Visitor;
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::input::{Code, Name};
use crate::server::live::{Handle, Snapshot};
use crate::server::rooms::GamePage;
use crate::server::token::new_id;
use crate::server::tournaments::{
    Action, Command, NameChoices, Refusal, Rows, Tournament, YourTournament, to_csv,
};
use crate::server::web::plumbing::envelope::Envelope;
use crate::server::web::plumbing::limits::Role;
use crate::server::web::plumbing::valid_json::{ValidJson, field};
use crate::server::web::plumbing::{App, WebResult};

#[derive(Serialize, ToSchema)]
pub struct TournamentList {
    tournaments: Vec<YourTournament>,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct PlayerForm {
    /// The player's id.
    #[schema(required)]
    player: String,
}

#[derive(Deserialize)]
pub struct GamesFilter {
    player: Option<String>,
}

impl Resource for Tournament {
    type Reply = YourTournament;

    const PAGE: &str = "/t";

    fn handle(app: &App, code: Code) -> Handle<Self> {
        app.tournaments.registry.handle(code)
    }

    fn role_of(&self, visitor: &Identity) -> Option<Role> {
        if self.is_organiser(visitor) {
            Some(Role::Organiser)
        } else {
            self.seat_of(visitor).map(Role::Player)
        }
    }

    fn tournament_code(&self, own_code: Code) -> Option<Code> {
        Some(own_code)
    }

    async fn readable_until(&self, app: &App, visitor: &Arc<Identity>) -> WebResult<Option<Timestamp>> {
        Ok(self.public_until(visitor, app.clock.now())?)
    }

    fn reply(snapshot: &Snapshot<Self>, visitor: &Identity) -> YourTournament {
        YourTournament::new(&snapshot.state, &snapshot.view, visitor, Rows::All)
    }

    fn update(Snapshot { state, view, .. }: &Snapshot<Self>, visitor: &Identity) -> YourTournament {
        YourTournament::update(state, view, visitor, state.seat_of(visitor))
    }
}

impl Open<Tournament> {
    pub fn check_organiser(&self) -> Result<(), Refusal> {
        if self.state().is_organiser(&self.identity) { Ok(()) } else { Err(Refusal::NotAllowed) }
    }
}

/// Up to 50 tournaments that you run or play in: the unfinished first, then the newest.
///
/// Each has only its first ten rows and your own.
#[utoipa::path(get, path = "/tournaments", tag = "tournaments", responses(
    (status = 200, description = "The tournaments", body = TournamentList),
))]
pub async fn list_tournaments(app: App, visitor: Visitor) -> WebResult<Json<TournamentList>> {
    let identity = visitor.identity(visitor.set_guest_cookie());
    Ok(Json(TournamentList { tournaments: app.tournaments.latest_of(&identity).await? }))
}

/// A tournament with its whole standings, and your place in it.
#[utoipa::path(get, path = "/tournaments/{code}", tag = "tournaments", params(("code" = String, Path)), responses(
    (status = 200, description = "The tournament", body = YourTournament),
))]
pub async fn tournament(app: App, tournament: Open<Tournament>) -> WebResult<Json<YourTournament>> {
    let (state, visitor) = (tournament.state(), &tournament.identity);
    let known_as = match state.seat_of(visitor) {
        Some(_) => None,
        None => app.tournaments.earlier_name(state, visitor).await?,
    };
    Ok(Json(tournament.reply().known_as(known_as)))
}

/// Delete your tournament, with its rooms, its names, and the games that no account played in.
#[utoipa::path(delete, path = "/tournaments/{code}", tag = "tournaments", params(("code" = String, Path)), responses(
    (status = 204, description = "Deleted"),
    (status = 403, description = "`not_allowed`"),
))]
pub async fn delete_tournament(app: App, tournament: Open<Tournament>) -> WebResult<StatusCode> {
    tournament.check_organiser()?;
    app.tournaments.delete(tournament.code).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Join, or return to your place. Before the start, joining again with another name changes yours.
///
/// With no name, you get the one that you last had in the series, or else your account's. A rude one is replaced with an
/// animal's. If the tournament's names are generated, a name that you send is ignored, unless it is one of the series'.
#[utoipa::path(post, path = "/tournaments/{code}/join", tag = "tournaments", params(("code" = String, Path)), request_body = JoinForm, responses(
    (status = 200, description = "The tournament", body = YourTournament),
    (status = 400, description = "`bad_token` or `cookies_blocked`"),
    (status = 403, description = "`removed`"),
    (status = 409, description = "`name_taken`, `tournament_full`, `tournament_locked` or `tournament_over`"),
    (status = 503, description = "`site_full`"),
))]
pub async fn join_tournament(
    app: App,
    Unchecked(mut tournament): Unchecked<Tournament>,
    ValidJson(form): ValidJson<JoinForm>,
) -> WebResult<Json<YourTournament>> {
    form.check_cookie(&tournament.visitor)?;
    if let Some(token) = form.seat_token(Refusal::BadSeatLink)? {
        return tournament.act(Action::ClaimSeat(token)).await.map(Json);
    }
    tournament.state().public_until(&tournament.identity, app.clock.now())?;
    let typed = form.name.map(|name| Name::parse(&name));
    let typed = if tournament.state().generates_names() {
        typed.and_then(Result::ok)
    } else {
        field("name", typed.transpose())?
    };
    if tournament.state().check_open_to(&tournament.identity).is_ok()
        && tournament.state().seat_of(&tournament.identity).is_none()
        && let Err(full) = app.limits.check_room_for(tournament.snapshot.view.connections_needed())
    {
        return tournament.act(Action::TurnAway).await.and(Err(full));
    }
    let from_series = app.tournaments.name_choices(tournament.state(), &tournament.identity).await?;
    let names = NameChoices { typed, account: tournament.visitor.account_name(), ..from_series };
    tournament.act(Action::Join { id: new_id(), names }).await.map(Json)
}

/// Send one command, as on the socket.
#[utoipa::path(post, path = "/tournaments/{code}/commands", tag = "tournaments", params(("code" = String, Path)), request_body = Command, responses(
    (status = 200, description = "The tournament after the command", body = YourTournament),
    (status = 403, description = "`not_allowed`"),
    (status = 404, description = "`player_not_found`"),
    (status = 409, description = "`too_few_players`, `not_started`, `already_started`, `tournament_over`, `tournament_full` or `name_taken`"),
    (status = 422, description = "`bad_message`"),
))]
pub async fn tournament_command(
    Cached(mut tournament): Cached<Tournament>,
    body: Bytes,
) -> WebResult<Json<YourTournament>> {
    tournament.act(Action::Command(Envelope::parse(&body).command?)).await.map(Json)
}

/// Get a link that moves a guest's place to another browser, with their points and any game in play.
///
/// Only the organiser may ask. It works for 10 minutes, until it or another link to the place is used.
#[utoipa::path(post, path = "/tournaments/{code}/seat-link", tag = "tournaments", params(("code" = String, Path)), request_body = PlayerForm, responses(
    (status = 201, description = "The link", body = SeatLink),
    (status = 403, description = "`not_allowed`, also for a player with an account"),
    (status = 404, description = "`player_not_found`"),
))]
pub async fn tournament_seat_link(
    app: App,
    tournament: Open<Tournament>,
    request: HeaderMap,
    ValidJson(PlayerForm { player }): ValidJson<PlayerForm>,
) -> WebResult<impl IntoResponse> {
    SeatLink::create(&app, &request, tournament, |token| Action::OfferSeat { player, token }).await
}

/// A tournament's finished games, newest first.
#[utoipa::path(get, path = "/tournaments/{code}/games", tag = "tournaments",
    params(
        ("code" = String, Path),
        ("before" = Option<String>, Query, nullable = false, description = "The `next` of the page before"),
        ("player" = Option<String>, Query, nullable = false, description = "Only the games of the player with this id"),
    ),
    responses(
        (status = 200, description = "A page of games", body = GamePage),
        (status = 404, description = "`player_not_found`"),
        (status = 422, description = "`invalid`"),
    ),
)]
pub async fn tournament_games(
    app: App,
    tournament: Open<Tournament>,
    paging: PagingQuery,
    filter: Result<Query<GamesFilter>, QueryRejection>,
) -> WebResult<Json<GamePage>> {
    let Query(GamesFilter { player }) = filter.or(Err(Refusal::PlayerNotFound))?;
    if player.as_ref().is_some_and(|id| !tournament.state().has_player(id)) {
        return Err(Refusal::PlayerNotFound.into());
    }
    Ok(Json(app.history.page_in(tournament.code, player.as_deref(), cursor_in(paging)?).await?))
}

/// The standings, for a spreadsheet.
///
/// A player with no games has no rank. A name that a spreadsheet would take for a formula, a number or a date has an apostrophe before it.
#[utoipa::path(get, path = "/tournaments/{code}/standings.csv", tag = "tournaments", params(("code" = String, Path)), responses(
    (status = 200, description = "UTF-8, with a byte-order mark", body = String, content_type = "text/csv"),
    (status = 403, description = "`not_allowed`"),
))]
pub async fn standings_csv(tournament: Open<Tournament>) -> WebResult<impl IntoResponse> {
    tournament.check_organiser()?;
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"standings-{}.csv\"", tournament.code)),
    ];
    Ok((headers, to_csv(&tournament.snapshot.view)))
}
