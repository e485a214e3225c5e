//! The series that a tournament is in.

use axum::Json;
use axum::http::StatusCode;

use super::open::Unchecked;
use crate::server::tournaments::{SeriesView, Tournament};
use crate::server::web::plumbing::{App, WebResult};

/// Every tournament of your tournament's series, and who is who in them. One that follows no other is a series of one.
#[utoipa::path(get, path = "/tournaments/{code}/series", tag = "tournaments", params(("code" = String, Path)), responses(
    (status = 200, description = "The series", body = SeriesView),
    (status = 403, description = "`not_allowed`"),
))]
pub async fn series(app: App, Unchecked(tournament): Unchecked<Tournament>) -> WebResult<Json<SeriesView>> {
    tournament.check_organiser()?;
    Ok(Json(app.tournaments.series_of(tournament.state(), &tournament.identity).await?))
}

/// Delete every tournament of your tournament's series.
#[utoipa::path(delete, path = "/tournaments/{code}/series", tag = "tournaments", params(("code" = String, Path)), responses(
    (status = 204, description = "Deleted"),
    (status = 403, description = "`not_allowed`"),
))]
pub async fn delete_series(app: App, Unchecked(tournament): Unchecked<Tournament>) -> WebResult<StatusCode> {
    tournament.check_organiser()?;
    app.tournaments.delete_series_of(tournament.state()).await?;
    Ok(StatusCode::NO_CONTENT)
}
