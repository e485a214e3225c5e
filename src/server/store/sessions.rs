use sqlx_macros::FromRow;

use super::db::{Db, Decoded};
use super::sql::ToParam;
use super::{Notice, Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::domain::{Account, AccountId};
use crate::server::token::Hash;

#[derive(Clone, FromRow)]
pub struct SessionRow {
    pub token_hash: Hash,
    #[sqlx(flatten)]
    pub account: Account,
    pub used_at: Timestamp,
}

impl Store {
    /// Starts a session, unless the account has been disabled or given another password since it was read.
    pub async fn add_session(&self, account: &Account, token: &Hash, now: Timestamp) -> StoreResult<bool> {
        // The lock has a change of password wait for this session, and so end it.
        let insert = "INSERT INTO sign_ins (token_hash, account_id, created_at, used_at)
                      SELECT $1, id, $2, $2 FROM accounts WHERE id = $3 AND password_hash = $4 AND NOT disabled";
        let insert = self.locking(insert, "SHARE");
        let mut db = self.db_for(&account.id).await?;
        Ok(db.execute(sql!(insert, token, now, account.id, account.password_hash)).await? > 0)
    }

    /// Those of `tokens` that are signed in. This goes ahead of visitors' own queries.
    pub async fn sessions(&self, tokens: &[Hash]) -> StoreResult<Vec<SessionRow>> {
        let signed_in = self.among("SELECT account_id FROM sign_ins WHERE token_hash IN ({list})");
        let query = format!(
            "SELECT token_hash, accounts.*, used_at FROM sign_ins JOIN accounts ON accounts.id = account_id
             WHERE token_hash IN ({{list}}) AND accounts.id {signed_in}"
        );
        let rows = self.priority_db().await?.all(sql!(query).list(tokens.iter().map(Hash::to_param))).await?;
        let readable = |Decoded(row)| row.inspect_err(|error| tracing::error!("a session: {error}")).ok();
        Ok(rows.into_iter().filter_map(readable).collect())
    }

    /// Records a use of each session, and gives those for which it could.
    pub async fn touch_sessions(&self, tokens: &[Hash], now: Timestamp) -> StoreResult<Vec<Hash>> {
        let used = self.among_unlocked("SELECT token_hash FROM sign_ins WHERE token_hash IN ({list})");
        let update = format!("UPDATE sign_ins SET used_at = $1 WHERE token_hash {used} RETURNING token_hash");
        let update = sql!(update, now);
        let touched = self.priority_db().await?.texts(update.list(tokens.iter().map(Hash::to_param))).await?;
        Ok(touched.into_iter().map(Hash::from).collect())
    }

    /// When each of the account's sessions began, and when it was last used.
    pub async fn session_times(&self, id: &AccountId) -> StoreResult<Vec<(Timestamp, Timestamp)>> {
        let query = "SELECT created_at, used_at FROM sign_ins WHERE account_id = $1 ORDER BY created_at";
        let rows = self.db().await?.all(sql!(query, id)).await?;
        Ok(rows.into_iter().map(|(created, used)| (Timestamp(created), Timestamp(used))).collect())
    }

    pub async fn end_session(&self, token: &Hash) -> StoreResult<()> {
        let mut tx = self.begin().await?;
        let ended =
            tx.texts(sql!("DELETE FROM sign_ins WHERE token_hash = $1 RETURNING token_hash", token)).await?;
        self.commit_and_announce(tx, &session_notices(ended)).await
    }
}

impl Db {
    pub(super) async fn end_sessions(&mut self, id: &AccountId) -> StoreResult<Vec<Notice>> {
        let delete = "DELETE FROM sign_ins WHERE account_id = $1 RETURNING token_hash";
        Ok(session_notices(self.texts(sql!(delete, id)).await?))
    }
}

pub(super) fn session_notices(ended: Vec<String>) -> Vec<Notice> {
    ended.into_iter().map(|token| Notice::SessionEnded(token.into())).collect()
}
