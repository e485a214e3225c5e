use sqlx::FromRow;

use super::db::{Db, ToParam};
use super::{Account, AccountId, Notice, Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::token::Hash;

#[derive(FromRow)]
pub struct SignInRow {
    #[sqlx(flatten)]
    pub account: Account,
    #[sqlx(try_from = "i64")]
    pub used_at: Timestamp,
}

impl Store {
    /// Starts a sign-in, unless the account has been disabled or given another password since it was read.
    pub async fn add_sign_in(&self, account: &Account, token: &Hash, now: Timestamp) -> StoreResult<bool> {
        let mut tx = self.begin().await?;
        tx.lock_account(&account.id).await?;
        let insert = "INSERT INTO sign_ins (token_hash, account_id, created_at, used_at)
                      SELECT $1, id, $2, $2 FROM accounts WHERE id = $3 AND password_hash = $4 AND NOT disabled";
        let added = tx.execute(sql!(insert, token, now, account.id, account.password_hash)).await?;
        tx.commit().await.map(|()| added > 0)
    }

    pub async fn sign_in(&self, token: &Hash, used_since: Timestamp) -> StoreResult<Option<SignInRow>> {
        let query = "SELECT accounts.*, used_at FROM sign_ins JOIN accounts ON accounts.id = account_id
                     WHERE token_hash = $1 AND used_at > $2";
        self.db().await?.optional(sql!(query, token, used_since)).await
    }

    pub async fn touch_sign_in(&self, token: &Hash, now: Timestamp) -> StoreResult<()> {
        let update = "UPDATE sign_ins SET used_at = $2 WHERE token_hash = $1";
        self.db().await?.execute(sql!(update, token, now)).await.map(drop)
    }

    /// Those of `tokens` that are still signed in.
    pub async fn live_sign_ins(&self, tokens: &[Hash]) -> StoreResult<Vec<Hash>> {
        let query = sql!("SELECT token_hash FROM sign_ins WHERE token_hash IN ({list})");
        let live = self.db().await?.texts(query.list(tokens.iter().map(Hash::to_param))).await?;
        Ok(live.into_iter().map(Hash::from).collect())
    }

    /// When each of the account's sign-ins began, and when it was last used.
    pub async fn sign_in_times(&self, id: &AccountId) -> StoreResult<Vec<(Timestamp, Timestamp)>> {
        let query = "SELECT created_at, used_at FROM sign_ins WHERE account_id = $1 ORDER BY created_at";
        let rows = self.db().await?.all(sql!(query, id)).await?;
        Ok(rows
            .into_iter()
            .map(|(created_at, used_at)| (Timestamp(created_at), Timestamp(used_at)))
            .collect())
    }

    pub async fn end_sign_in(&self, token: &Hash) -> StoreResult<()> {
        let mut tx = self.begin().await?;
        let ended =
            tx.texts(sql!("DELETE FROM sign_ins WHERE token_hash = $1 RETURNING token_hash", token)).await?;
        self.commit_and_announce(tx, &notices_of(ended)).await
    }

    pub async fn expire_sign_ins(&self, used_before: Timestamp) -> StoreResult<()> {
        let mut tx = self.begin().await?;
        let ended = tx
            .texts(sql!("DELETE FROM sign_ins WHERE used_at <= $1 RETURNING token_hash", used_before))
            .await?;
        self.commit_and_announce(tx, &notices_of(ended)).await
    }
}

impl Db {
    pub(super) async fn end_sign_ins(&mut self, id: &AccountId) -> StoreResult<Vec<Notice>> {
        let delete = "DELETE FROM sign_ins WHERE account_id = $1 RETURNING token_hash";
        Ok(notices_of(self.texts(sql!(delete, id)).await?))
    }
}

fn notices_of(ended: Vec<String>) -> Vec<Notice> {
    ended.into_iter().map(|token| Notice::SignInEnded(token.into())).collect()
}
