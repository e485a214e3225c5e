//! Proving a password, and staying signed in.

use std::net::IpAddr;
use std::time::Duration;

use super::{AccountError, AccountResult, Accounts};
use crate::server::clock::{Clock, DAY, Timestamp};
use crate::server::domain::{Account, AccountId, SignUp};
use crate::server::input::{Email, Password};
use crate::server::store::{Batcher, RateCounter, SessionRow, Store, StoreResult};
use crate::server::token::{Hash, Token};

/// From its last use.
pub const SESSION_LIFETIME: Duration = DAY.saturating_mul(30);
/// A use is written down at most this often.
const RENEW_INTERVAL: Duration = Duration::from_hours(1);
const WRONG_PASSWORDS: i64 = 10;
const WRONG_PASSWORDS_WINDOW: Duration = Duration::from_mins(15);

#[derive(Clone)]
pub struct Session {
    pub account: Account,
    pub token: Hash,
    /// Whether this use pushed back its end, so that the cookie's should follow.
    pub renewed: bool,
}

/// An account or a sign-up, either of which has a password.
#[derive(Clone, Copy)]
pub(super) enum Registration<'a> {
    Account(&'a Account),
    SignUp(&'a SignUp),
}

impl<'a> Registration<'a> {
    pub fn password_hash(self) -> &'a str {
        match self {
            Self::Account(account) => &account.password_hash,
            Self::SignUp(sign_up) => &sign_up.password_hash,
        }
    }
}

impl Accounts {
    /// The account that has this address and password. Only the right password learns more than "no".
    pub async fn authenticate(
        &self,
        email: &Email,
        password: &Password,
        from: IpAddr,
    ) -> AccountResult<Account> {
        let claims = self.claims(email).await?;
        let guesses = wrong_passwords(from, email, claims.account.as_ref());
        match self.check_password(&guesses, password, &claims.registrations()).await? {
            Some(Registration::Account(account)) if account.disabled => Err(AccountError::Disabled),
            Some(Registration::Account(account)) => Ok(account.clone()),
            Some(Registration::SignUp(_)) => self.check_signup_open().and(Err(AccountError::Unconfirmed)),
            None => Err(AccountError::BadCredentials),
        }
    }

    pub async fn start_session(&self, account: &Account) -> AccountResult<Token> {
        let token = Token::generate();
        let started = self.store.add_session(account, &token.hash(), self.clock.now()).await?;
        if started { Ok(token) } else { Err(AccountError::BadCredentials) }
    }

    /// The session that a cookie holds, if it has not ended.
    pub async fn resume(&self, token: &Token) -> StoreResult<Option<Session>> {
        let token = token.hash();
        let now = self.clock.now();
        let found = self.sessions.run(token.clone()).await?;
        let Some(SessionRow { account, used_at, .. }) =
            found.filter(|row| row.used_at > now - SESSION_LIFETIME)
        else {
            return Ok(None);
        };
        // A renewal that fails is tried again at the next use.
        let warn = |error: &_| tracing::warn!("cannot renew a session: {error}");
        let renewed = now.since(used_at) >= RENEW_INTERVAL
            && matches!(self.renewals.run(token.clone()).await.inspect_err(warn), Ok(Some(())));
        Ok(Some(Session { account, token, renewed }))
    }

    pub async fn sign_out(&self, session: &Session) -> StoreResult<()> {
        self.store.end_session(&session.token).await
    }

    /// When each of the account's sessions began, and when it was last used.
    pub async fn session_times(&self, id: &AccountId) -> StoreResult<Vec<(Timestamp, Timestamp)>> {
        self.store.session_times(id).await
    }

    /// The first of `registrations` who has this password.
    ///
    /// Only a wrong password is counted. Past the limit, a right one is refused just as a wrong one
    /// is, even if the limit was reached while it waited, so guesses sent together gain nothing.
    pub(super) async fn check_password<'a>(
        &self,
        guesses: &RateCounter,
        password: &Password,
        registrations: &[Registration<'a>],
    ) -> AccountResult<Option<Registration<'a>>> {
        let hashes: Vec<_> = registrations.iter().map(|each| each.password_hash()).collect();
        let find = async { Ok(self.hasher.find(password, &hashes).await?.map(|index| registrations[index])) };
        if !self.has_limits {
            return find.await;
        }
        self.store.check_counter(guesses, self.clock.now()).await?.map_err(AccountError::TooManyAttempts)?;
        let found = find.await?;
        let allowed = match found {
            Some(_) => self.store.check_counter(guesses, self.clock.now()).await?,
            None => self.store.increment_counter(guesses, self.clock.now()).await?,
        };
        allowed.map(|()| found).map_err(AccountError::TooManyAttempts)
    }
}

/// The limit on guesses from one address. They are guesses at one password, so a new one starts afresh.
pub(super) fn wrong_passwords(from: IpAddr, email: &Email, account: Option<&Account>) -> RateCounter {
    let password = account.map_or("", |account| &account.password_hash);
    let key = Hash::of(&format!("password {from} {} {password}", email.key()));
    RateCounter { key, limit: WRONG_PASSWORDS, window: WRONG_PASSWORDS_WINDOW }
}

pub(super) fn reads(store: &Store) -> Batcher<Hash, SessionRow> {
    Batcher::start(store.clone(), |store, tokens| async move {
        Ok(store.sessions(&tokens).await?.into_iter().map(|row| (row.token_hash.clone(), row)).collect())
    })
}

pub(super) fn renewals(store: &Store, clock: &Clock) -> Batcher<Hash, ()> {
    Batcher::start((store.clone(), clock.clone()), |(store, clock), tokens| async move {
        Ok(store.touch_sessions(&tokens, clock.now()).await?.into_iter().map(|token| (token, ())).collect())
    })
}
