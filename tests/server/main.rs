//! The server as a black box: real HTTP, WebSockets and SMTP.
//!
//! It runs on SQLite, or on Postgres when `TEST_DATABASE_URL` is set.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod account;
mod address_limits;
mod adoption;
mod clock_steps;
mod clocks;
mod closing;
mod club;
mod commands;
mod deletion;
mod durability;
mod email_change;
mod endings;
mod expiry;
mod formats;
mod history;
mod http;
mod input;
mod languages;
mod limits;
mod mail;
mod mail_delivery;
mod migration;
mod moderation;
mod offers;
mod operator;
mod outage_clocks;
mod owners;
mod passwords;
mod play;
mod polling;
mod privacy;
mod seat_changes;
mod seat_limits;
mod seats;
mod sign_up;
mod sockets;
mod standalone;
mod tournaments;
mod tracing;
mod waiting_clocks;
