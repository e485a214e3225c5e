//! A request for a WebSocket.

use std::sync::Once;

use axum::extract::FromRequestParts;
use axum::extract::ws::WebSocketUpgrade;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;

use super::open::{Open, Resource};
use crate::server::web::plumbing::listener::Client;
use crate::server::web::plumbing::socket;
use crate::server::web::plumbing::{App, Problem, WebResult};

pub struct Upgrade {
    client: Client,
    upgrade: WebSocketUpgrade,
}

impl Upgrade {
    /// Opens the socket, within the limits, for as long as the visitor's session lasts.
    /// It is closed when they may have been shut out, so that they are checked again as they reconnect.
    pub async fn accept<M: Resource>(self, app: App, open: Open<M>) -> WebResult<Response> {
        let session = app.revocations.watch(open.visitor.session_token()).await?;
        let ended = session.revoked.clone();
        let follower = app.limits.follow(self.client.address, open.seat, &ended)?;
        let subscription = open.subscribe().await?;
        let guards = (self.client.slot, session);
        Ok(socket::open(app, self.upgrade, subscription, follower, ended, open.readable_until, guards))
    }
}

impl FromRequestParts<App> for Upgrade {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let upgrade = WebSocketUpgrade::from_request_parts(parts, app).await.map_err(|_| {
            // Behind a school's filter, every page asks once and then polls.
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                tracing::warn!(
                    "a socket was asked for without an upgrade, so pages will poll. For sockets, a proxy must pass on \
                     Upgrade and Connection"
                )
            });
            let detail = "This address takes only WebSockets. A proxy must pass on the Upgrade and Connection headers.";
            Problem::new(StatusCode::UPGRADE_REQUIRED, "upgrade_required", detail)
        })?;
        Ok(Self { client: parts.extensions.get().cloned().expect("the listener sets it"), upgrade })
    }
}
