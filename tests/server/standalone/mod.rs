//! The binary on its own, with its default database or none. CI's pass on Postgres skips these.

mod idle;
#[cfg(target_os = "linux")]
mod log;
mod review;
mod settings;
mod signals;
mod solve;
