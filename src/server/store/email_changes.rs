//! Changing an account's address.

use super::{Link, Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::domain::{Account, AccountId, Mail};
use crate::server::input::Email;
use crate::server::token::Hash;

pub enum EmailChange {
    Made,
    /// Another account has the address.
    Taken,
    /// The account's address or password has changed since it was read, which voids its links.
    Overtaken,
}

impl Store {
    /// `mail` carries the link to the new address.
    pub async fn add_email_link(&self, account: &Account, link: &Link, mail: &Mail) -> StoreResult<()> {
        let mut tx = self.begin_for(&account.id).await?;
        let insert = "INSERT INTO email_links (token_hash, account_id, email, expires_at)
                      SELECT $1, id, $4, $5 FROM accounts WHERE id = $2 AND password_hash = $3";
        let insert = self.locking(insert, "SHARE");
        if tx
            .execute(sql!(insert, link.token, account.id, account.password_hash, mail.email, link.expires_at))
            .await?
            > 0
        {
            tx.queue_mail(mail).await?;
        }
        tx.commit().await
    }

    pub async fn email_of_link(
        &self,
        id: &AccountId,
        link: &Hash,
        now: Timestamp,
    ) -> StoreResult<Option<Email>> {
        let query =
            "SELECT email FROM email_links WHERE token_hash = $1 AND account_id = $2 AND expires_at > $3";
        Ok(self.db().await?.texts(sql!(query, link, id, now)).await?.pop().map(Email::from))
    }

    /// Voids every link that the account has been mailed, and any sign-up for either address. `notice` goes to the old one.
    pub async fn change_email(
        &self,
        account: &Account,
        email: &Email,
        notice: &Mail,
    ) -> StoreResult<EmailChange> {
        let Account { id, email: old, password_hash, .. } = account;
        let mut tx = self.begin_for(id).await?;
        let update = "UPDATE accounts SET email = $2, email_key = $3 WHERE id = $1 AND email = $4 AND password_hash = $5";
        match tx.execute(sql!(update, id, email, email.key(), old, password_hash)).await {
            Err(error) if error.broke_a_constraint() => return Ok(EmailChange::Taken),
            Err(error) => return Err(error),
            Ok(0) => return Ok(EmailChange::Overtaken),
            Ok(_) => {}
        }
        for links in ["email_links", "reset_links", "confirm_links"] {
            tx.execute(sql!(format!("DELETE FROM {links} WHERE account_id = $1"), id)).await?;
        }
        tx.forget_address(old).await?;
        tx.forget_address(email).await?;
        tx.queue_mail(notice).await?;
        tx.commit().await.map(|()| EmailChange::Made)
    }
}
