use super::db::Db;
use super::{Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::domain::{Mail, SignUp};
use crate::server::input::Email;
use crate::server::token::Hash;

/// What is stored of a link in a mail.
pub struct Link {
    pub token: Hash,
    pub expires_at: Timestamp,
}

/// What a confirmation link leads to.
pub enum ConfirmLink {
    Waiting(SignUp),
    Confirmed,
    Unknown,
}

impl Store {
    /// Records the sign-up unless it is there already, and with it a link to it and a mail.
    pub async fn save_sign_up(
        &self,
        sign_up: &SignUp,
        link: Option<&Link>,
        mail: Option<&Mail>,
    ) -> StoreResult<()> {
        let mut tx = self.begin().await?;
        let SignUp { id, email, name, password_hash, created_at } = sign_up;
        let insert = "INSERT INTO sign_ups (id, email, email_key, name, password_hash, created_at)
                      VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO NOTHING";
        tx.execute(sql!(insert, id, email, email.key(), name, password_hash, created_at)).await?;
        if let Some(link) = link {
            let insert = "INSERT INTO confirm_links (token_hash, sign_up_id, expires_at) VALUES ($1, $2, $3)";
            tx.execute(sql!(insert, link.token, id, link.expires_at)).await?;
        }
        if let Some(mail) = mail {
            tx.queue_mail(mail).await?;
        }
        tx.commit().await
    }

    /// The sign-ups for an address that were made after `since`, newest first.
    pub async fn sign_ups_for(&self, email: &Email, since: Timestamp) -> StoreResult<Vec<SignUp>> {
        let query =
            "SELECT * FROM sign_ups WHERE email_key = $1 AND created_at > $2 ORDER BY created_at DESC";
        self.db().await?.all(sql!(query, email.key(), since)).await
    }

    pub async fn sign_ups(&self) -> StoreResult<Vec<SignUp>> {
        self.long_db().await?.all(sql!("SELECT * FROM sign_ups ORDER BY created_at, id")).await
    }

    pub async fn delete_sign_ups_for(&self, email: &Email) -> StoreResult<u64> {
        let mut tx = self.begin().await?;
        let deleted = tx.forget_address(email).await?;
        tx.commit().await.map(|()| deleted)
    }

    pub async fn confirm_link(&self, token: &Hash, now: Timestamp) -> StoreResult<ConfirmLink> {
        let mut db = self.db().await?;
        let waiting = "SELECT * FROM sign_ups
                       WHERE id = (SELECT sign_up_id FROM confirm_links WHERE token_hash = $1 AND expires_at > $2)";
        if let Some(sign_up) = db.optional(sql!(waiting, token, now)).await? {
            return Ok(ConfirmLink::Waiting(sign_up));
        }
        let used = "SELECT COUNT(*) FROM confirm_links WHERE token_hash = $1 AND account_id IS NOT NULL";
        let is_used = db.number(sql!(used, token)).await? > 0;
        Ok(if is_used { ConfirmLink::Confirmed } else { ConfirmLink::Unknown })
    }
}

impl Db {
    /// Deletes the address's waiting mail and its sign-ups. Gives the number of sign-ups.
    pub(super) async fn forget_address(&mut self, email: &Email) -> StoreResult<u64> {
        self.execute(sql!("DELETE FROM outbox WHERE email_key = $1", email.key())).await?;
        self.execute(sql!("DELETE FROM sign_ups WHERE email_key = $1", email.key())).await
    }
}
