//! The changes to an account that reach into its tournaments, rooms and games.

mod adoption;

use std::time::Duration;

pub use adoption::Movable;
use tokio::task::JoinHandle;
use tracing::Instrument;

use super::clock::Clock;
use super::domain::{Account, AccountId};
use super::input::{Code, Name};
use super::live::edit;
use super::rooms::Room;
use super::store::{RoomSet, Store, StoreResult};
use super::tournaments::moderation as tournaments;

/// A room that is skipped for its lock is usually free again in a moment, as after a move.
const DELETION_ATTEMPTS: usize = 10;
const RETRY_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Cascade {
    store: Store,
    clock: Clock,
}

impl Cascade {
    pub fn new(store: Store, clock: Clock) -> Self {
        Self { store, clock }
    }

    /// Open rooms follow the new name. Finished games keep the one that they were played under.
    pub async fn rename(&self, id: &AccountId, name: &Name) -> StoreResult<()> {
        let Some((mut tx, _)) = self.store.lock_account(id).await? else { return Ok(()) };
        tx.set_name(id, name).await?;
        let rename = |rooms: &mut [Room]| rooms.iter_mut().for_each(|room| room.rename_account(id, name));
        edit(&mut tx, RoomSet::OpenOf(id), self.clock.now(), rename).await?;
        // No player may take a name like their organiser's.
        tx.announce_tournaments_of(id).await?;
        tx.commit().await
    }

    /// As [`Self::rename`], but the old name leaves games and tournaments too.
    /// Gives the tournaments in which the new one is taken.
    pub async fn rename_everywhere(&self, id: &AccountId, name: &Name) -> StoreResult<Vec<Code>> {
        self.rename(id, name).await?;
        self.store.rename_in_games(id, name).await?;
        tournaments::rename_account(&self.store, id, name, &self.clock).await
    }

    /// Keeps the account out, and leaves nobody waiting for it. Gives how many rooms that changed.
    pub async fn disable(&self, id: &AccountId) -> StoreResult<usize> {
        self.store.set_disabled(id, true).await?;
        tournaments::end_unstarted(&self.store, id, &self.clock).await?;
        let Some((mut tx, _)) = self.store.lock_account(id).await? else { return Ok(0) };
        let withdraw = |rooms: &mut [Room]| rooms.iter_mut().for_each(|room| room.withdraw_account(id));
        let edited = edit(&mut tx, RoomSet::OpenOf(id), self.clock.now(), withdraw).await?;
        tx.commit().await.map(|()| edited.changed)
    }

    /// Ends the account at once, and starts to take it out of its tournaments, rooms and games.
    ///
    /// That task needs nobody to wait for it. It gives whether it finished: if not, [`Self::resume_deletions`] will.
    pub async fn delete(&self, account: &Account) -> StoreResult<JoinHandle<bool>> {
        self.store.start_deletion(account, self.clock.now()).await?;
        Ok(tokio::spawn(self.clone().finish_deletion(account.id.clone()).in_current_span()))
    }

    /// Carries on with the deletions that a crash, an outage or a lock has interrupted.
    pub async fn resume_deletions(&self) -> StoreResult<()> {
        for id in self.store.unfinished_deletions().await? {
            self.clone().finish_deletion(id).await;
        }
        self.store.purge_tournaments().await
    }

    async fn finish_deletion(self, id: AccountId) -> bool {
        for _ in 0..DELETION_ATTEMPTS {
            let attempt = async {
                tournaments::forget_account(&self.store, &id, &self.clock).await?;
                self.store.in_batches(|limit| self.leave_rooms(&id, limit)).await?;
                self.store.finish_deletion(&id, self.clock.now()).await
            };
            let warn = |error: &_| tracing::warn!("cannot finish deleting an account yet: {error}");
            match attempt.await.inspect_err(warn) {
                Ok(false) => tokio::time::sleep(RETRY_INTERVAL).await,
                finished => return finished.is_ok(),
            }
        }
        false
    }

    async fn leave_rooms(&self, id: &AccountId, limit: i64) -> StoreResult<u64> {
        let mut tx = self.store.transaction().await?;
        let forget = |rooms: &mut [Room]| rooms.iter_mut().for_each(|room| room.forget_account(id));
        let edited = edit(&mut tx, RoomSet::Naming(id, limit), self.clock.now(), forget).await?;
        // Nobody can play in a damaged room, and there is no other way to get the name out of it.
        let damaged = edited.damaged_codes();
        if !damaged.is_empty() {
            tracing::warn!(rooms = damaged.len(), "deleting a deleted account's unreadable rooms");
            tx.delete_rooms(&damaged).await?;
        }
        tx.commit().await.map(|()| (edited.changed + damaged.len()) as u64)
    }
}
