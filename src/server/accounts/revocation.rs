//! Tells a socket when the sign-in behind it ends.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};

use tokio_util::sync::CancellationToken;

use super::Accounts;
use crate::server::store::{KEYS_PER_READ, Loader, SignInRow, Store, StoreResult};
use crate::server::token::Hash;

type Sockets = HashMap<Hash, (CancellationToken, usize)>;

pub struct Revocations {
    store: Store,
    sign_ins: Loader<Hash, SignInRow>,
    stopping: CancellationToken,
    /// For each sign-in with open sockets: what ends them, and how many they are.
    sockets: Mutex<Sockets>,
}

/// One socket's interest in a sign-in.
pub struct Watch {
    /// Cancelled when the sign-in ends or the server stops.
    pub revoked: CancellationToken,
    registered: Option<(Arc<Revocations>, Hash)>,
}

impl Revocations {
    pub fn new(accounts: &Accounts, stopping: CancellationToken) -> Arc<Self> {
        Arc::new(Self {
            store: accounts.store.clone(),
            sign_ins: accounts.sign_ins.clone(),
            stopping,
            sockets: Mutex::default(),
        })
    }

    pub async fn watch(self: &Arc<Self>, sign_in: Option<&Hash>) -> StoreResult<Watch> {
        let Some(token) = sign_in else {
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
        if self.sign_ins.load(token.clone()).await?.is_none() {
            self.revoke(token);
        }
        Ok(watch)
    }

    pub fn revoke(&self, sign_in: &Hash) {
        if let Some((revoked, _)) = self.sockets().get(sign_in) {
            revoked.cancel();
        }
    }

    pub async fn recheck_all(&self) -> StoreResult<()> {
        let tokens: Vec<_> = self.sockets().keys().cloned().collect();
        for tokens in tokens.chunks(KEYS_PER_READ) {
            let live: HashSet<_> =
                self.store.sign_ins(tokens).await?.into_iter().map(|row| row.token_hash).collect();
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
