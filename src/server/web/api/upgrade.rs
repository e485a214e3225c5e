//! A request for a WebSocket.

use axum::extract::FromRequestParts;
use axum::extract::ws::WebSocketUpgrade;
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::Response;

use super::visitor::Visitor;
use crate::server::clock::Timestamp;
use crate::server::live::Subscription;
use crate::server::web::plumbing::listener::Client;
use crate::server::web::plumbing::socket::{self, Protocol};
use crate::server::web::plumbing::{App, Problem, WebResult};

pub struct Upgrade {
    client: Client,
    upgrade: WebSocketUpgrade,
}

impl Upgrade {
    /// Opens the socket, within the address's limit, for as long as the visitor's sign-in lasts.
    /// At `expires_at` it is closed, so that the visitor is checked again as they reconnect.
    pub async fn accept<P: Protocol>(
        self,
        app: App,
        visitor: &Visitor,
        expires_at: Option<Timestamp>,
        subscription: impl Future<Output = WebResult<Subscription<P>>>,
    ) -> WebResult<Response> {
        let slot = app.limits.sockets.take(Some(self.client.address))?;
        let sign_in = app.revocations.watch(visitor.sign_in.as_ref().map(|sign_in| &sign_in.token)).await?;
        let subscription = subscription.await?;
        Ok(socket::open(
            app,
            self.upgrade,
            subscription,
            sign_in.revoked.clone(),
            expires_at,
            (self.client.slot, slot, sign_in),
        ))
    }
}

impl FromRequestParts<App> for Upgrade {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let upgrade = WebSocketUpgrade::from_request_parts(parts, app).await.map_err(|_| {
            tracing::warn!("a socket was asked for without an upgrade; a proxy must pass on Upgrade and Connection");
            let detail = "This address takes only WebSockets. A proxy must pass on the Upgrade and Connection headers.";
            Problem::new(StatusCode::UPGRADE_REQUIRED, "upgrade_required", detail)
        })?;
        Ok(Self { client: parts.extensions.get().cloned().expect("the listener sets it"), upgrade })
    }
}
