//! Sends what waits in the outbox table, so that no reply waits for a mail server.

use std::time::Duration;

use tokio::sync::Notify;

use super::{LOG_TARGET, Smtp};
use crate::server::clock::Clock;
use crate::server::store::{Expiring, Queued, Store, StoreResult};

/// Longer than any one attempt, so that no other server takes a mail that is being sent.
const LEASE: Duration = Duration::from_secs(45);
/// How often to look for retries, and for mail left by another server.
const POLL_INTERVAL: Duration = Duration::from_secs(2);
const MAX_BACKOFF: Duration = Duration::from_mins(2);

pub struct Outbox {
    store: Store,
    clock: Clock,
    /// With none, mail is printed in the log.
    smtp: Option<Smtp>,
    queued: Notify,
}

impl Outbox {
    pub fn new(store: Store, clock: Clock, smtp: Option<Smtp>) -> Self {
        Self { store, clock, smtp, queued: Notify::new() }
    }

    /// Says that a mail has just been queued.
    pub fn wake(&self) {
        self.queued.notify_one();
    }

    /// Sends one mail, or waits for one to be due.
    pub async fn step(&self, stopping: impl Future<Output = ()>) {
        let pause = self.clock.sleep(POLL_INTERVAL);
        match self.send_next().await {
            Ok(true) => return,
            Ok(false) => {}
            Err(error) => tracing::warn!("cannot read the outbox: {error}"),
        }
        tokio::select! {
            () = self.queued.notified() => {}
            () = pause => {}
            () = stopping => {}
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

    /// Gives whether there was a mail to try.
    async fn send_next(&self) -> StoreResult<bool> {
        let now = self.clock.now();
        let Some(Queued { mail, attempts }) = self.store.claim_mail(now, now + LEASE).await? else {
            return Ok(false);
        };

        match &self.smtp {
            _ if now >= mail.expires_at => {
                tracing::error!(id = mail.id, "gave up on a mail: its link has run out")
            }
            None => tracing::info!(
                target: LOG_TARGET,
                "no SMTP server is set, so this mail is printed here\n\nTo: {}\nSubject: {}\n\n{}",
                mail.email, mail.subject, mail.body
            ),
            Some(smtp) => match smtp.send(&mail).await {
                Ok(()) => tracing::info!(id = mail.id, "sent a mail"),
                // Even a "permanent" refusal is tried again: it is often a setting that will be mended.
                Err(error) => {
                    let wait = Duration::from_secs(1 << attempts.min(16)).min(MAX_BACKOFF);
                    tracing::error!(
                        id = mail.id,
                        "cannot send a mail, and will try again in {wait:?}: {error}"
                    );
                    return self.store.postpone_mail(&mail.id, self.clock.now() + wait).await.map(|()| true);
                }
            },
        }
        self.store.delete_mail(&mail.id).await.map(|()| true)
    }
}
