//! What a browser's guest cookie holds.

use axum::Json;
use axum::http::StatusCode;

use super::visitor::{Member, Visitor};
use crate::server::cascade::Movable;
use crate::server::web::plumbing::{App, WebResult};

/// Clear the guest cookie, so that this browser no longer has its seats and games.
#[utoipa::path(delete, path = "/guest", tag = "accounts", responses((status = 204, description = "Forgotten")))]
pub async fn forget_guest(visitor: Visitor) -> StatusCode {
    visitor.forget_guest_cookie();
    StatusCode::NO_CONTENT
}

/// How much `POST` would move.
#[utoipa::path(get, path = "/guest/adopt", tag = "accounts", security(("session" = [])), responses(
    (status = 200, description = "The counts", body = Movable),
))]
pub async fn movable(app: App, Member { session, visitor }: Member) -> WebResult<Json<Movable>> {
    Ok(Json(app.cascade.movable(&session.account.id, &visitor.set_guest_cookie()).await?))
}

/// Move the guest cookie's seats, places in tournaments and games to your account.
///
/// A room or a game in which the account is the opponent stays as it is. So does a place in a tournament where the account
/// has one. It is safe to repeat, and the server finishes it after a crash.
#[utoipa::path(post, path = "/guest/adopt", tag = "accounts", security(("session" = [])), responses(
    (status = 200, description = "How much there was to move", body = Movable),
))]
pub async fn adopt_all(app: App, Member { session, visitor }: Member) -> WebResult<Json<Movable>> {
    Ok(Json(app.cascade.adopt_all(&session.account.id, &visitor.set_guest_cookie()).await?))
}
