//! The one writer of moves. It takes whatever saves are waiting, with no timer, and commits them
//! together: a lone move waits for nothing, and under load one commit serves hundreds.

use std::collections::HashSet;
use std::time::Instant;

use prometheus_client::metrics::histogram::Histogram;
use tokio::sync::{mpsc, oneshot};

use super::admission::Permit;
use super::batch::{self, MAX_SAVES};
use super::db::Db;
use super::{GameRow, RoomRow, SeatsRow, Store, StoreError, StoreResult};
use crate::server::input::Code;

/// Every room waits while a batch does, and one that we have given up on should not run on.
///
/// The rest has the batch planned once, to look rows up by key even while its tables are small.
const SESSION_SETTINGS: &str = "
    SELECT set_config(name, setting, FALSE) FROM (VALUES
        ('application_name', 'noughts writer'), ('lock_timeout', '100ms'), ('statement_timeout', '5s'),
        ('plan_cache_mode', 'force_generic_plan'), ('enable_seqscan', 'off'), ('enable_hashjoin', 'off'),
        ('enable_mergejoin', 'off'), ('jit', 'off')) AS settings (name, setting)";

/// A room's next version. Most saves have neither of the boxed parts.
pub struct Save {
    pub room: RoomRow,
    /// The seats, if they have changed.
    pub seats: Option<Box<SeatsRow>>,
    /// The game that this version finishes.
    pub game: Option<Box<GameRow>>,
}

impl Save {
    fn writes_other_tables(&self) -> bool {
        self.seats.is_some() || self.game.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saved {
    Committed,
    /// Someone else wrote that version first, or holds a lock that it needs. Nothing was written.
    Conflict,
}

type SaveResult = StoreResult<Saved>;

enum Job {
    Save(Save, oneshot::Sender<SaveResult>),
    Check(oneshot::Sender<StoreResult<()>>),
}

/// Each room has at most one save in flight, which bounds the queue.
#[derive(Clone)]
pub struct Writer(mpsc::UnboundedSender<Job>);

impl Writer {
    /// Starts the writer's task, which runs until every handle to it is dropped or the store is closed.
    /// It records each batch's time and size in the two histograms.
    pub fn start(store: &Store, commit_seconds: Histogram, batch_size: Histogram) -> Self {
        let (sender, jobs) = mpsc::unbounded_channel();
        let task = Task { store: store.clone(), db: None, unsaved: Vec::new(), commit_seconds, batch_size };
        tokio::spawn(store.closed.clone().run_until_cancelled_owned(task.run(jobs)));
        Self(sender)
    }

    /// Replaces the version before `save.room.version`, if the database still holds that one.
    ///
    /// After an error, it may have been committed, may yet be, or may never be.
    pub async fn save(&self, save: Save) -> SaveResult {
        let (reply, outcome) = oneshot::channel();
        _ = self.0.send(Job::Save(save, reply));
        outcome.await.unwrap_or(Err(StoreError::Interrupted))
    }

    /// Whether an empty batch succeeds, and any that a full disk has refused now would.
    pub async fn check(&self) -> StoreResult<()> {
        let (reply, outcome) = oneshot::channel();
        _ = self.0.send(Job::Check(reply));
        outcome.await.unwrap_or(Err(StoreError::Interrupted))
    }
}

/// Holds a connection of its own, so that no flood of other requests can keep a move waiting.
struct Task {
    store: Store,
    /// On Postgres, the connection, between batches.
    db: Option<Db>,
    /// The last batch that a full disk refused, until a check finds room for it.
    unsaved: Vec<Save>,
    commit_seconds: Histogram,
    batch_size: Histogram,
}

impl Task {
    async fn run(mut self, mut queue: mpsc::UnboundedReceiver<Job>) {
        if self.store.is_postgres() {
            // Taken now, before it can be closed for idling, and its place go to someone else.
            self.db = self.connection().await.ok();
        }
        let mut jobs = Vec::new();
        while queue.recv_many(&mut jobs, MAX_SAVES).await > 0 {
            let mut saves = Vec::with_capacity(jobs.len());
            let mut checks = Vec::new();
            for job in jobs.drain(..) {
                match job {
                    Job::Save(save, reply) => saves.push((save, reply)),
                    Job::Check(reply) => checks.push(reply),
                }
            }
            if !saves.is_empty() {
                self.save(saves).await;
            }
            for reply in checks {
                _ = reply.send(self.check().await);
            }
            // Players hear of this batch first. Under load, that also makes the next one larger.
            tokio::task::yield_now().await;
        }
    }

    async fn save(&mut self, mut jobs: Vec<(Save, oneshot::Sender<SaveResult>)>) {
        // A room's task that died in a save can be followed by another in the same batch.
        jobs.sort_unstable_by_key(|(save, _)| save.room.code);
        jobs.dedup_by_key(|(save, _)| save.room.code);
        jobs.sort_by_key(|(save, _)| save.writes_other_tables());
        let (saves, replies): (Vec<_>, Vec<_>) = jobs.into_iter().unzip();

        let started = Instant::now();
        let outcomes = self.commit(&saves).await;
        self.commit_seconds.observe(started.elapsed().as_secs_f64());
        self.batch_size.observe(saves.len() as f64);

        if outcomes.iter().any(|outcome| matches!(outcome, Err(StoreError::DiskFull(_)))) {
            self.unsaved = saves;
        }
        for (reply, outcome) in replies.into_iter().zip(outcomes) {
            _ = reply.send(outcome);
        }
    }

    async fn check(&mut self) -> StoreResult<()> {
        let was_connected = self.db.is_some();
        match self.write(&[]).await {
            Err(StoreError::Other(_)) if was_connected && self.db.is_none() => self.write(&[]).await?,
            written => written?,
        };
        if self.unsaved.is_empty() { Ok(()) } else { self.rehearse_unsaved().await }
    }

    /// Postgres can rewrite a row in place with no room for a new one, so only a real save shows that there is room again.
    async fn rehearse_unsaved(&mut self) -> StoreResult<()> {
        let mut never_committed = self.store.priority_begin().await?;
        let written = batch::write(&mut never_committed, &self.unsaved, &self.store.feed.origin()).await;
        if !matches!(written, Err(StoreError::DiskFull(_))) {
            self.unsaved.clear();
        }
        written.map(drop)
    }

    /// The saves that write other tables than `rooms` must come last.
    async fn commit(&mut self, saves: &[Save]) -> Vec<SaveResult> {
        let was_connected = self.db.is_some();
        match self.write(saves).await {
            Ok(written) => outcomes(saves, &written, Ok(Saved::Conflict)),
            // A whole table is locked, as while an index is built. It may be one that plain moves do not need.
            Err(error) if error.is_lock_timeout() => {
                let plain = saves.partition_point(|save| !save.writes_other_tables());
                let mut outcomes = Vec::new();
                if (1..saves.len()).contains(&plain) {
                    outcomes = Box::pin(self.commit(&saves[..plain])).await;
                }
                outcomes.resize(saves.len(), Ok(Saved::Conflict));
                outcomes
            }
            // One room's bad row must not fail the others, nor cost each of them a round trip.
            Err(error) if error.broke_a_constraint() && saves.len() > 1 => {
                let mut outcomes = Vec::new();
                for half in saves.chunks(saves.len().div_ceil(2)) {
                    outcomes.extend(Box::pin(self.commit(half)).await);
                }
                outcomes
            }
            // The connection may have died while idle, so try a new one. If the first try was
            // committed after all, the second looks like a conflict, which therefore proves nothing.
            Err(error @ StoreError::Other(_)) if was_connected && self.db.is_none() => {
                match self.write(saves).await {
                    Ok(written) => outcomes(saves, &written, Err(error)),
                    Err(error) => vec![Err(error); saves.len()],
                }
            }
            Err(error) => vec![Err(error); saves.len()],
        }
    }

    async fn write(&mut self, saves: &[Save]) -> StoreResult<HashSet<Code>> {
        let written = self.try_write(saves).await;
        if written.is_err() {
            self.store.feed.renew_origin();
        }
        written
    }

    async fn try_write(&mut self, saves: &[Save]) -> StoreResult<HashSet<Code>> {
        let origin = self.store.feed.origin();
        if !self.store.is_postgres() {
            let mut tx = self.store.primary.begin(Permit::default()).await?;
            let written = batch::write(&mut tx, saves, &origin).await?;
            return tx.commit().await.map(|()| written);
        }
        let mut db = self.connection().await?;
        let written = batch::write(&mut db, saves, &origin).await;
        let wrote_nothing = |error: &StoreError| error.broke_a_constraint() || error.is_lock_timeout();
        if written.as_ref().err().is_none_or(wrote_nothing) {
            self.db = Some(db);
        }
        written
    }

    /// Takes the writer's connection to Postgres, or opens one.
    async fn connection(&mut self) -> StoreResult<Db> {
        if let Some(db) = self.db.take() {
            return Ok(db);
        }
        let mut db = match self.store.primary.acquire(Permit::default()).await {
            // The writer's connection comes before any other of ours.
            Err(StoreError::TooManyConnections(_)) => {
                self.store.pool.close_one_idle().await;
                self.store.primary.acquire(Permit::default()).await?
            }
            acquired => acquired?,
        };
        db.close_on_drop();
        db.execute(sql!(SESSION_SETTINGS)).await?;
        Ok(db)
    }
}

fn outcomes(saves: &[Save], written: &HashSet<Code>, otherwise: SaveResult) -> Vec<SaveResult> {
    let outcome = |code| if written.contains(code) { Ok(Saved::Committed) } else { otherwise.clone() };
    saves.iter().map(|save| outcome(&save.room.code)).collect()
}
