//! The queue for a connection. Overload is refused here, where that costs the database nothing.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::{StoreError, StoreResult};
use crate::server::domain::AccountId;

/// Whoever finds this many waiting is refused at once.
const MAX_WAITING: usize = 1_000;
const QUEUE_TIMEOUT: Duration = Duration::from_secs(3);
/// Behind other changes to the same account, each of which is several round trips.
const ACCOUNT_QUEUE_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Gate {
    connections: Arc<Semaphore>,
    waiting: Semaphore,
    accounts: Mutex<HashMap<AccountId, Weak<Semaphore>>>,
}

/// The places that some work holds at the gate, until this is dropped.
#[derive(Default)]
pub struct Permit {
    _connection: Option<OwnedSemaphorePermit>,
    _account: Option<OwnedSemaphorePermit>,
}

impl Gate {
    pub fn new(connections: usize) -> Self {
        Self {
            connections: Arc::new(Semaphore::new(connections)),
            waiting: Semaphore::new(MAX_WAITING),
            accounts: Mutex::default(),
        }
    }

    pub async fn enter(&self) -> StoreResult<Permit> {
        let _waiting = self.waiting.try_acquire().map_err(|_| StoreError::Busy)?;
        let connection = acquire(self.connections.clone(), QUEUE_TIMEOUT).await?;
        Ok(Permit { _connection: Some(connection), _account: None })
    }

    /// For work that locks the account's row. It queues here, so that one account's requests cannot
    /// take every connection only to wait for each other.
    pub async fn enter_for(&self, account: &AccountId) -> StoreResult<Permit> {
        let account = acquire(self.queue_of(account), ACCOUNT_QUEUE_TIMEOUT).await?;
        Ok(Permit { _account: Some(account), ..self.enter().await? })
    }

    fn queue_of(&self, account: &AccountId) -> Arc<Semaphore> {
        let mut accounts = self.accounts.lock().expect("never poisoned");
        accounts.get(account).and_then(Weak::upgrade).unwrap_or_else(|| {
            let queue = Arc::new(Semaphore::new(1));
            accounts.retain(|_, queue| queue.strong_count() > 0);
            accounts.insert(account.clone(), Arc::downgrade(&queue));
            queue
        })
    }
}

async fn acquire(semaphore: Arc<Semaphore>, within: Duration) -> StoreResult<OwnedSemaphorePermit> {
    let permit = timeout(within, semaphore.acquire_owned()).await.map_err(|_| StoreError::Busy)?;
    Ok(permit.expect("never closed"))
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_thousand_may_wait_and_the_next_is_refused_without_waiting() {
        let gate = Gate::new(1);
        let inside = gate.enter().await.unwrap();
        let mut waiting: Vec<_> =
            (0..1_000).map(|_| Box::pin(tokio::task::unconstrained(gate.enter()))).collect();
        assert!(waiting.iter_mut().all(|entry| entry.now_or_never().is_none()));

        assert!(matches!(gate.enter().now_or_never(), Some(Err(StoreError::Busy))));

        drop(inside);
        assert!(waiting.remove(0).await.is_ok());
    }

    #[tokio::test]
    async fn one_accounts_changes_take_one_connection() {
        let gate = Gate::new(2);
        let [busy, other] = [(); 2].map(|()| AccountId::generate());
        let first = gate.enter_for(&busy).await.unwrap();
        let mut second = Box::pin(gate.enter_for(&busy));

        assert!((&mut second).now_or_never().is_none());
        assert!(matches!(gate.enter_for(&other).now_or_never(), Some(Ok(_))));

        drop(first);
        assert!(second.await.is_ok());
    }
}
