//! Long polling: the states that a socket would be sent, one to each request.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{FromRequestParts, Query};
use axum::http::StatusCode;
use axum::http::request::Parts;
use futures_util::future::OptionFuture;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep_until};
use utoipa::ToSchema;

use super::open::{Open, Resource};
use super::pollers::{Poller, Pollers, Sent};
use crate::server::live::{Snapshot, Subscription};
use crate::server::metrics::Counted;
use crate::server::token::Hash;
use crate::server::web::plumbing::listener::Client;
use crate::server::web::plumbing::valid_json::FieldError;
use crate::server::web::plumbing::{App, Problem, WebResult};

/// Inside the half minute after which some proxies give up on a request.
const MAX_WAIT: Duration = Duration::from_secs(20);

#[derive(Serialize, ToSchema)]
pub struct Update<T> {
    #[serde(flatten)]
    state: T,
    /// Send it as `after` to wait for something different. It is good on any server.
    tag: String,
    /// The server's time.
    #[schema(format = DateTime)]
    now: String,
}

#[derive(Deserialize)]
struct Params {
    #[serde(default)]
    after: String,
}

/// A request for updates.
pub struct Poll<M: Resource> {
    app: App,
    client: Client,
    pollers: Pollers<M>,
    open: Open<M>,
    /// The tag of what the visitor has already.
    after: Option<String>,
}

impl<M: Resource> FromRequestParts<App> for Poll<M> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let params = Query::<Params>::from_request_parts(parts, app).await;
        let after = params.map(|Query(params)| Some(params.after).filter(|tag| !tag.is_empty()));
        let version = after.iter().flatten().find_map(|tag| tag.split_once('-')?.0.parse().ok());
        Ok(Self {
            app: app.clone(),
            open: Open::find(parts, app, version).await?.checked().await?,
            client: parts.extensions.get().cloned().expect("the listener sets it"),
            pollers: parts.extensions.get().cloned().expect("the router sets it"),
            after: after
                .map_err(|_| Problem::invalid_field("after", FieldError::bad_value("Give after once.")))?,
        })
    }
}

impl<M: Resource> Poll<M> {
    pub async fn answer(self) -> WebResult<Json<Update<M::Reply>>> {
        let visit = match self.pollers.visit(&self.app, &self.open).await {
            Ok(visit) => visit,
            // A spectator for whom there is no place can still look, so a projector always has something to show.
            Err(_) if self.after.is_none() && self.open.seat.is_none() => {
                return Ok(Json(self.update(&self.open.snapshot)));
            }
            Err(problem) => return Err(problem),
        };
        let snapshot = self.next_state(&visit.poller).await?;
        let update = self.update(&snapshot);
        let sent = Sent { tag: update.tag.clone(), snapshot, at: Instant::now() };
        *visit.poller.sent.lock().expect("never poisoned") = Some(sent);
        Ok(Json(update))
    }

    /// The tag starts with the version, which tells a server whether its copy is behind the visitor's.
    fn update(&self, snapshot: &Snapshot<M>) -> Update<M::Reply> {
        let state = M::update(snapshot, &self.open.identity);
        let hash = Hash::of(&serde_json::to_string(&state).expect("plain values serialise"));
        let tag = format!("{}-{}", snapshot.state.version(), &hash.as_str()[..16]);
        Update { state, tag, now: self.app.clock.now().rfc3339_millis() }
    }

    fn is_news(&self, snapshot: &Snapshot<M>) -> bool {
        self.after.as_ref().is_none_or(|tag| *tag != self.update(snapshot).tag)
    }

    /// The first state that is news, or the same one if the wait has to end.
    async fn next_state(&self, poller: &Poller<M>) -> WebResult<Arc<Snapshot<M>>> {
        let latest = poller.subscription.updates.borrow().clone();
        let sent = poller.sent.lock().expect("never poisoned").clone();
        let (known, sent_at) = match sent.filter(|sent| Some(&sent.tag) == self.after.as_ref()) {
            Some(sent) => (sent.snapshot, sent.at),
            None if self.is_news(&latest) => return Ok(latest),
            None => (latest, Instant::now()),
        };
        let ended = poller.session.revoked.child_token();
        let follower = self.app.limits.follow(self.client.address, self.open.seat, &ended)?;
        let _counted = Counted::new(&self.app.metrics.waiting_polls);
        self.client.keep_connection();
        self.open.visitor.renew_no_cookies();
        let shut_out =
            OptionFuture::from(self.open.readable_until.map(|time| self.app.clock.sleep_until(time)));
        tokio::select! {
            biased;
            () = ended.cancelled() => if follower.is_replaced() { Err(replaced()) } else { Ok(known) },
            Some(()) = shut_out => Ok(known),
            next = self.wait(&poller.subscription, &known, sent_at) => next,
        }
    }

    async fn wait(
        &self,
        subscription: &Subscription<M>,
        known: &Snapshot<M>,
        sent_at: Instant,
    ) -> WebResult<Arc<Snapshot<M>>> {
        let clock = &self.app.clock;
        let asked_at = clock.now();
        let mut timeout = pin!(clock.sleep(MAX_WAIT));
        let mut updates = subscription.updates.clone();
        loop {
            let latest = updates.borrow_and_update().clone();
            let is_changed = !std::ptr::eq(&*latest, known);
            let due = sent_at + latest.state.pace(&known.state, subscription.seat);
            let is_held_back = Instant::now() < due && latest.state.check_open(subscription).is_ok();
            if is_changed && !is_held_back && self.is_news(&latest) {
                return Ok(latest);
            }
            // An answer is a poll's ping: the next request shows that the visitor is still there.
            let awaited_from = latest.state.awaits(&subscription.visitor).filter(|&from| asked_at < from);
            tokio::select! {
                changed = updates.changed() => if changed.is_err() {
                    return subscription.handle.get(&subscription.visitor).await.map_err(M::problem);
                },
                () = sleep_until(due), if is_changed && is_held_back => {}
                Some(()) = OptionFuture::from(awaited_from.map(|from| clock.sleep_until(from))) => return Ok(latest),
                () = &mut timeout => return Ok(latest),
            }
        }
    }
}

fn replaced() -> Problem {
    Problem::new(StatusCode::CONFLICT, "replaced", "A newer connection to your seat has replaced this one.")
}
