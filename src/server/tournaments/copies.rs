//! The tournaments that have been read or saved lately, so that their players need not be read again.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use tokio::time::Instant;

use super::Tournament;
use crate::server::input::Code;

/// From a copy's last use.
const LIFETIME: Duration = Duration::from_mins(1);

#[derive(Default)]
pub struct Copies(Mutex<HashMap<Code, (Tournament, Instant)>>);

impl Copies {
    pub fn has(&self, code: Code) -> bool {
        self.lock().contains_key(&code)
    }

    pub fn keep(&self, tournament: &Tournament) {
        let mut copies = self.lock();
        copies.retain(|_, (_, used_at)| used_at.elapsed() < LIFETIME);
        copies.insert(tournament.code, (tournament.clone(), Instant::now()));
    }

    /// Gives a tournament that was read without its players those of its copy, if that is of the same version.
    pub fn complete(&self, read: Tournament) -> Option<Tournament> {
        let copies = self.lock();
        let (copy, _) = copies.get(&read.code)?;
        // After a restore, a version's number can be used again.
        let is_same = (copy.version, copy.changed_at) == (read.version, read.changed_at);
        is_same.then(|| Tournament { players: copy.players.clone(), ..read })
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Code, (Tournament, Instant)>> {
        self.0.lock().expect("never poisoned")
    }
}
