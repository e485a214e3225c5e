//! Tells a socket when the sign-in behind it ends.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use tokio_util::sync::CancellationToken;

use crate::server::store::{Store, StoreResult};
use crate::server::token::Hash;

const SIGN_INS_A_READ: usize = 512;

type Sockets = HashMap<Hash, (CancellationToken, usize)>;

pub struct SignInWatch {
    store: Store,
    stopping: CancellationToken,
    /// For each sign-in with open sockets: what ends them, and how many they are.
    sockets: Mutex<Sockets>,
}

/// One socket's interest in a sign-in.
pub struct Watched {
    /// Cancelled when the sign-in ends or the server stops.
    pub ended: CancellationToken,
    registered: Option<(Arc<SignInWatch>, Hash)>,
}

impl SignInWatch {
    pub fn new(store: Store, stopping: CancellationToken) -> Arc<Self> {
        Arc::new(Self { store, stopping, sockets: Mutex::default() })
    }

    pub async fn watch(self: &Arc<Self>, sign_in: Option<&Hash>) -> StoreResult<Watched> {
        let Some(token) = sign_in else {
            return Ok(Watched { ended: self.stopping.child_token(), registered: None });
        };
        let watched = {
            let mut sockets = self.sockets();
            let (ended, count) =
                sockets.entry(token.clone()).or_insert_with(|| (self.stopping.child_token(), 0));
            *count += 1;
            Watched { ended: ended.child_token(), registered: Some((self.clone(), token.clone())) }
        };
        // It may have ended between the request's arrival and now, when nobody was watching.
        self.recheck(std::slice::from_ref(token)).await?;
        Ok(watched)
    }

    pub fn end(&self, sign_in: &Hash) {
        if let Some((ended, _)) = self.sockets().get(sign_in) {
            ended.cancel();
        }
    }

    pub async fn recheck_all(&self) -> StoreResult<()> {
        let tokens: Vec<_> = self.sockets().keys().cloned().collect();
        self.recheck(&tokens).await
    }

    async fn recheck(&self, tokens: &[Hash]) -> StoreResult<()> {
        for tokens in tokens.chunks(SIGN_INS_A_READ) {
            let live = self.store.live_sign_ins(tokens).await?;
            tokens.iter().filter(|token| !live.contains(token)).for_each(|token| self.end(token));
        }
        Ok(())
    }

    fn sockets(&self) -> MutexGuard<'_, Sockets> {
        self.sockets.lock().expect("never poisoned")
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        let Some((watch, token)) = &self.registered else { return };
        let mut sockets = watch.sockets();
        match sockets.get_mut(token) {
            Some((_, count)) if *count > 1 => *count -= 1,
            _ => drop(sockets.remove(token)),
        }
    }
}
