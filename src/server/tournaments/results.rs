//! Brings the games that have ended to their tournaments.
//!
//! A room records its game and tells nobody. Asking the database instead leaves no message that a
//! crash could lose, and it does not matter which server ran the room.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;

use super::{Action, Tournaments};
use crate::server::live::Error;
use crate::server::rooms::GameResult;
use crate::server::store::{KEYS_PER_READ, StoreResult};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// A room that stands still for this long may have no server that keeps its clock: nobody has entered
/// it, or its server has gone. A game's first move is allowed longer.
const IDLE_AFTER: Duration = Duration::from_secs(10);

impl Tournaments {
    /// Never returns. It asks nothing while no tournament is being played here.
    pub async fn follow_games(&self) {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            if let Err(error) = self.collect_results().await {
                tracing::debug!("cannot collect the tournaments' results yet: {error}");
            }
        }
    }

    async fn collect_results(&self) -> StoreResult<()> {
        let mut stopped = Vec::new();
        for codes in self.registry.held_codes().chunks(KEYS_PER_READ) {
            stopped.extend(self.store.stopped_games(codes, self.clock.now() - IDLE_AFTER).await?);
        }
        let ids: Vec<_> = stopped.iter().filter_map(|game| game.game.as_deref()).collect();
        let mut results = HashMap::new();
        for ids in ids.chunks(KEYS_PER_READ) {
            let rows = self.store.load_games(ids).await?;
            results.extend(rows.iter().map(|row| (row.id.clone(), GameResult::new(row))));
        }

        let mut ended = HashMap::<_, Vec<_>>::new();
        for game in stopped {
            if game.clock_runs {
                self.rooms.registry.wake(game.room);
            } else {
                ended
                    .entry(game.tournament)
                    .or_default()
                    .push((game.room, game.game.and_then(|id| results.remove(&id))));
            }
        }
        let nobody = &Arc::default();
        let record = |(code, games)| async move {
            self.registry.handle(code).act(nobody, Action::Record(games)).await
        };
        let outcomes = join_all(ended.into_iter().map(record)).await;
        outcomes
            .into_iter()
            .try_for_each(|outcome| if let Err(Error::Store(error)) = outcome { Err(error) } else { Ok(()) })
    }
}
