use super::{Link, Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::domain::{Account, AccountId, Mail};
use crate::server::input::Email;
use crate::server::token::Hash;

impl Store {
    pub async fn account(&self, email: &Email) -> StoreResult<Option<Account>> {
        self.db().await?.optional(sql!("SELECT * FROM accounts WHERE email_key = $1", email.key())).await
    }

    pub async fn accounts(&self) -> StoreResult<Vec<Account>> {
        let query = "SELECT * FROM accounts WHERE deleted_at IS NULL ORDER BY created_at, id";
        self.long_db().await?.all(sql!(query)).await
    }

    /// Adds the account and ends every sign-up for its address. Gives false if the address is taken.
    pub async fn create_account(&self, account: &Account) -> StoreResult<bool> {
        let key = account.email.key();
        let mut tx = self.begin().await?;
        let Account { id, email, name, password_hash, created_at, .. } = account;
        let insert = "INSERT INTO accounts (id, email, email_key, name, password_hash, disabled, created_at)
                      VALUES ($1, $2, $3, $4, $5, FALSE, $6) ON CONFLICT (email_key) DO NOTHING";
        if tx.execute(sql!(insert, id, email, key, name, password_hash, created_at)).await? == 0 {
            return Ok(false);
        }
        let waiting = self.among("SELECT id FROM sign_ups WHERE email_key = $2");
        let pass_links = "UPDATE confirm_links SET sign_up_id = NULL, account_id = $1 WHERE sign_up_id";
        tx.execute(sql!(format!("{pass_links} {waiting}"), id, key)).await?;
        tx.execute(sql!("DELETE FROM sign_ups WHERE email_key = $1", key)).await?;
        tx.commit().await.map(|()| true)
    }

    /// Sets the password, voids the links that reset it or change the address, and ends every session.
    ///
    /// Gives false if the password has changed since `account` was read: whatever allowed this
    /// change, an old password or a link, may have been voided by that one.
    pub async fn set_password(&self, account: &Account, hash: &str) -> StoreResult<bool> {
        let mut tx = self.begin_for(&account.id).await?;
        let update = "UPDATE accounts SET password_hash = $3 WHERE id = $1 AND password_hash = $2";
        if tx.execute(sql!(update, account.id, account.password_hash, hash)).await? == 0 {
            return Ok(false);
        }
        for links in ["reset_links", "email_links"] {
            tx.execute(sql!(format!("DELETE FROM {links} WHERE account_id = $1"), account.id)).await?;
        }
        let notices = tx.end_sessions(&account.id).await?;
        self.commit_and_announce(tx, &notices).await.map(|()| true)
    }

    pub async fn add_reset_link(&self, id: &AccountId, link: &Link, mail: &Mail) -> StoreResult<()> {
        let mut tx = self.begin_for(id).await?;
        let insert = "INSERT INTO reset_links (token_hash, account_id, expires_at)
                      SELECT $1, id, $3 FROM accounts WHERE id = $2 AND email = $4 AND NOT disabled";
        if tx
            .execute(sql!(self.locking(insert, "SHARE"), link.token, id, link.expires_at, mail.email))
            .await?
            > 0
        {
            tx.queue_mail(mail).await?;
        }
        tx.commit().await
    }

    pub async fn account_of_reset_link(&self, link: &Hash, now: Timestamp) -> StoreResult<Option<Account>> {
        let query = "SELECT * FROM accounts WHERE NOT disabled
                     AND id = (SELECT account_id FROM reset_links WHERE token_hash = $1 AND expires_at > $2)";
        self.db().await?.optional(sql!(query, link, now)).await
    }

    /// Disabling also ends every session.
    pub async fn set_disabled(&self, id: &AccountId, disabled: bool) -> StoreResult<()> {
        let mut tx = self.begin_for(id).await?;
        let update = "UPDATE accounts SET disabled = $2 WHERE id = $1 AND deleted_at IS NULL";
        tx.execute(sql!(update, id, disabled)).await?;
        let notices = if disabled { tx.end_sessions(id).await? } else { Vec::new() };
        self.commit_and_announce(tx, &notices).await
    }
}
