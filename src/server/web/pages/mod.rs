//! The HTML pages, and what they load.

mod assets;
mod build;
mod installed;
mod page;
mod prefix;

use std::collections::HashMap;

use axum::Router;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, VARY};
use axum::http::{HeaderMap, HeaderName, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use tower_http::compression::CompressionLayer;

pub use build::Build;
pub use prefix::strip_prefix;

use super::plumbing::language::Preferred;
use super::plumbing::origin::is_own_origin;
use super::plumbing::qr::qr_svg;
use super::plumbing::{App, Problem};
use crate::server::input::Code;

/// The headers of whatever is served in the visitor's language.
const TRANSLATED: [(HeaderName, &str); 2] = [(CACHE_CONTROL, "no-cache"), (VARY, "accept-language, cookie")];

/// Each route, and the name of its template in `static/pages/` and of its script in `static/js/pages/`.
const PAGES: &[(&str, &str)] = &[
    ("/", "home"),
    ("/signup", "signup"),
    ("/signin", "signin"),
    ("/confirm", "confirm"),
    ("/reset", "reset"),
    ("/email", "email"),
    ("/account", "account"),
    ("/history", "history"),
    ("/create", "create"),
    ("/r/{code}", "room"),
    // A phone's keyboard can put a typed link in capitals.
    ("/R/{code}", "room"),
    ("/T/{code}", "tournament"),
    ("/organise", "organise"),
    ("/t/{code}", "tournament"),
    ("/t/{code}/screen", "screen"),
    ("/t/{code}/report", "report"),
    ("/games/{id}", "replay"),
    ("/alden", "alden"),
    ("/play", "play"),
    ("/learn", "learn"),
    ("/puzzles", "puzzles"),
    ("/analysis", "analysis"),
    ("/review", "review"),
    ("/progress", "progress"),
    ("/practice", "practice"),
    ("/about", "about"),
    ("/offline", "offline"),
];

pub fn router() -> Router<App> {
    let mut router = Router::new();
    for &(route, name) in PAGES {
        let page = async move |app: App, Preferred(language)| {
            (TRANSLATED, page::render(name, language, &app.config))
        };
        router = router.route(route, get(page));
    }
    router
        .route("/assets/{build}/{*path}", get(assets::asset))
        .route("/r/{code}/qr.svg", get(|app, code, query, request| qr_code("r", app, code, query, request)))
        .route("/t/{code}/qr.svg", get(|app, code, query, request| qr_code("t", app, code, query, request)))
        .route("/manifest.webmanifest", get(installed::manifest))
        .route("/service-worker.js", get(installed::service_worker))
        .route("/favicon.ico", get(favicon))
        .fallback(missing)
        .layer(CompressionLayer::new())
}

async fn favicon(app: App) -> Redirect {
    Redirect::temporary(&format!(
        "{}/assets/{}/icon-192.png",
        app.config.site_url().prefix(),
        Build::current().id
    ))
}

async fn missing(app: App, uri: Uri, Preferred(language): Preferred) -> Response {
    match page_meant_by(uri.path()) {
        Some(route) => {
            Redirect::temporary(&format!("{}{route}", app.config.site_url().prefix())).into_response()
        }
        None => (StatusCode::NOT_FOUND, TRANSLATED, page::render("missing", language, &app.config))
            .into_response(),
    }
}

/// The page whose link this is, with a sentence's punctuation or a tracker's tail on its end.
fn page_meant_by(path: &str) -> Option<&'static str> {
    let path = path.split('&').next()?.trim_end_matches(['.', ',', ';', ':', '!', ')']);
    PAGES.iter().map(|&(route, _)| route).find(|&route| route == path)
}

/// The invitation as a QR code. With no public URL set, `origin` gives the address in the host's browser.
async fn qr_code(
    folder: &str,
    app: App,
    code: Result<Path<String>, PathRejection>,
    query: Result<Query<HashMap<String, String>>, QueryRejection>,
    request: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    let code = code.ok().and_then(|code| Code::parse(&code)).ok_or_else(Problem::not_found)?;
    let origin = query.ok().and_then(|Query(mut query)| query.remove("origin"));
    let origin = origin.filter(|origin| is_own_origin(origin, &request, &app.config));
    let site = app.config.invitation_url(origin.as_deref());
    let image = qr_svg(&format!("{site}/{folder}/{code}")).ok_or_else(Problem::not_found)?;
    Ok(([(CONTENT_TYPE, "image/svg+xml; charset=utf-8")], image))
}
