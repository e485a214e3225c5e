//! Who is polling. Each has one subscription, which lasts from one of their requests to the next.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use tokio::time::Instant;

use super::open::{Open, Resource};
use crate::server::accounts::Watch;
use crate::server::input::Code;
use crate::server::live::{Snapshot, Subscription};
use crate::server::token::Hash;
use crate::server::web::plumbing::{App, WebResult};

/// How long a visitor counts as connected after a request. It ends while a tournament's result is still on show, so
/// that a closed lid is not paired again.
const LINGER: Duration = Duration::from_secs(4);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    code: Code,
    address: IpAddr,
    session: Option<Hash>,
    guest_cookie: Option<Hash>,
    is_watching: bool,
}

type ByKey<M> = HashMap<Key, Weak<Poller<M>>>;

#[derive(Clone)]
pub struct Pollers<M: Resource>(Arc<Mutex<ByKey<M>>>);

pub struct Poller<M: Resource> {
    pub subscription: Subscription<M>,
    pub session: Watch,
    /// The last answer, from which the next keeps the protocol's pace.
    pub sent: Mutex<Option<Sent<M>>>,
    keys: [Key; 2],
    pollers: Pollers<M>,
}

#[derive(Clone)]
pub struct Sent<M: Resource> {
    pub tag: String,
    pub snapshot: Arc<Snapshot<M>>,
    pub at: Instant,
}

/// One request's hold on a poller, which goes on for [`LINGER`] after this is dropped.
pub struct Visit<M: Resource> {
    pub poller: Arc<Poller<M>>,
    app: App,
}

impl<M: Resource> Pollers<M> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    /// Counts the visitor as connected, by the subscription that they have if it still holds.
    pub async fn visit(&self, app: &App, open: &Open<M>) -> WebResult<Visit<M>> {
        let next_key = Key {
            code: open.code,
            address: open.visitor.address,
            session: open.visitor.session_token().cloned(),
            guest_cookie: open.identity.cookie.clone(),
            is_watching: open.is_watching,
        };
        // A program that keeps no cookies is a new guest each time, and must still count as one spectator.
        let guest_cookie = next_key.guest_cookie.clone().filter(|_| open.visitor.came_with_guest_cookie);
        let key = Key { guest_cookie, ..next_key.clone() };
        let known = self.lock().get(&key).and_then(Weak::upgrade);
        if let Some(poller) = known.filter(|poller| poller.is_current()) {
            return Ok(Visit { poller, app: app.clone() });
        }
        let session = app.revocations.watch(key.session.as_ref()).await?;
        let subscription = open.subscribe().await?;
        let keys = [key, next_key];
        let poller = Arc::new(Poller {
            subscription,
            session,
            sent: Mutex::default(),
            keys: keys.clone(),
            pollers: self.clone(),
        });
        self.lock().extend(keys.map(|key| (key, Arc::downgrade(&poller))));
        Ok(Visit { poller, app: app.clone() })
    }

    fn lock(&self) -> MutexGuard<'_, ByKey<M>> {
        self.0.lock().expect("never poisoned")
    }
}

impl<M: Resource> Poller<M> {
    /// Whether its task still runs, and the visitor has the seat that they subscribed with.
    fn is_current(&self) -> bool {
        let updates = &self.subscription.updates;
        updates.has_changed().is_ok() && updates.borrow().state.check_open(&self.subscription).is_ok()
    }
}

impl<M: Resource> Drop for Poller<M> {
    fn drop(&mut self) {
        let mut pollers = self.pollers.lock();
        for key in &self.keys {
            // A successor may have taken the key.
            if pollers.get(key).is_some_and(|poller| poller.strong_count() == 0) {
                pollers.remove(key);
            }
        }
    }
}

impl<M: Resource> Drop for Visit<M> {
    fn drop(&mut self) {
        let poller = self.poller.clone();
        let linger = self.app.clock.sleep(LINGER);
        tokio::spawn(async move { poller.session.revoked.run_until_cancelled(linger).await });
    }
}
