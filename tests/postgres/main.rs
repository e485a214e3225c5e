//! What only Postgres can show: several servers, a failing network, and moving from SQLite.
//!
//! Run with `TEST_DATABASE_URL=$(.ci/postgres start) cargo test --test postgres`.

#[path = "../support/mod.rs"]
mod support;

mod outages;
mod setting_up;
mod several_servers;
