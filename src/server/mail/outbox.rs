//! Sends what waits in the outbox table, so that no reply waits for a mail server.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Notify, Semaphore};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::smtp::{Outlook, SendError};
use super::{LOG_TARGET, Smtp};
use crate::server::clock::Clock;
use crate::server::store::{Expiring, Queued, Store, StoreResult};

/// How long a mail is hidden from other servers. It outlasts connecting, and is renewed while the mail is sent.
const LEASE: Duration = Duration::from_secs(45);
const RENEWAL_INTERVAL: Duration = Duration::from_secs(10);
/// How often to look for retries, and for mail left by another server.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
/// Mails go one at a time, as providers like, but the next waits no longer than this for one that is slow.
const HEAD_START: Duration = Duration::from_secs(1);
const MAX_IN_FLIGHT: usize = 32;

pub struct Outbox {
    store: Store,
    clock: Clock,
    /// With none, mail is printed in the log.
    smtp: Option<Smtp>,
    queued: Notify,
    in_flight: Arc<Semaphore>,
}

enum Attempt {
    NothingDue,
    Made,
    ServerFailed(SendError),
}

impl Outbox {
    pub fn new(store: Store, clock: Clock, smtp: Option<Smtp>) -> Self {
        Self { store, clock, smtp, queued: Notify::new(), in_flight: Semaphore::new(MAX_IN_FLIGHT).into() }
    }

    /// Says that a mail has just been queued.
    pub fn wake(&self) {
        self.queued.notify_one();
    }

    /// A stop lets the mails in hand finish, among `tasks`, so that they are not sent again after a restart.
    pub async fn run(self: Arc<Self>, stopping: CancellationToken, tasks: TaskTracker) {
        let mut failures = 0;
        while !stopping.is_cancelled() {
            let poll = self.clock.sleep(POLL_INTERVAL);
            let attempt = self.send_next(&tasks).await;
            match attempt.inspect_err(|error| tracing::warn!("cannot read the outbox: {error}")) {
                Ok(Attempt::Made) => failures = 0,
                Ok(Attempt::ServerFailed(error)) => {
                    failures += 1;
                    let wait = backoff(failures, &error);
                    let pause = self.clock.sleep(wait);
                    tracing::error!("cannot send any mail, and will try again in {wait:?}: {error}");
                    stopping.run_until_cancelled(pause).await;
                }
                Ok(Attempt::NothingDue) | Err(_) => tokio::select! {
                    () = self.queued.notified() => {}
                    () = poll => {}
                    () = stopping.cancelled() => {}
                },
            }
        }
    }

    /// Drops the mails whose links have run out, so that a backlog of them delays no other.
    pub async fn expire(&self) -> StoreResult<u64> {
        let dropped = self.store.expire(Expiring::MAIL, self.clock.now()).await?;
        if dropped > 0 {
            tracing::error!(mails = dropped, "gave up on mails whose links have run out");
        }
        Ok(dropped)
    }

    async fn send_next(self: &Arc<Self>, tasks: &TaskTracker) -> StoreResult<Attempt> {
        let Ok(slot) = self.in_flight.clone().try_acquire_owned() else { return Ok(Attempt::NothingDue) };
        let now = self.clock.now();
        let Some(queued) = self.store.claim_mail(now, now + LEASE).await? else {
            return Ok(Attempt::NothingDue);
        };
        let mail = &queued.mail;
        match &self.smtp {
            _ if now >= mail.expires_at => {
                tracing::error!(id = mail.id, "gave up on a mail: its link has run out")
            }
            None => tracing::info!(
                target: LOG_TARGET,
                "no SMTP server is set, so this mail is printed here\n\nTo: {}\nSubject: {}\n\n{}",
                mail.email, mail.subject, mail.body
            ),
            Some(smtp) => {
                let connection = match smtp.connect().await {
                    Ok(connection) => connection,
                    Err(error) => {
                        return self
                            .store
                            .postpone_mail(&mail.id, now)
                            .await
                            .map(|()| Attempt::ServerFailed(error));
                    }
                };
                let outbox = self.clone();
                let smtp = smtp.clone();
                let delivery = tasks.spawn(async move {
                    if let Err(error) = outbox.see_through(&queued, smtp.send(connection, &queued.mail)).await
                    {
                        tracing::warn!(id = queued.mail.id, "cannot record what became of a mail: {error}");
                    }
                    drop(slot);
                });
                _ = timeout(HEAD_START, delivery).await;
                return Ok(Attempt::Made);
            }
        }
        self.store.delete_mail(&mail.id).await.map(|()| Attempt::Made)
    }

    /// Keeps the mail's lease for as long as `sending` takes, and records how it ends.
    async fn see_through(
        &self,
        Queued { mail, attempts }: &Queued,
        sending: impl Future<Output = Result<(), SendError>>,
    ) -> StoreResult<()> {
        let mut sending = std::pin::pin!(sending);
        let sent = loop {
            tokio::select! {
                sent = &mut sending => break sent,
                () = self.clock.sleep(RENEWAL_INTERVAL) => {
                    _ = self.store.postpone_mail(&mail.id, self.clock.now() + LEASE).await;
                }
            }
        };
        match sent {
            Ok(()) => tracing::info!(id = mail.id, "sent a mail"),
            Err(error) if error.outlook == Outlook::Hopeless => {
                tracing::error!(id = mail.id, "gave up on a mail: {error}")
            }
            Err(error) => {
                let wait = backoff(*attempts, &error);
                self.store.postpone_mail(&mail.id, self.clock.now() + wait).await?;
                tracing::error!(id = mail.id, "cannot send a mail, and will try again in {wait:?}: {error}");
                return Ok(());
            }
        }
        self.store.delete_mail(&mail.id).await
    }
}

/// Doubles with each failure. Providers lock out a sender who keeps repeating a wrong password.
fn backoff(failures: i64, error: &SendError) -> Duration {
    let (first, longest) = match error.outlook {
        Outlook::MaySucceed => (Duration::from_secs(2), Duration::from_mins(2)),
        Outlook::NeedsChange | Outlook::Hopeless => (Duration::from_mins(1), Duration::from_mins(30)),
    };
    (first * (1 << (failures - 1).clamp(0, 8))).min(longest)
}
