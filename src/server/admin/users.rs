//! Accounts and sign-ups, each named by its address.

use serde::Serialize;

use super::{Admin, AdminResult};
use crate::server::accounts::AccountError;
use crate::server::clock::Timestamp;
use crate::server::domain::Account;
use crate::server::input::{Code, Email, Name, Password, Search};
use crate::server::language::Language;

#[derive(Serialize)]
pub struct UserSummary {
    email: String,
    status: &'static str,
    created_at: String,
    name: Name,
}

impl Admin {
    pub async fn account(&self, email: &Email) -> AdminResult<Account> {
        let advice =
            "`noughts user list` shows them all. One that is unconfirmed can only be confirmed or deleted";
        let missing = || format!("{email} has no account. {advice}").into();
        self.store.account(email).await?.ok_or_else(missing)
    }

    /// The accounts and then the sign-ups whose name or address matches.
    pub async fn list_users(&self, search: &Search) -> AdminResult<Vec<UserSummary>> {
        let user = |email: Email, status, created_at: Timestamp, name| UserSummary {
            email: email.to_string(),
            status,
            created_at: created_at.rfc3339_millis(),
            name,
        };
        let mut users = Vec::new();
        for Account { email, name, disabled, created_at, .. } in self.store.accounts().await? {
            users.push(user(email, if disabled { "disabled" } else { "active" }, created_at, name));
        }
        for sign_up in self.store.sign_ups().await? {
            users.push(user(sign_up.email, "unconfirmed", sign_up.created_at, sign_up.name));
        }
        users.retain(|user| search.matches(user.name.as_str()) || search.matches(&user.email));
        Ok(users)
    }

    pub async fn create_user(&self, email: &Email, name: Name, password: &Password) -> AdminResult<Account> {
        match self.accounts.create(email.clone(), name, password).await {
            Err(AccountError::AlreadyConfirmed) => Err(format!("{email} has an account already").into()),
            created => Ok(created?),
        }
    }

    pub async fn confirm_user(&self, email: &Email) -> AdminResult {
        if self.store.account(email).await?.is_some() {
            return Err(format!("{email} is confirmed already").into());
        }
        let sign_ups = self.accounts.waiting_sign_ups(email).await?;
        let missing = || format!("{email} has no sign-up. `noughts user create` makes an account");
        let newest = sign_ups.first().ok_or_else(missing)?;
        // They share a salt, so the same hash means the same password, and the same person.
        if sign_ups.iter().any(|sign_up| sign_up.password_hash != newest.password_hash) {
            let advice = "one may be a stranger's. `noughts user create` replaces them with an account";
            return Err(format!("{email} has sign-ups with different passwords, and {advice}").into());
        }
        self.accounts.confirm_sign_up(newest.clone()).await?;
        Ok(())
    }

    /// Gives the tournaments in which the name is taken.
    pub async fn rename_user(&self, email: &Email, name: &Name) -> AdminResult<Vec<Code>> {
        Ok(self.cascade.rename_everywhere(&self.account(email).await?.id, name).await?)
    }

    pub async fn set_email(&self, old: &Email, new: &Email) -> AdminResult {
        match self.accounts.set_email(self.account(old).await?, new.clone(), Language::english()).await {
            Err(AccountError::EmailTaken) => Err(format!("{new} has an account already").into()),
            changed => Ok(changed.map(drop)?),
        }
    }

    pub async fn set_password(&self, account: Account, password: &Password) -> AdminResult {
        self.accounts.set_password(account, password).await?;
        Ok(())
    }

    /// Gives how many rooms that closed or left.
    pub async fn disable_user(&self, email: &Email) -> AdminResult<usize> {
        Ok(self.cascade.disable(&self.account(email).await?.id).await?)
    }

    pub async fn enable_user(&self, email: &Email) -> AdminResult {
        Ok(self.store.set_disabled(&self.account(email).await?.id, false).await?)
    }

    /// Deletes an account or a sign-up. Gives false if some of the work is left for a server.
    pub async fn delete_user(&self, email: &Email) -> AdminResult<bool> {
        if self.store.account(email).await?.is_none() && self.store.delete_sign_ups_for(email).await? > 0 {
            return Ok(true);
        }
        Ok(self.cascade.delete(&self.account(email).await?).await?.await?)
    }
}
