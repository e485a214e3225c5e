//! How a server hears of changes that it did not make: NOTIFY on Postgres, a polled table on SQLite.
//!
//! A payload is its origin, then a word for each notice. Each is only a hint to read the database again.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use sqlx::postgres::PgListener;
use sqlx::{Executor, PgPool};
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::db::Db;
use super::pool::{Pool, pool_of};
use super::rooms::change_notices;
use super::sql::{Sql, ToParam};
use super::{Notice, Store, StoreResult};
use crate::server::token::new_id;

pub(super) const CHANNEL: &str = "noughts";
/// The origin of changes that every server must hear of, the one that made them included.
pub(super) const NO_ORIGIN: &str = "-";
/// A payload must stay under Postgres's 8,000 bytes.
const NOTICES_PER_PAYLOAD: usize = 150;
/// How long a quiet feed goes unchecked, and how long the check may take.
pub const HEARTBEAT: Duration = Duration::from_secs(1);
/// How many of SQLite's notices are kept for the server to poll.
const BACKLOG: i64 = 1_000;

pub(super) struct FeedState {
    /// The origin of the notices of changes that this server's rooms already know of.
    origin: Mutex<Arc<str>>,
    /// Spares SQLite's poll its wait after a change made in this process.
    announced: Notify,
}

impl Default for FeedState {
    fn default() -> Self {
        Self { origin: Mutex::new(new_id().into()), announced: Notify::new() }
    }
}

impl FeedState {
    pub fn origin(&self) -> Arc<str> {
        self.origin.lock().expect("never poisoned").clone()
    }

    /// After a failed save, whose commit may yet land: its notice must then count as news.
    pub fn renew_origin(&self) {
        *self.origin.lock().expect("never poisoned") = new_id().into();
    }

    fn read(&self, payload: &str, notices: &mut Vec<Notice>) {
        let mut words = payload.split(' ');
        if words.next() != Some(&self.origin()) {
            notices.extend(words.map(Notice::parse));
        }
    }
}

impl Db {
    /// Sends the notices when the transaction commits.
    pub(super) async fn announce(&mut self, origin: &str, notices: &[Notice]) -> StoreResult<()> {
        let payloads = payloads(origin, notices);
        if payloads.is_empty() {
            return Ok(());
        }
        if self.is_postgres() {
            let notify = sql!("SELECT pg_notify($1, column1) FROM (VALUES {rows}) AS payloads", CHANNEL);
            return self.execute(notify.rows(1, payloads.iter().map(String::to_param))).await.map(drop);
        }
        for payload in payloads {
            let insert =
                "INSERT INTO notices SELECT COALESCE(MAX(number), 0) + 1, $1 FROM notices RETURNING number";
            let number = self.number(sql!(insert, payload)).await?;
            self.execute(sql!("DELETE FROM notices WHERE number <= $1", number - BACKLOG)).await?;
        }
        Ok(())
    }
}

fn payloads(origin: &str, notices: &[Notice]) -> Vec<String> {
    let words: Vec<_> = notices.iter().map(Notice::to_string).collect();
    words.chunks(NOTICES_PER_PAYLOAD).map(|words| format!("{origin} {}", words.join(" "))).collect()
}

impl Store {
    pub(super) async fn commit_and_announce(&self, mut tx: Db, notices: &[Notice]) -> StoreResult<()> {
        tx.announce(NO_ORIGIN, notices).await?;
        tx.commit().await?;
        self.feed.announced.notify_one();
        Ok(())
    }

    /// Runs a statement that returns the codes of what it changed, tells every server, and gives their number.
    pub(super) async fn change_and_announce(&self, change: Sql<'_>) -> StoreResult<u64> {
        let mut tx = self.begin().await?;
        let notices = change_notices(tx.texts(change).await?);
        self.commit_and_announce(tx, &notices).await.map(|()| notices.len() as u64)
    }

    pub fn feed(&self) -> Feed {
        Feed { store: self.clone(), source: None, failing: false }
    }
}

pub struct Feed {
    store: Store,
    source: Option<Source>,
    failing: bool,
}

enum Source {
    Listener(Box<PgListener>),
    Table { last_seen: i64 },
}

impl Feed {
    pub fn is_connected(&self) -> bool {
        self.source.is_some()
    }

    /// Waits for the next notices, or for a heartbeat with none. While the feed is broken, and once it is
    /// mended, they say "anything".
    pub async fn next(&mut self) -> Vec<Notice> {
        match self.try_next().await {
            Ok(notices) => {
                self.failing &= !notices.is_empty();
                notices
            }
            Err(error) => {
                self.source = None;
                if std::mem::replace(&mut self.failing, true) {
                    sleep(HEARTBEAT / 2).await;
                } else {
                    tracing::warn!("lost the database's change feed, and will poll for now: {error}");
                }
                vec![Notice::Anything]
            }
        }
    }

    async fn try_next(&mut self) -> StoreResult<Vec<Notice>> {
        let mut notices = Vec::new();
        match &mut self.source {
            None => {
                self.source = Some(self.connect().await?);
                notices.push(Notice::Anything);
            }
            Some(Source::Listener(listener)) => match timeout(HEARTBEAT, listener.try_recv()).await {
                Ok(first) => {
                    let first = first?.ok_or(sqlx::Error::Io(std::io::ErrorKind::ConnectionReset.into()))?;
                    let buffered = std::iter::from_fn(|| listener.next_buffered());
                    for notification in std::iter::once(first).chain(buffered) {
                        self.store.feed.read(notification.payload(), &mut notices);
                    }
                }
                // Only asking shows whether a quiet connection is still there.
                Err(_) => _ = timeout(HEARTBEAT * 2, listener.execute("")).await??,
            },
            Some(Source::Table { last_seen }) => {
                _ = timeout(HEARTBEAT, self.store.feed.announced.notified()).await;
                let query = "SELECT number, payload FROM notices WHERE number > $1 ORDER BY number";
                for (number, payload) in
                    self.store.priority_db().await?.all::<(i64, String)>(sql!(query, *last_seen)).await?
                {
                    if std::mem::replace(last_seen, number) + 1 != number {
                        notices.push(Notice::Anything);
                    }
                    self.store.feed.read(&payload, &mut notices);
                }
            }
        }
        Ok(notices)
    }

    async fn connect(&self) -> StoreResult<Source> {
        match &self.store.pool {
            Pool::Postgres(pool) => timeout(HEARTBEAT * 2, listen(pool)).await?,
            Pool::Sqlite(..) => {
                let newest = sql!("SELECT COALESCE(MAX(number), 0) FROM notices");
                Ok(Source::Table { last_seen: self.store.priority_db().await?.number(newest).await? })
            }
        }
    }
}

async fn listen(like: &PgPool) -> StoreResult<Source> {
    // A pool of its own: a dropped listener keeps its place in one until its connection answers.
    let options = (*like.connect_options()).clone().application_name("noughts listener");
    let mut listener = PgListener::connect_with(&pool_of(1).connect_lazy_with(options)).await?;
    listener.eager_reconnect(false);
    listener.listen(CHANNEL).await?;
    Ok(Source::Listener(Box::new(listener)))
}
