//! HTTP and WebSockets.

mod address;
mod api;
mod assets;
mod cookies;
mod form;
mod guard;
mod limits;
mod listener;
mod operations;
mod pages;
mod prefix;
mod problem;
mod socket;
mod target;
mod visitor;
mod websocket;

use std::ops::Deref;
use std::sync::Arc;

#[cfg(any(test, fuzzing))]
pub use address::client_of;
use axum::{Router, middleware};
pub use listener::bind;
use tokio::net::TcpListener;
use tower_http::catch_panic::CatchPanicLayer;

use super::Services;
use limits::Limits;
use problem::Problem;

/// The state of every handler.
#[derive(Clone)]
struct App {
    services: Arc<Services>,
    limits: Arc<Limits>,
}

impl Deref for App {
    type Target = Services;

    fn deref(&self) -> &Services {
        &self.services
    }
}

/// Serves on the listeners until the server stops.
pub(super) fn start(services: &Arc<Services>, listener: TcpListener, metrics_listener: Option<TcpListener>) {
    let app =
        App { services: services.clone(), limits: Arc::new(Limits::new(&services.config, &services.clock)) };
    let site = Router::new()
        .nest(api::PREFIX, api::router(&app))
        .merge(operations::health())
        .merge(assets::router())
        .merge(pages::router(&app.config))
        .method_not_allowed_fallback(async || Problem::method_not_allowed())
        .layer(CatchPanicLayer::custom(|_| axum::response::IntoResponse::into_response(Problem::internal())))
        .layer(middleware::from_fn_with_state(app.clone(), guard::guard))
        .with_state(app.clone());

    if let Some(listener) = metrics_listener {
        services.tasks.spawn(listener::serve(
            listener,
            operations::metrics().with_state(app.clone()),
            app.clone(),
        ));
    }
    services.tasks.spawn(listener::serve(listener, site, app));
}
