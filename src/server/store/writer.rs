//! The one writer of moves. It takes whatever saves are waiting, with no timer, and commits them
//! together: a lone move waits for nothing, and under load one commit serves hundreds.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::{mpsc, oneshot};

use super::batch::Batcher;
use super::{GameRow, RoomRow, SeatsRow, Store, StoreError};
use crate::server::input::Code;
use crate::server::metrics::Metrics;

/// Keeps the batch's one notice under Postgres's 8,000 bytes.
const MAX_BATCH: usize = 1_000;

/// A room's next version. Most saves have neither of the boxed parts.
pub struct Save {
    pub room: RoomRow,
    /// The seats, if they have changed.
    pub seats: Option<Box<SeatsRow>>,
    /// The game that this version finishes.
    pub game: Option<Box<GameRow>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saved {
    Committed,
    /// Someone else wrote that version first. Nothing was written.
    Conflict,
    /// It may have been committed, may yet be, or may never be.
    Unknown,
}

type Job = (Save, oneshot::Sender<Saved>);

/// Each room has at most one save in flight, which bounds the queue.
#[derive(Clone)]
pub struct Writer(mpsc::UnboundedSender<Job>);

impl Writer {
    /// Starts the writer's task, which runs until every handle to it is dropped.
    pub fn start(store: &Store, metrics: Arc<Metrics>) -> Self {
        let (sender, jobs) = mpsc::unbounded_channel();
        tokio::spawn(run(Batcher::new(store), jobs, metrics));
        Self(sender)
    }

    /// Replaces the version before `save.room.version`, if the database still holds that one.
    pub async fn save(&self, save: Save) -> Saved {
        let (reply, outcome) = oneshot::channel();
        _ = self.0.send((save, reply));
        outcome.await.unwrap_or(Saved::Unknown)
    }
}

async fn run(mut batcher: Batcher, mut queue: mpsc::UnboundedReceiver<Job>, metrics: Arc<Metrics>) {
    let mut jobs = Vec::new();

    while queue.recv_many(&mut jobs, MAX_BATCH).await > 0 {
        // Locking rows in key order keeps two servers' batches from deadlocking.
        jobs.sort_unstable_by_key(|(save, _)| save.room.code);
        // A room's task that died in a save can be followed by another in the same batch.
        jobs.dedup_by_key(|(save, _)| save.room.code);
        let (saves, replies): (Vec<_>, Vec<_>) = jobs.drain(..).unzip();

        let started = Instant::now();
        let outcomes = commit(&mut batcher, &saves).await;
        metrics.commit_seconds.observe(started.elapsed().as_secs_f64());
        metrics.batch_size.observe(saves.len() as f64);

        for (reply, outcome) in replies.into_iter().zip(outcomes) {
            _ = reply.send(outcome);
        }
        // Players hear of this batch first. Under load, that also makes the next one larger.
        tokio::task::yield_now().await;
    }
}

async fn commit(batcher: &mut Batcher, saves: &[Save]) -> Vec<Saved> {
    let was_connected = batcher.is_connected();
    match batcher.write(saves).await {
        Ok(written) => outcomes(saves, &written, Saved::Conflict),
        // One room's bad row must not fail the others.
        Err(error) if error.broke_a_constraint() && saves.len() > 1 => {
            let mut outcomes = Vec::new();
            for save in saves.chunks(1) {
                outcomes.extend(Box::pin(commit(batcher, save)).await);
            }
            outcomes
        }
        // The connection may have died while idle, so try a new one. If the first try was
        // committed after all, the second looks like a conflict, which therefore proves nothing.
        Err(StoreError::Other(_)) if was_connected => match batcher.write(saves).await {
            Ok(written) => outcomes(saves, &written, Saved::Unknown),
            Err(error) => failed(saves, &error),
        },
        Err(error) => failed(saves, &error),
    }
}

fn outcomes(saves: &[Save], written: &HashSet<Code>, otherwise: Saved) -> Vec<Saved> {
    saves
        .iter()
        .map(|save| if written.contains(&save.room.code) { Saved::Committed } else { otherwise })
        .collect()
}

fn failed(saves: &[Save], error: &StoreError) -> Vec<Saved> {
    tracing::error!(rooms = saves.len(), "cannot save: {error}");
    vec![Saved::Unknown; saves.len()]
}
