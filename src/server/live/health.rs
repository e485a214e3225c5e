//! Since when this server and its database have been working, so that no deadline counts an outage against a player.

use std::sync::Mutex;
use std::time::Duration;

use crate::server::clock::{Clock, Timestamp};

/// The database answers a heartbeat each second, so this long without a sign of life is an outage.
const SILENCE: Duration = Duration::from_secs(2);

pub struct Health {
    clock: Clock,
    state: Mutex<State>,
}

struct State {
    since: Timestamp,
    /// By the system's own time of day, which runs on while the machine is suspended.
    waiting_since: Option<Timestamp>,
}

impl Health {
    pub fn new(clock: Clock) -> Self {
        Self { state: Mutex::new(State { since: clock.now(), waiting_since: None }), clock }
    }

    /// The end of the last outage, which is now if one is going on.
    pub fn since(&self) -> Timestamp {
        let state = self.state.lock().expect("never poisoned");
        if state.waiting_since.is_some_and(is_long_ago) { self.clock.now() } else { state.since }
    }

    pub fn end_outage(&self) {
        self.state.lock().expect("never poisoned").since = self.clock.now();
    }

    /// Waits for a sign of life from the database. Also gives whether it came so late that there was an outage.
    pub async fn wait_for<T>(&self, sign: impl Future<Output = T>) -> (T, bool) {
        let started = Clock::default().now();
        self.state.lock().expect("never poisoned").waiting_since = Some(started);
        let sign = sign.await;
        let was_late = is_long_ago(started);
        if was_late {
            self.end_outage();
        }
        self.state.lock().expect("never poisoned").waiting_since = None;
        (sign, was_late)
    }
}

fn is_long_ago(time: Timestamp) -> bool {
    Clock::default().now().since(time) > SILENCE
}
