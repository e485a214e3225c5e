//! The jobs that run for as long as the server does.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::clock::Timestamp;
use super::live::STALL;
use super::store::{Feed, HEARTBEAT, Notice, Store, StoreResult};
use super::{Services, rooms};

const SWEEP_INTERVAL: Duration = Duration::from_mins(5);
/// A room or tournament that has changed more lately is still some server's.
const ABANDONED_AFTER: Duration = Duration::from_mins(1);
const RESUME_INTERVAL: Duration = Duration::from_secs(30);
/// Counting reads the whole queue, so it is done by the clock, and not for each mail.
const COUNT_MAIL_INTERVAL: Duration = Duration::from_secs(5);
const CENSUS_INTERVAL: Duration = Duration::from_mins(1);

pub fn start(services: &Arc<Services>, store: &Store) {
    until_stopped(services, beat(services.clone()));
    until_stopped(services, follow_changes(services.clone(), store.feed()));
    until_stopped(services, sweep(services.clone(), store.clone()));
    until_stopped(services, resume_account_changes(services.clone()));
    if store.is_postgres() {
        until_stopped(services, adopt_clocks(services.clone()));
    }
    if services.config.metrics_listen.is_some() {
        until_stopped(services, count_mail(services.clone(), store.clone()));
        until_stopped(services, take_census(services.clone(), store.clone()));
    }
    let tournaments = services.tournaments.clone();
    until_stopped(services, async move { tournaments.follow_games().await });
    let presence = services.live.presence.clone();
    until_stopped(services, async move { presence.run().await });
    services.tasks.spawn(services.outbox.clone().run(services.stopping.clone(), services.tasks.clone()));
}

fn until_stopped(services: &Services, job: impl Future<Output = ()> + Send + 'static) {
    services.tasks.spawn(services.stopping.clone().run_until_cancelled_owned(job));
}

async fn take_census(services: Arc<Services>, store: Store) {
    loop {
        let pause = services.clock.sleep(CENSUS_INTERVAL);
        if let Ok(census) = store.census().await {
            services.metrics.record(&census);
        }
        pause.await;
    }
}

async fn count_mail(services: Arc<Services>, store: Store) {
    loop {
        if let Ok(waiting) = store.count_mail().await {
            services.metrics.mail_queue.set(waiting);
        }
        services.clock.sleep(COUNT_MAIL_INTERVAL).await;
    }
}

async fn sweep(services: Arc<Services>, store: Store) {
    loop {
        let pause = services.clock.sleep(SWEEP_INTERVAL);
        let mut parts = vec![("mail", services.outbox.expire().await)];
        parts.extend(services.accounts.expire().await);
        parts.extend(rooms::expire(&store, services.clock.now()).await);
        parts.push(("tournaments", store.expire_tournaments(services.clock.now()).await));
        for (part, swept) in parts {
            match swept {
                Ok(rows) => tracing::debug!(rows, "swept {part}"),
                Err(error) => tracing::warn!("cannot clear out expired {part}: {error}"),
            }
        }
        pause.await;
    }
}

async fn resume_account_changes(services: Arc<Services>) {
    loop {
        let pause = services.clock.sleep(RESUME_INTERVAL);
        if let Err(error) = services.cascade.resume_deletions().await {
            tracing::warn!("cannot look for unfinished deletions: {error}");
        }
        if let Err(error) = services.cascade.resume_adoptions().await {
            tracing::warn!("cannot finish moving a guest's games yet: {error}");
        }
        pause.await;
    }
}

/// Reads the time often, which is how [`Health`](super::live::Health) sees that the process has stood still.
async fn beat(services: Arc<Services>) {
    loop {
        tokio::time::sleep(STALL / 4).await;
        services.live.health.time();
    }
}

/// Applies what other servers and the command line have changed. The feed is also the database's heartbeat.
async fn follow_changes(services: Arc<Services>, mut feed: Feed) {
    let health = &services.live.health;
    loop {
        let asked_at = feed.is_connected().then(Instant::now);
        let mut notices = feed.next().await;
        if asked_at.is_some_and(|at| at.elapsed() > HEARTBEAT + STALL) {
            health.note_outage();
        }
        // While there is no feed, the reads that stand in for it are the heartbeat.
        while let Err(error) = catch_up(&services, notices).await {
            tracing::debug!("cannot catch up with the database yet: {error}");
            tokio::time::sleep(Duration::from_millis(500)).await;
            health.note_outage();
            notices = vec![Notice::Anything];
        }
    }
}

async fn catch_up(services: &Services, notices: Vec<Notice>) -> StoreResult<()> {
    apply(services, notices).await?;
    if services.live.health.needs_wake_up.swap(false, Relaxed) {
        wake_unattended(services, Timestamp(i64::MAX)).await?;
    }
    Ok(())
}

async fn wake_unattended(services: &Services, changed_by: Timestamp) -> StoreResult<()> {
    services.rooms.registry.wake_unattended(changed_by).await?;
    services.tournaments.registry.wake_unattended(changed_by).await
}

/// Takes over the clocks of a server that has gone for good.
async fn adopt_clocks(services: Arc<Services>) {
    loop {
        services.clock.sleep(SWEEP_INTERVAL).await;
        if let Err(error) = wake_unattended(&services, services.clock.now() - ABANDONED_AFTER).await {
            tracing::warn!("cannot look for running clocks: {error}");
        }
    }
}

async fn apply(services: &Services, notices: Vec<Notice>) -> StoreResult<()> {
    let Services { rooms, tournaments, revocations, .. } = services;
    let mut changed = Vec::new();
    let mut ended = Vec::new();
    for notice in notices {
        match notice {
            Notice::Changed(code) => changed.push(code),
            Notice::SessionEnded(token) => ended.push(token),
            Notice::Anything => {
                let refreshed =
                    rooms.registry.refresh_all().await.and(tournaments.registry.refresh_all().await);
                return refreshed.and(revocations.recheck_all().await);
            }
        }
    }
    revocations.recheck(ended).await?;
    rooms.registry.refresh(changed.clone()).await?;
    tournaments.registry.refresh(changed).await
}
