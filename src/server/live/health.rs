//! Since when this server and its database have been working, so that no deadline counts an outage against a player.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use crate::server::clock::{Clock, Timestamp};
use crate::server::input::Code;

/// The database answers a heartbeat each second, so this long without a sign of life is an outage.
const SILENCE: Duration = Duration::from_secs(2);

pub struct Health {
    clock: Clock,
    state: Mutex<State>,
}

/// All but `since` are by the system's own time of day, which runs on while the machine is suspended.
#[derive(Default)]
struct State {
    since: Timestamp,
    waiting_since: Option<Timestamp>,
    /// It has no code if it was the whole database's.
    last_trouble: Option<(Option<Code>, Timestamp)>,
    /// Whether the tasks have yet to hear of an outage.
    is_untold: bool,
}

impl Health {
    /// The time before the server started was an outage too.
    pub fn new(clock: Clock) -> Self {
        Self { state: Mutex::new(State { since: clock.now(), is_untold: true, ..State::default() }), clock }
    }

    /// The end of the last outage, which is now if one is going on.
    pub fn since(&self) -> Timestamp {
        let state = self.state();
        if state.waiting_since.is_some_and(is_long_ago) { self.clock.now() } else { state.since }
    }

    /// There has been an outage until now.
    pub fn note_outage(&self) {
        let mut state = self.state();
        state.since = self.clock.now();
        state.is_untold = true;
    }

    /// The database has failed or stalled for one code. For two in a row, the fault is not one row's.
    /// This is how a database shows that answers the heartbeat, but takes no writes.
    pub(super) fn note_trouble(&self, code: Code) {
        let last = self.state().last_trouble.replace((Some(code), Clock::default().now()));
        if last.is_some_and(|(other, at)| other != Some(code) && !is_long_ago(at)) {
            self.note_outage();
        }
    }

    /// The database has failed a check. That is how a server with no moves to save learns that none could be.
    pub fn note_unready(&self) {
        self.state().last_trouble = Some((None, Clock::default().now()));
        self.note_outage();
    }

    /// Whether it is time to wake the tasks after an outage. That waits for trouble to die down, so as not to add to it.
    pub fn take_wake_up(&self) -> bool {
        let mut state = self.state();
        state.last_trouble.is_none_or(|(_, at)| is_long_ago(at)) && std::mem::take(&mut state.is_untold)
    }

    /// Waits for a sign of life from the database. If it comes late, there was an outage.
    pub async fn wait_for<T>(&self, sign: impl Future<Output = T>) -> T {
        let started = Clock::default().now();
        self.state().waiting_since = Some(started);
        let sign = sign.await;
        if is_long_ago(started) {
            self.note_outage();
        }
        self.state().waiting_since = None;
        sign
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("never poisoned")
    }
}

fn is_long_ago(time: Timestamp) -> bool {
    Clock::default().now().since(time) > SILENCE
}
