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
pub struct Clock(Option<watch::Sender<Adjustment>>);

#[derive(Clone, Copy, Default)]
struct Adjustment {
    lead: Duration,
    /// The system's time when the clock was stopped.
    held_at: Option<Timestamp>,
}

impl Adjustment {
    fn now(self) -> Timestamp {
        let system = || Timestamp(0) + SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        self.held_at.unwrap_or_else(system) + self.lead
    }
}

impl Clock {
    /// A clock that runs like the system's, until it is held or pushed ahead.
    pub fn adjustable() -> Self {
        Self(Some(watch::Sender::default()))
    }

    /// Moves an adjustable clock forward, and wakes whatever is then due.
    pub fn advance(&self, span: Duration) {
        self.adjust(|adjustment| adjustment.lead += span);
    }

    /// Stops an adjustable clock, so that only [`Self::advance`] moves it.
    pub fn hold(&self) {
        self.adjust(|adjustment| adjustment.held_at = Some(Adjustment::default().now()));
    }

    pub fn now(&self) -> Timestamp {
        self.0.as_ref().map(|adjustment| *adjustment.borrow()).unwrap_or_default().now()
    }

    /// Waits for `span`, counted from this call.
    pub fn sleep(&self, span: Duration) -> impl Future<Output = ()> + use<> {
        let adjustable = self.0.as_ref().map(|adjustment| (adjustment.subscribe(), self.now() + span));
        let end = Instant::now() + span;
        async move {
            let Some((mut adjustment, due)) = adjustable else { return tokio::time::sleep_until(end).await };
            // Boxed, so that the system's clock does not carry this state in every socket.
            Box::pin(async move {
                loop {
                    let left = due.since(adjustment.borrow_and_update().now());
                    if left.is_zero() {
                        break;
                    }
                    tokio::select! {
                        () = tokio::time::sleep(left) => {}
                        Ok(()) = adjustment.changed() => {}
                    }
                }
            })
            .await;
        }
    }

    fn adjust(&self, change: impl FnOnce(&mut Adjustment)) {
        self.0.as_ref().expect("the system's clock cannot be moved").send_modify(change);
    }
}
