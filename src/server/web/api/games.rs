use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use serde::Deserialize;

use super::visitor::{Member, Visitor};
use crate::server::domain::PlayerKey;
use crate::server::rooms::{Cursor, GamePage, GameView, Totals};
use crate::server::web::plumbing::valid_json::{FieldError, field};
use crate::server::web::plumbing::{App, Problem, WebResult};

#[derive(Deserialize)]
pub struct Paging {
    #[serde(default)]
    before: String,
}

pub type PagingQuery = Result<Query<Paging>, QueryRejection>;

/// Your account's games, newest first.
#[utoipa::path(get, path = "/games", tag = "games", security(("session" = [])),
    params(("before" = Option<String>, Query, nullable = false, description = "The `next` of the page before")),
    responses((status = 200, description = "A page of games", body = GamePage), (status = 422, description = "`invalid`")),
)]
pub async fn list_games(app: App, member: Member, paging: PagingQuery) -> WebResult<Json<GamePage>> {
    page_of(&app, PlayerKey::Account(&member.session.account.id), paging).await
}

/// The games that this browser has played as a guest, newest first.
#[utoipa::path(get, path = "/guest/games", tag = "games",
    params(("before" = Option<String>, Query, nullable = false, description = "The `next` of the page before")),
    responses((status = 200, description = "A page of games", body = GamePage), (status = 422, description = "`invalid`")),
)]
pub async fn list_guest_games(app: App, visitor: Visitor, paging: PagingQuery) -> WebResult<Json<GamePage>> {
    page_of(&app, PlayerKey::Cookie(&visitor.set_guest_cookie()), paging).await
}

async fn page_of(app: &App, player: PlayerKey<'_>, paging: PagingQuery) -> WebResult<Json<GamePage>> {
    Ok(Json(app.history.page(player, cursor_in(paging)?).await?))
}

pub fn cursor_in(paging: PagingQuery) -> WebResult<Option<Cursor>> {
    let before = paging.ok().and_then(|paging| match paging.before.as_str() {
        "" => Some(None),
        cursor => Cursor::parse(cursor).map(Some),
    });
    let advice = "Give the `next` of an earlier page, or leave it out.";
    field("before", before.ok_or_else(|| FieldError::bad_value(advice)))
}

/// How many of your account's games you have won, drawn and lost.
#[utoipa::path(get, path = "/me/totals", tag = "games", security(("session" = [])), responses(
    (status = 200, description = "The totals", body = Totals),
))]
pub async fn totals(app: App, member: Member) -> WebResult<Json<Totals>> {
    Ok(Json(app.history.totals(PlayerKey::Account(&member.session.account.id)).await?))
}

/// How many of its games as a guest this browser has won, drawn and lost.
#[utoipa::path(get, path = "/guest/totals", tag = "games", responses((status = 200, description = "The totals", body = Totals)))]
pub async fn guest_totals(app: App, visitor: Visitor) -> WebResult<Json<Totals>> {
    Ok(Json(app.history.totals(PlayerKey::Cookie(&visitor.set_guest_cookie())).await?))
}

/// A finished game. Anyone with its id may read it.
#[utoipa::path(get, path = "/games/{id}", tag = "games", params(("id" = String, Path)), responses(
    (status = 200, description = "The game", body = GameView),
    (status = 404, description = "`game_not_found`"),
))]
pub async fn game(app: App, id: Result<Path<String>, PathRejection>) -> WebResult<Json<GameView>> {
    let game = app.history.game(id.as_ref().map_or("", |id| id)).await?;
    let detail = "No game is kept at this address. The link may be incomplete, or the game deleted.";
    game.map(Json).ok_or_else(|| Problem::new(StatusCode::NOT_FOUND, "game_not_found", detail))
}
