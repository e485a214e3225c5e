//! The server as a black box: real HTTP, WebSockets and SMTP.
//!
//! It runs on SQLite, or on Postgres when `TEST_DATABASE_URL` is set.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod account;
mod commands;
mod durability;
mod expiry;
mod formats;
mod history;
mod http;
mod limits;
mod mail;
mod operator;
mod play;
mod privacy;
mod seats;
mod settings;
mod sign_up;
mod sockets;
mod solve;
