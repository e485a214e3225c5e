//! Sign-ups, accounts and sign-ins.

mod hasher;
mod manage;
mod sign_in;
mod sign_up;
mod watch;

use std::sync::Arc;
use std::time::Duration;

pub use sign_in::{SIGN_IN_LIFE, SignIn};
pub use watch::{SignInWatch, Watched};

use super::clock::Clock;
use super::config::PublicUrl;
use super::input::Email;
use super::mail::Outbox;
use super::store::{Store, StoreError, StoreResult};
use super::token::Hash;
use hasher::Hasher;

const MAILS_AN_HOUR: i64 = 5;

#[derive(Debug, thiserror::Error)]
pub enum AccountError {
    #[error("That password is wrong, or the address has no account.")]
    BadCredentials,
    #[error("This link is incomplete, used or out of date. Ask for a new one.")]
    BadToken,
    #[error("This address is confirmed already. Sign in instead.")]
    AlreadyConfirmed,
    #[error("Confirm your address first, with the link in your mail.")]
    Unconfirmed,
    #[error("This account has been disabled. Ask whoever runs this site.")]
    Disabled,
    #[error("too many wrong passwords")]
    TooManyAttempts(Duration),
    #[error("Too many people are signing in at once. Try again in a moment.")]
    Busy,
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub type AccountResult<T> = Result<T, AccountError>;

pub struct Accounts {
    store: Store,
    clock: Clock,
    hasher: Hasher,
    outbox: Arc<Outbox>,
    public_url: PublicUrl,
    has_limits: bool,
}

impl Accounts {
    pub fn new(
        store: Store,
        clock: Clock,
        outbox: Arc<Outbox>,
        public_url: PublicUrl,
        has_limits: bool,
    ) -> Self {
        Self { store, clock, hasher: Hasher::new(), outbox, public_url, has_limits }
    }

    /// Deletes the sign-ups, links, sign-ins and counts that have run out.
    pub async fn expire(&self) -> StoreResult<()> {
        let now = self.clock.now();
        self.store.expire_sign_ups_and_links(now - sign_up::SIGN_UP_LIFE).await?;
        self.store.expire_sign_ins(now - SIGN_IN_LIFE).await?;
        self.store.expire_tallies(now).await
    }

    /// Counts a mail to the address, if it has not had its share.
    async fn may_mail(&self, email: &Email) -> StoreResult<bool> {
        self.within_hourly(MAILS_AN_HOUR, "mail", email).await
    }

    async fn within_hourly(&self, limit: i64, kind: &str, email: &Email) -> StoreResult<bool> {
        let (key, hour) = (Hash::of(&format!("{kind} {}", email.key())), Duration::from_hours(1));
        Ok(!self.has_limits || self.store.tally(&key, limit, hour, self.clock.now()).await?.is_ok())
    }
}
