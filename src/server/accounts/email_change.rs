//! Changing an account's address. Only whoever can read the new one's mail learns whether it has an account.

use super::{AccountError, AccountResult, Accounts};
use crate::server::clock::DAY;
use crate::server::domain::Account;
use crate::server::input::Email;
use crate::server::language::Language;
use crate::server::mail::Message;
use crate::server::store::{EmailChange, Link, StoreResult};
use crate::server::token::Token;

impl Accounts {
    /// Mails a link to the new address. Nothing changes until it is used.
    pub async fn ask_for_email(
        &self,
        account: &Account,
        email: &Email,
        language: &Language,
    ) -> StoreResult<()> {
        if self.may_mail(email).await? {
            let token = Token::generate();
            let expires_at = self.clock.now() + DAY;
            let mail = self.letterhead.write(Message::ConfirmEmail(&token), email, language, expires_at);
            self.store.add_email_link(account, &Link { token: token.hash(), expires_at }, &mail).await?;
            self.outbox.wake();
        }
        Ok(())
    }

    /// The link must be one that this account asked for.
    pub async fn confirm_email(
        &self,
        account: Account,
        token: &Token,
        language: &Language,
    ) -> AccountResult<Account> {
        let email = self.store.email_of_link(&account.id, &token.hash(), self.clock.now()).await?;
        let email = email.ok_or(AccountError::BadToken)?;
        self.check_domain(&email)?;
        self.set_email(account, email, language).await
    }

    /// Makes the change, and tells the old address.
    pub async fn set_email(
        &self,
        account: Account,
        email: Email,
        language: &Language,
    ) -> AccountResult<Account> {
        let expires_at = self.clock.now() + 7 * DAY;
        let notice = self.letterhead.write(Message::EmailChanged, &account.email, language, expires_at);
        match self.store.change_email(&account, &email, &notice).await? {
            EmailChange::Taken => Err(AccountError::EmailTaken),
            EmailChange::Overtaken => Err(AccountError::BadToken),
            EmailChange::Made => {
                self.outbox.wake();
                Ok(Account { email, ..account })
            }
        }
    }
}
