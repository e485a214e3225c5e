//! Tournaments. Most of these hold the site's clock, so that nobody is paired again until the test moves it.

pub mod access;
mod account_deletion;
mod clocks;
mod codes;
mod commands;
mod crowds;
mod deletion;
mod leaving;
mod limits;
mod names;
mod pairing;
mod pauses;
mod play;
mod privacy;
mod removal;
mod seat_links;
mod series;
mod series_names;
mod series_retention;
mod sockets;
mod standings;
