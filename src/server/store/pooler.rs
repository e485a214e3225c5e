//! Finding a pooler, such as PgBouncer in transaction mode, that does not give each connection a session of its own.
//!
//! Through one, notifications never arrive, and our session settings would reach its other clients.

use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgListener};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor};
use tokio::time::timeout;

use super::StoreResult;
use super::pool::{CONNECT_TIMEOUT, pool_of, why_no_connection};
use crate::server::token::new_id;

const NOTIFY_TIMEOUT: Duration = Duration::from_secs(2);

/// Whether a notification that one connection sends reaches another. It changes no session setting.
pub async fn carries_notifications(options: &PgConnectOptions) -> StoreResult<bool> {
    let mut sender = timeout(CONNECT_TIMEOUT, options.connect()).await??;
    let pool = pool_of(1).connect_lazy_with(options.clone());
    let Ok(mut listener) = PgListener::connect_with(&pool).await else {
        return Err(why_no_connection(&pool).await);
    };
    let channel = format!("noughts_{}", new_id());
    timeout(CONNECT_TIMEOUT, listener.listen(&channel)).await??;
    timeout(CONNECT_TIMEOUT, sender.execute(AssertSqlSafe(format!(r#"NOTIFY "{channel}""#)))).await??;

    let mut is_heard = timeout(NOTIFY_TIMEOUT, listener.recv()).await.ok().transpose()?.is_some();
    // Postgres sends a notification before its next reply, so a slow network is not taken for a pooler.
    timeout(CONNECT_TIMEOUT, listener.unlisten(&channel)).await??;
    is_heard |= listener.next_buffered().is_some();

    drop(listener);
    _ = timeout(CONNECT_TIMEOUT, async { tokio::join!(sender.close(), pool.close()) }).await;
    Ok(is_heard)
}
