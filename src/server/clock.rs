//! Time, which tests can move forward instead of waiting.

use std::ops::{Add, Sub};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;
use tokio::sync::watch;
use tokio::time::Instant;

pub const DAY: Duration = Duration::from_hours(24);

/// Milliseconds since the Unix epoch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timestamp(pub i64);

impl Timestamp {
    pub fn rfc3339(self) -> String {
        let time = OffsetDateTime::from_unix_timestamp_nanos(i128::from(self.0) * 1_000_000);
        time.ok().and_then(|time| time.format(&Rfc3339).ok()).unwrap_or_default()
    }

    /// How long after `earlier` this is, or zero.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis((self.0 - earlier.0).try_into().unwrap_or(0))
    }
}

impl From<i64> for Timestamp {
    fn from(millis: i64) -> Self {
        Self(millis)
    }
}

impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0 + span.as_millis() as i64)
    }
}

impl Sub<Duration> for Timestamp {
    type Output = Self;

    fn sub(self, span: Duration) -> Self {
        Self(self.0 - span.as_millis() as i64)
    }
}

/// The system's clock by default.
#[derive(Clone, Default)]
pub struct Clock {
    /// How far an adjustable clock is ahead of the system's.
    lead: Option<watch::Sender<Duration>>,
}

impl Clock {
    /// A clock that runs like the system's, and that [`Self::advance`] can push ahead.
    pub fn adjustable() -> Self {
        Self { lead: Some(watch::Sender::default()) }
    }

    /// Moves an adjustable clock forward, and wakes whatever is then due.
    pub fn advance(&self, span: Duration) {
        self.lead.as_ref().expect("the system's clock cannot be moved").send_modify(|lead| *lead += span);
    }

    pub fn now(&self) -> Timestamp {
        let system = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Timestamp(0) + (system + self.lead.as_ref().map_or(Duration::ZERO, |lead| *lead.borrow()))
    }

    /// Waits for `span`, counted from this call.
    pub fn sleep(&self, span: Duration) -> impl Future<Output = ()> + use<> {
        let mut lead = self.lead.as_ref().map(watch::Sender::subscribe);
        let lead_at_start = lead.as_mut().map_or(Duration::ZERO, |lead| *lead.borrow_and_update());
        let start = Instant::now();
        async move {
            let Some(mut lead) = lead else { return tokio::time::sleep_until(start + span).await };
            // Boxed, so that the system's clock does not carry this state in every socket.
            Box::pin(async move {
                loop {
                    let left = span.saturating_sub(*lead.borrow_and_update() - lead_at_start);
                    tokio::select! {
                        () = tokio::time::sleep_until(start + left) => break,
                        Ok(()) = lead.changed() => {}
                    }
                }
            })
            .await;
        }
    }
}
