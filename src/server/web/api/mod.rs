//! The JSON API.

mod accounts;
mod codes;
mod email;
mod errors;
mod export;
mod games;
mod guest;
mod language;
mod me;
mod new_tournament;
mod open;
mod openapi;
mod poll;
mod pollers;
mod room_updates;
mod rooms;
mod seats;
mod series;
mod site;
mod tournament_updates;
mod tournaments;
mod upgrade;
mod visitor;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Extension, Request};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::middleware::map_request_with_state;
use axum::routing::get;
use tower::ServiceBuilder;
use tower_http::compression::CompressionLayer;
use utoipa::OpenApi;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use pollers::Pollers;

use super::plumbing::listener::Client;
use super::plumbing::{App, Problem, WebResult};
use crate::server::rooms::Room;
use crate::server::tournaments::Tournament;

pub const PREFIX: &str = "/api/v1";

pub fn router(app: &App) -> Router<App> {
    let limit = map_request_with_state(app.clone(), limit_requests);
    let (router, description) = OpenApiRouter::with_openapi(openapi::Skeleton::openapi())
        .routes(routes!(site::site))
        .routes(routes!(language::languages, language::choose_language))
        .routes(routes!(accounts::sign_up))
        .routes(routes!(accounts::confirm))
        .routes(routes!(accounts::resend))
        .routes(routes!(accounts::forgot))
        .routes(routes!(accounts::reset))
        .routes(routes!(accounts::link))
        .routes(routes!(accounts::session, accounts::sign_in, accounts::sign_out))
        .routes(routes!(me::account, me::change_account, me::delete_account))
        .routes(routes!(email::ask_for_change))
        .routes(routes!(email::confirm_change))
        .routes(routes!(export::export))
        .routes(routes!(rooms::create_room, rooms::list_rooms))
        .routes(routes!(new_tournament::create_tournament, tournaments::list_tournaments))
        .routes(routes!(games::list_games))
        .routes(routes!(games::totals))
        .routes(routes!(games::list_guest_games))
        .routes(routes!(games::guest_totals))
        .routes(routes!(guest::forget_guest))
        .routes(routes!(guest::movable, guest::adopt_all))
        .routes(routes!(games::game))
        .layer(limit.clone())
        .merge(routes_with_a_code())
        .split_for_parts();
    let description = Bytes::from(openapi::finish(&description, &app.config));
    let headers = [(CONTENT_TYPE, "application/json"), (CACHE_CONTROL, "no-cache")];
    router
        .route(
            "/openapi.json",
            get((headers, description))
                .layer(ServiceBuilder::new().layer(limit).layer(CompressionLayer::new())),
        )
        .fallback(async || Problem::not_found())
        .method_not_allowed_fallback(async || Problem::method_not_allowed())
}

/// These count a request once they know whether it is a seated player's, in [`open::Open::find`].
fn routes_with_a_code() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(codes::code))
        .routes(routes!(rooms::room))
        .routes(routes!(rooms::join))
        .routes(routes!(rooms::adopt))
        .routes(routes!(rooms::command))
        .routes(routes!(rooms::seat_link))
        .routes(routes!(room_updates::open_socket))
        .routes(routes!(room_updates::room_updates))
        .routes(routes!(tournaments::tournament, tournaments::delete_tournament))
        .routes(routes!(tournaments::join_tournament))
        .routes(routes!(tournaments::tournament_command))
        .routes(routes!(tournaments::tournament_seat_link))
        .routes(routes!(tournaments::tournament_games))
        .routes(routes!(tournaments::standings_csv))
        .routes(routes!(series::series, series::delete_series))
        .routes(routes!(tournament_updates::open_tournament_socket))
        .routes(routes!(tournament_updates::tournament_updates))
        .layer(Extension(Pollers::<Room>::new()))
        .layer(Extension(Pollers::<Tournament>::new()))
}

async fn limit_requests(app: App, client: Extension<Client>, request: Request) -> WebResult<Request> {
    app.limits.requests.take(client.address).map(|()| request)
}
