//! Changes to an account that exists.

use std::net::IpAddr;
use std::time::Duration;

use super::session::{Registration, wrong_passwords};
use super::{AccountError, AccountResult, Accounts};
use crate::server::domain::Account;
use crate::server::input::{Email, Password};
use crate::server::language::Language;
use crate::server::mail::Message;
use crate::server::store::{Link, StoreResult};
use crate::server::token::Token;

const RESET_LINK_LIFETIME: Duration = Duration::from_hours(1);

impl Accounts {
    /// Mails a reset link, if the address has an account that may sign in.
    pub async fn forgot(&self, email: &Email, language: &Language) -> StoreResult<()> {
        let Some(account) = self.store.account(email).await?.filter(|account| !account.disabled) else {
            return Ok(());
        };
        if self.may_mail(email).await? {
            let token = Token::generate();
            let expires_at = self.clock.now() + RESET_LINK_LIFETIME;
            let mail = self.letterhead.write(Message::Reset(&token), &account.email, language, expires_at);
            self.store.add_reset_link(&account.id, &Link { token: token.hash(), expires_at }, &mail).await?;
            self.outbox.wake();
        }
        Ok(())
    }

    /// Sets the password by a mailed link, and ends every session.
    pub async fn reset(&self, token: &Token, password: &Password) -> AccountResult<Account> {
        let account = self.store.account_of_reset_link(&token.hash(), self.clock.now()).await?;
        match self.set_password(account.ok_or(AccountError::BadToken)?, password).await {
            Err(AccountError::BadCredentials) => Err(AccountError::BadToken),
            changed => changed,
        }
    }

    /// Where a reset or confirmation link was mailed, which whoever holds it knows already.
    pub async fn address_of_link(&self, token: &Token) -> AccountResult<Email> {
        match self.store.account_of_reset_link(&token.hash(), self.clock.now()).await? {
            Some(account) => Ok(account.email),
            None => {
                let sign_up = self.sign_up_of_link(token).await?;
                self.check_signup_open().map(|()| sign_up.email)
            }
        }
    }

    /// Asks a signed-in person for their password again, before something that cannot be undone.
    pub async fn verify(&self, account: &Account, password: &Password, from: IpAddr) -> AccountResult<()> {
        let guesses = wrong_passwords(from, &account.email, Some(account));
        let found = self.check_password(&guesses, password, &[Registration::Account(account)]).await?;
        found.map(drop).ok_or(AccountError::BadCredentials)
    }

    /// Sets the password, unless it has changed since `account` was read, and ends every session.
    pub async fn set_password(&self, account: Account, password: &Password) -> AccountResult<Account> {
        let password_hash = self.hasher.hash(password, None).await?;
        let was_set = self.store.set_password(&account, &password_hash).await?;
        if was_set { Ok(Account { password_hash, ..account }) } else { Err(AccountError::BadCredentials) }
    }
}
