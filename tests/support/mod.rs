//! What the black-box tests share. Each test has its own port, database and mail server.

#![allow(dead_code, unused_imports, reason = "each test binary uses a different part")]

mod database;
mod polling;
mod process;
mod relay;
mod room;
mod rows;
mod site;
mod smtp;
mod socket;
mod tournament;
mod visitor;

use std::time::Duration;

pub use database::Database;
pub use process::{Process, Program};
pub use relay::{Relay, START_UP_CONNECTIONS};
pub use room::{DRAW, NO_LINES, Room, Table, X_WINS, game_id, millis_of, seat_token};
pub use rows::FAR_FUTURE;
pub use serde_json::{Value, json};
pub use site::Site;
pub use smtp::{Mail, MailServer, Tls};
pub use socket::Socket;
pub use tournament::{Player, RESULT_TIME, Tournament, column, row_of};
pub use visitor::{Answer, Refusal, Visitor};

/// Rows as the first release stored them, for [`Database::fill`].
pub const FIRST_RELEASE: &str = include_str!("../server/data/first-release.sql");
pub const PASSWORD: &str = "correct horse 7";
pub const MILLISECOND: Duration = Duration::from_millis(1);
pub const SECOND: Duration = Duration::from_secs(1);
pub const MINUTE: Duration = Duration::from_mins(1);
pub const HOUR: Duration = Duration::from_hours(1);
pub const DAY: Duration = Duration::from_hours(24);
/// For something to happen at all.
pub const DEADLINE: Duration = Duration::from_secs(60);

/// The real time, in milliseconds since 1970.
pub fn now() -> i64 {
    noughts::server::Clock::default().now().0
}

pub async fn sleep_until(millis: i64) {
    tokio::time::sleep(Duration::from_millis((millis - now()).max(0) as u64)).await;
}

pub async fn in_time<T>(what: &str, work: impl Future<Output = T>) -> T {
    tokio::time::timeout(DEADLINE, work).await.unwrap_or_else(|_| panic!("gave up waiting for {what}"))
}

pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    in_time(what, async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
}

/// The status and code of a refusal, as `409 room_full`, or `ok`.
pub fn verdict<T>(answer: Result<T, Refusal>) -> String {
    answer.map_or_else(|refusal| format!("{} {}", refusal.status, refusal.code), |_| "ok".into())
}

#[track_caller]
pub fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// `new` has every value of `old`, and perhaps more fields.
#[track_caller]
pub fn assert_keeps(new: &Value, old: &Value) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().for_each(|(key, old)| assert_keeps(&new[key], old))
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_keeps(new, old));
        }
        _ => assert_eq!(new, old),
    }
}
