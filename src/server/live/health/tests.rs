use std::sync::Arc;
use std::time::Duration;

use super::Health;
use crate::server::clock::Clock;

#[test]
fn each_step_of_the_system_clock_is_logged_once() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt().with_writer(Arc::new(log.reopen().unwrap())).finish();
    let _logging = tracing::subscriber::set_default(subscriber);
    let clock = Clock::adjustable();
    let health = Health::new(clock.clone());

    for change in [Clock::set_back, Clock::advance, Clock::set_forward] {
        change(&clock, Duration::from_hours(1));
        health.time();
        health.time();
    }

    let log = std::fs::read_to_string(log).unwrap();
    let steps: Vec<_> = log.lines().map(|line| line.split_once("jumped by ").unwrap().1).collect();
    assert_eq!(steps, ["-3600", "+3600"].map(|step| format!("{step} s, so the move clocks start again")));
}
