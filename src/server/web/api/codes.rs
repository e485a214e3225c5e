//! The code in a request's path, behind the limit on guessing codes.

use std::net::IpAddr;

use axum::Json;
use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use futures_util::future::OptionFuture;
use serde::Serialize;
use utoipa::ToSchema;

use super::visitor::Visitor;
use crate::server::input::Code;
use crate::server::tournaments::CodeKind;
use crate::server::web::plumbing::{App, Problem, WebResult};

/// `None` if what is there cannot be a code.
pub struct PathCode(pub Option<Code>);

impl FromRequestParts<App> for PathCode {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let path = Path::<String>::from_request_parts(parts, app).await;
        Ok(Self(path.ok().and_then(|code| Code::parse(&code))))
    }
}

#[derive(Serialize, ToSchema)]
pub struct CodeView {
    kind: CodeKind,
}

/// Whether a code is a room's or a tournament's. None is ever both.
#[utoipa::path(get, path = "/codes/{code}", tag = "tournaments", params(("code" = String, Path)), responses(
    (status = 200, description = "What has the code", body = CodeView),
    (status = 404, description = "`room_not_found`"),
))]
pub async fn code(app: App, visitor: Visitor, PathCode(code): PathCode) -> WebResult<Json<CodeView>> {
    let detail = "No room or tournament has that code. Check it with whoever invited you.";
    let wrong =
        || wrong_code(&app, visitor.address, Problem::new(StatusCode::NOT_FOUND, "room_not_found", detail));
    let code = code.ok_or_else(wrong)?;
    let kind = app.tournaments.kind_of(code).await?.ok_or_else(wrong)?;
    admit_stranger(&app, visitor.address, matches!(kind, CodeKind::Tournament).then_some(code)).await?;
    Ok(Json(CodeView { kind }))
}

/// Counts a guess, and gives its answer.
pub fn wrong_code(app: &App, address: IpAddr, not_found: Problem) -> Problem {
    app.limits.wrong_codes.take(address).err().unwrap_or(not_found)
}

/// Counts the request of a stranger who has a right code, which may be that of `tournament` or of one of its games.
///
/// Past the limit a right guess must look like a wrong one, except at an address that is taking part already. The limit
/// is asked after the look-up, so that guesses sent together gain nothing.
pub async fn admit_stranger(app: &App, address: IpAddr, tournament: Option<Code>) -> WebResult<()> {
    if let Err(limited) = app.limits.wrong_codes.check(address) {
        let is_attended =
            OptionFuture::from(tournament.map(|code| app.tournaments.is_attended_from(code, address)));
        if is_attended.await != Some(true) {
            return Err(limited);
        }
    }
    app.limits.requests.take(address)
}
