//! What only Postgres can show: several servers, locks, a slow or failing network, and moving from SQLite.
//!
//! Run with `TEST_DATABASE_URL=$(.ci/postgres start) cargo test --test postgres`.

#[path = "../support/mod.rs"]
mod support;

mod clocks;
mod distance;
mod large_tables;
mod locks;
mod outages;
mod poolers;
mod readiness;
mod setting_up;
mod several_servers;
mod tls;
mod tournaments;
