//! Sign-ups, accounts and sessions.

mod email_change;
mod hasher;
mod manage;
mod revocation;
mod session;
mod sign_up;

use std::sync::Arc;
use std::time::Duration;

pub use revocation::{Revocations, Watch};
pub use session::{SESSION_LIFETIME, Session};

use super::clock::Clock;
use super::config::Config;
use super::input::Email;
use super::mail::{Letterhead, Outbox};
use super::store::{Batcher, Expiring, RateCounter, SessionRow, Store, StoreError, StoreResult};
use super::token::Hash;
use hasher::Hasher;

const MAILS_PER_HOUR: i64 = 5;

#[derive(Debug, thiserror::Error)]
pub enum AccountError {
    #[error("That password is wrong, or the address has no account.")]
    BadCredentials,
    #[error("This link is incomplete, used or out of date. Ask for a new one.")]
    BadToken,
    #[error("This address is confirmed already. Sign in instead.")]
    AlreadyConfirmed,
    #[error("Another account has that address.")]
    EmailTaken,
    #[error("Confirm your address first, with the link in your mail.")]
    Unconfirmed,
    #[error("This account has been disabled. Ask whoever runs this site.")]
    Disabled,
    #[error("Sign-up is closed here. Ask whoever runs this site for an account.")]
    SignUpClosed,
    #[error("Only addresses at these domains can sign up here: {}.", .0.join(", "))]
    DomainNotAllowed(Vec<String>),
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
    letterhead: Letterhead,
    signup_open: bool,
    signup_domains: Vec<String>,
    has_limits: bool,
    sessions: Batcher<Hash, SessionRow>,
    /// Records that a session has been used.
    renewals: Batcher<Hash, ()>,
}

impl Accounts {
    pub fn new(store: Store, clock: Clock, outbox: Arc<Outbox>, config: &Config) -> Self {
        Self {
            sessions: session::reads(&store),
            renewals: session::renewals(&store, &clock),
            hasher: Hasher::new(),
            letterhead: Letterhead::new(config.site_name.clone(), config.site_url()),
            signup_domains: config.signup_domains.clone(),
            signup_open: config.signup_open,
            has_limits: config.rate_limits,
            store,
            clock,
            outbox,
        }
    }

    /// Deletes what has run out. Each kind is tried, whatever became of the others.
    pub async fn expire(&self) -> Vec<(&'static str, StoreResult<u64>)> {
        let store = &self.store;
        let now = self.clock.now();
        // A link is kept for a while after its end, so that a second try can be told that it is done.
        let week_ago = now - sign_up::SIGN_UP_LIFETIME;
        vec![
            ("sign-ups", store.expire(Expiring::SIGN_UPS, week_ago).await),
            ("confirmation links", store.expire(Expiring::CONFIRM_LINKS, week_ago).await),
            ("reset links", store.expire(Expiring::RESET_LINKS, week_ago).await),
            ("links to new addresses", store.expire(Expiring::EMAIL_LINKS, now).await),
            ("sign-ins", store.expire_sessions(now - SESSION_LIFETIME).await),
            ("counts", store.expire(Expiring::RATE_COUNTERS, now).await),
        ]
    }

    /// Counts a mail to the address, if it has not had its share.
    async fn may_mail(&self, email: &Email) -> StoreResult<bool> {
        self.count_hourly(MAILS_PER_HOUR, "mail", email).await
    }

    async fn count_hourly(&self, limit: i64, kind: &str, email: &Email) -> StoreResult<bool> {
        let key = Hash::of(&format!("{kind} {}", email.key()));
        let counter = RateCounter { key, limit, window: Duration::from_hours(1) };
        Ok(!self.has_limits || self.store.increment_counter(&counter, self.clock.now()).await?.is_ok())
    }
}
