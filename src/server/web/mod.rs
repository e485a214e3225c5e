//! HTTP and WebSockets. `api`, `pages` and `operations` are this site's routes, and stand on `plumbing`.

mod api;
mod operations;
mod pages;
mod plumbing;

use std::sync::Arc;

use axum::Router;
pub use plumbing::listener::bind;
#[cfg(any(test, fuzzing))]
pub use plumbing::{address::client_of, envelope::Envelope};
use tokio::net::TcpListener;
use tower::ServiceExt;
use tower_http::normalize_path::NormalizePath;
use tracing::Level;

use super::Services;
use plumbing::{App, Problem, layers, listener};

/// Serves on the listeners until the server stops.
pub(super) fn start(services: &Arc<Services>, listener: TcpListener, metrics_listener: Option<TcpListener>) {
    let app = App::new(services.clone());
    let pages = Router::new()
        .merge(operations::health())
        .merge(pages::router())
        .method_not_allowed_fallback(async || Problem::method_not_allowed());
    let prefix = app.config.site_url().prefix().to_owned();
    let site = layers::apply(pages, &app, Level::DEBUG)
        .nest(api::PREFIX, layers::apply(api::router(&app), &app, Level::INFO))
        .with_state(app.clone());
    let site = NormalizePath::trim_trailing_slash(site)
        .map_request(move |request| pages::strip_prefix(request, &prefix));

    if let Some(listener) = metrics_listener {
        let metrics = operations::metrics().with_state(app.clone());
        services.tasks.spawn(listener::serve(listener, metrics, app.clone()));
    }
    services.tasks.spawn(listener::serve(listener, site, app));
}
