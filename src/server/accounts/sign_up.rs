//! From a sign-up to an account. No answer here shows whether an address has one.

use std::net::IpAddr;
use std::time::Duration;

use super::session::{Registration, wrong_passwords};
use super::{AccountError, AccountResult, Accounts};
use crate::server::clock::DAY;
use crate::server::domain::{Account, AccountId, SignUp};
use crate::server::input::{Email, Name, Password};
use crate::server::language::Language;
use crate::server::mail::Message;
use crate::server::store::{ConfirmLink, Link, StoreResult};
use crate::server::token::{Token, new_id};

pub const SIGN_UP_LIFETIME: Duration = DAY.saturating_mul(7);
const LINK_LIFETIME: Duration = DAY;

/// What is held for an address: perhaps an account, and any sign-ups, newest first.
pub(super) struct Claims {
    pub account: Option<Account>,
    pub sign_ups: Vec<SignUp>,
}

impl Claims {
    /// The account first.
    pub fn registrations(&self) -> Vec<Registration<'_>> {
        self.account
            .iter()
            .map(Registration::Account)
            .chain(self.sign_ups.iter().map(Registration::SignUp))
            .collect()
    }
}

impl Accounts {
    /// While sign-up is closed, only the operator makes accounts, even from sign-ups that came before.
    pub fn check_signup_open(&self) -> AccountResult<()> {
        if self.signup_open { Ok(()) } else { Err(AccountError::SignUpClosed) }
    }

    pub fn check_domain(&self, email: &Email) -> AccountResult<()> {
        let is_allowed = self.signup_domains.is_empty() || self.signup_domains.contains(&email.domain());
        if is_allowed { Ok(()) } else { Err(AccountError::DomainNotAllowed(self.signup_domains.clone())) }
    }

    pub async fn sign_up(
        &self,
        email: Email,
        name: Name,
        password: &Password,
        language: &Language,
    ) -> AccountResult<()> {
        let claims = self.claims(&email).await?;
        let sibling = claims.registrations().first().map(|each| each.password_hash());
        let password_hash = self.hasher.hash(password, sibling).await?;
        let sign_up = SignUp { id: new_id(), email, name, password_hash, created_at: self.clock.now() };
        Ok(self.save_and_mail(&sign_up, claims.account.is_some(), language).await?)
    }

    /// Mails a new link for the sign-up that has this address and password, if there is one.
    pub async fn resend(
        &self,
        email: &Email,
        password: &Password,
        from: IpAddr,
        language: &Language,
    ) -> AccountResult<()> {
        let Claims { account, sign_ups } = self.claims(email).await?;
        let registrations: Vec<_> = sign_ups.iter().map(Registration::SignUp).collect();
        let guesses = wrong_passwords(from, email, account.as_ref());
        if let Some(Registration::SignUp(sign_up)) =
            self.check_password(&guesses, password, &registrations).await?
        {
            self.save_and_mail(sign_up, account.is_some(), language).await?;
        }
        Ok(())
    }

    /// Needs the sign-up's password too, so that following a stranger's link cannot make their account.
    pub async fn confirm(&self, token: &Token, password: &Password, from: IpAddr) -> AccountResult<Account> {
        let sign_up = self.sign_up_of_link(token).await?;
        self.check_signup_open()?;
        self.check_domain(&sign_up.email)?;
        let guesses = wrong_passwords(from, &sign_up.email, None);
        let found = self.check_password(&guesses, password, &[Registration::SignUp(&sign_up)]).await?;
        found.ok_or(AccountError::BadCredentials)?;
        self.confirm_sign_up(sign_up).await
    }

    pub(super) async fn sign_up_of_link(&self, token: &Token) -> AccountResult<SignUp> {
        let now = self.clock.now();
        match self.store.confirm_link(&token.hash(), now).await? {
            ConfirmLink::Waiting(sign_up) if now < sign_up.created_at + SIGN_UP_LIFETIME => Ok(sign_up),
            ConfirmLink::Confirmed => Err(AccountError::AlreadyConfirmed),
            _ => Err(AccountError::BadToken),
        }
    }

    /// Makes the account with no link, on the operator's word.
    pub async fn confirm_sign_up(&self, sign_up: SignUp) -> AccountResult<Account> {
        self.insert(sign_up.email, sign_up.name, sign_up.password_hash).await
    }

    async fn insert(&self, email: Email, name: Name, password_hash: String) -> AccountResult<Account> {
        let created_at = self.clock.now();
        let account =
            Account { id: AccountId::generate(), email, name, password_hash, disabled: false, created_at };
        self.store.create_account(&account).await?.then_some(account).ok_or(AccountError::AlreadyConfirmed)
    }

    /// Makes a confirmed account, on the operator's word.
    pub async fn create(&self, email: Email, name: Name, password: &Password) -> AccountResult<Account> {
        self.insert(email, name, self.hasher.hash(password, None).await?).await
    }

    pub async fn waiting_sign_ups(&self, email: &Email) -> StoreResult<Vec<SignUp>> {
        self.store.sign_ups_for(email, self.clock.now() - SIGN_UP_LIFETIME).await
    }

    pub(super) async fn claims(&self, email: &Email) -> StoreResult<Claims> {
        let account = self.store.account(email).await?;
        Ok(Claims { account, sign_ups: self.waiting_sign_ups(email).await? })
    }

    async fn save_and_mail(
        &self,
        sign_up: &SignUp,
        has_account: bool,
        language: &Language,
    ) -> StoreResult<()> {
        let to = &sign_up.email;
        let expires_at = self.clock.now() + LINK_LIFETIME;
        // A stranger's sign-ups must not use up the mails that the owner needs for a reset.
        let was_told = has_account && !self.count_hourly(1, "account exists", to).await?;
        let (link, mail) = if was_told || !self.may_mail(to).await? {
            (None, None)
        } else if has_account {
            (None, Some(self.letterhead.write(Message::AccountExists, to, language, expires_at)))
        } else {
            let token = Token::generate();
            let mail = self.letterhead.write(Message::Confirm(&token), to, language, expires_at);
            (Some(Link { token: token.hash(), expires_at }), Some(mail))
        };
        self.store.save_sign_up(sign_up, link.as_ref(), mail.as_ref()).await?;
        self.outbox.wake();
        Ok(())
    }
}
