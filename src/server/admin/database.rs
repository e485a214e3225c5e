//! Backing up a SQLite database, and copying it to Postgres. Neither changes it, whichever release wrote it.

use std::path::Path;

use super::AdminResult;
use crate::server::config::Config;
use crate::server::store::{Database, Store, TransferError};

pub async fn back_up(config: &Config, file: &Path) -> AdminResult {
    let store = Store::open_unchanged(config.database.must_exist()?).await?;
    store.back_up(file).await?;
    store.close().await;
    Ok(())
}

/// Gives the target's address without its password. `warn` is told what is odd about `url`, and `progress` a
/// table's name, the rows copied so far, and the rows in all.
pub async fn copy_to_postgres(
    config: &Config,
    url: &str,
    warn: impl Fn(&str),
    progress: impl FnMut(&str, i64, i64),
) -> AdminResult<String> {
    let store = Store::open_unchanged(config.database.must_exist()?).await?;
    let (target, caveats) = Database::parse(url, config.postgres_password.as_deref())
        .map_err(|problem| format!("--to {problem}"))?;
    caveats.iter().for_each(|caveat| warn(caveat));
    if !matches!(target, Database::Postgres(_)) {
        return Err(TransferError::NotPostgres.into());
    }
    let is_running = "the server is running. Stop it, so that no move is made after the copy";
    let _no_server = config.database.lock().or(Err(is_running))?;
    store.copy_into(&Store::open(&target).await?, progress).await?;
    store.close().await;
    Ok(target.to_string())
}
