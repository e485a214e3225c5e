//! Tells a socket or a poll when the session behind it ends.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};

use tokio_util::sync::CancellationToken;

use super::Accounts;
use crate::server::store::{Batcher, KEYS_PER_READ, SessionRow, Store, StoreResult};
use crate::server::token::Hash;

type Sockets = HashMap<Hash, (CancellationToken, usize)>;

pub struct Revocations {
    store: Store,
    sessions: Batcher<Hash, SessionRow>,
    stopping: CancellationToken,
    /// For each session with open sockets: what ends them, and how many they are.
    sockets: Mutex<Sockets>,
}

/// One socket's interest in a session.
pub struct Watch {
    /// Cancelled when the session ends or the server stops.
    pub revoked: CancellationToken,
    registered: Option<(Arc<Revocations>, Hash)>,
}

impl Revocations {
    pub fn new(accounts: &Accounts, stopping: CancellationToken) -> Arc<Self> {
        Arc::new(Self {
            store: accounts.store.clone(),
            sessions: accounts.sessions.clone(),
            stopping,
            sockets: Mutex::default(),
        })
    }

    pub async fn watch(self: &Arc<Self>, session: Option<&Hash>) -> StoreResult<Watch> {
        let Some(token) = session else {
            return Ok(Watch { revoked: self.stopping.child_token(), registered: None });
        };
        let watch = {
            let mut sockets = self.sockets();
            let (revoked, count) =
                sockets.entry(token.clone()).or_insert_with(|| (self.stopping.child_token(), 0));
            *count += 1;
            Watch { revoked: revoked.child_token(), registered: Some((self.clone(), token.clone())) }
        };
        // It may have ended between the request's arrival and now, when nobody was watching.
        if self.sessions.run(token.clone()).await?.is_none() {
            self.revoke(token);
        }
        Ok(watch)
    }

    fn revoke(&self, session: &Hash) {
        if let Some((revoked, _)) = self.sockets().get(session) {
            revoked.cancel();
        }
    }

    pub async fn recheck_all(&self) -> StoreResult<()> {
        let tokens = self.sockets().keys().cloned().collect();
        self.recheck(tokens).await
    }

    /// Closes the sockets of those sessions that the database no longer has.
    pub async fn recheck(&self, mut tokens: Vec<Hash>) -> StoreResult<()> {
        tokens.retain(|token| self.sockets().contains_key(token));
        for tokens in tokens.chunks(KEYS_PER_READ) {
            let live: HashSet<_> =
                self.store.sessions(tokens).await?.into_iter().map(|row| row.token_hash).collect();
            tokens.iter().filter(|token| !live.contains(token)).for_each(|token| self.revoke(token));
        }
        Ok(())
    }

    fn sockets(&self) -> MutexGuard<'_, Sockets> {
        self.sockets.lock().expect("never poisoned")
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let Some((revocations, token)) = &self.registered else { return };
        let mut sockets = revocations.sockets();
        match sockets.get_mut(token) {
            Some((_, count)) if *count > 1 => *count -= 1,
            _ => drop(sockets.remove(token)),
        }
    }
}
