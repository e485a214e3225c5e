//! The time, and where it comes from.

#[cfg(feature = "test-clock")]
mod adjustable;

use std::ops::{Add, Sub};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;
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

    /// As [`Self::rfc3339`], but always with three decimals.
    pub fn rfc3339_millis(self) -> String {
        let millis = self.0.rem_euclid(1_000);
        format!("{}.{millis:03}Z", Self(self.0 - millis).rfc3339().trim_end_matches('Z'))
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

/// The time, as a state machine is told it.
#[derive(Clone, Copy, Debug)]
pub struct Time {
    pub now: Timestamp,
    /// The end of the last outage.
    pub healthy_since: Timestamp,
    /// The last one that this server has seen.
    pub clock_step: Option<ClockStep>,
}

impl Time {
    /// With no outage or step to allow for.
    pub fn at(now: Timestamp) -> Self {
        Self { now, healthy_since: Timestamp::default(), clock_step: None }
    }

    /// Whether something that has happened lies in the future, so that the clock has been set back since.
    /// Several servers' clocks may differ a little without that.
    pub fn is_behind(self, past: Timestamp) -> bool {
        past.since(self.now) > Duration::from_secs(2)
    }
}

/// A jump in the system's time of day, as when an operator or NTP sets it, or the machine wakes from sleep.
#[derive(Clone, Copy, Debug)]
pub struct ClockStep {
    pub from: Timestamp,
    pub to: Timestamp,
}

impl ClockStep {
    /// Negative for a step back.
    pub fn millis(self) -> i64 {
        self.to.0 - self.from.0
    }

    /// What the clock now calls the moment that it called `time` before.
    pub fn translate(self, time: Timestamp) -> Timestamp {
        Timestamp(time.0 + self.millis())
    }
}

/// The system's clock, unless a test has made an adjustable one.
#[derive(Clone, Default)]
pub struct Clock {
    #[cfg(feature = "test-clock")]
    adjustable: Option<adjustable::Adjustable>,
}

impl Clock {
    /// The time of day and the monotonic time, of one moment.
    pub fn read(&self) -> (Timestamp, Instant) {
        #[cfg(feature = "test-clock")]
        if let Some(adjustable) = &self.adjustable {
            return adjustable.read();
        }
        system_time()
    }

    /// The time of day, for what is stored or shown. It can jump either way.
    pub fn now(&self) -> Timestamp {
        self.read().0
    }

    /// The monotonic time, for rates and waits.
    pub fn instant(&self) -> Instant {
        self.read().1
    }

    /// Waits for `span`, counted from this call.
    pub fn sleep(&self, span: Duration) -> impl Future<Output = ()> + use<> {
        let due = self.instant() + span;
        #[cfg(feature = "test-clock")]
        let adjustable = self.adjustable.clone();
        async move {
            #[cfg(feature = "test-clock")]
            if let Some(adjustable) = adjustable {
                return Box::pin(adjustable.sleep_until(due)).await;
            }
            tokio::time::sleep_until(due).await;
        }
    }

    /// Waits for as long as the time of day now is from `time`.
    pub fn sleep_until(&self, time: Timestamp) -> impl Future<Output = ()> + use<> {
        self.sleep(time.since(self.now()))
    }
}

fn system_time() -> (Timestamp, Instant) {
    (Timestamp(0) + SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default(), Instant::now())
}
