//! Deleting an account. It ends at once, and its rooms and games follow in batches.

use std::time::Duration;

use tokio::task::JoinHandle;

use super::Accounts;
use crate::server::clock::DAY;
use crate::server::rooms::forget_account;
use crate::server::store::{Account, AccountId, StoreResult};

/// How long a game that no account holds any more is kept, for a guest who has its link.
pub const ORPHANED_GAME_LIFE: Duration = DAY.saturating_mul(90);
/// A room that is skipped for its lock is usually free again in a moment, as after a move.
const ATTEMPTS: usize = 10;
const PAUSE: Duration = Duration::from_millis(200);

impl Accounts {
    /// Ends the account for good, and starts to remove the rest.
    ///
    /// That task needs nobody to wait for it. It gives whether it finished: if not, [`Self::resume_deletions`] will.
    pub async fn delete(&self, account: &Account) -> StoreResult<JoinHandle<bool>> {
        self.store.start_deletion(account, self.clock.now()).await?;
        Ok(tokio::spawn(self.finish_deletion(account.id.clone())))
    }

    /// Carries on with the deletions that a crash, an outage or a lock has interrupted.
    pub async fn resume_deletions(&self) -> StoreResult<()> {
        for id in self.store.unfinished_deletions().await? {
            self.finish_deletion(id).await;
        }
        Ok(())
    }

    fn finish_deletion(&self, id: AccountId) -> impl Future<Output = bool> + use<> {
        let (store, now) = (self.store.clone(), self.clock.now());
        async move {
            for _ in 0..ATTEMPTS {
                match store.finish_deletion(&id, now, |room| forget_account(room, &id, now)).await {
                    Ok(true) => return true,
                    Ok(false) => tokio::time::sleep(PAUSE).await,
                    Err(error) => {
                        tracing::warn!("cannot finish deleting an account yet: {error}");
                        break;
                    }
                }
            }
            false
        }
    }
}
