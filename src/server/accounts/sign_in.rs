//! Proving a password, and staying signed in.

use std::net::IpAddr;
use std::time::Duration;

use super::{AccountError, AccountResult, Accounts};
use crate::server::clock::{Clock, DAY};
use crate::server::input::{Email, Password};
use crate::server::store::{Account, Loader, SignInRow, Store, StoreResult, Tally};
use crate::server::token::{Hash, Token};

/// From its last use.
pub const SIGN_IN_LIFE: Duration = DAY.saturating_mul(30);
/// A use is written down at most this often.
const RENEW_EVERY: Duration = Duration::from_hours(1);
const WRONG_PASSWORDS: i64 = 10;
const WRONG_PASSWORDS_WINDOW: Duration = Duration::from_mins(15);

#[derive(Clone)]
pub struct SignIn {
    pub account: Account,
    pub token: Hash,
    /// Whether this use pushed back its end, so that the cookie's should follow.
    pub renewed: bool,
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
        match (self.check_password(&guesses, password, &claims.hashes()).await?, claims.account) {
            (Some(0), Some(account)) if account.disabled => Err(AccountError::Disabled),
            (Some(0), Some(account)) => Ok(account),
            (Some(_), _) => Err(AccountError::Unconfirmed),
            (None, _) => Err(AccountError::BadCredentials),
        }
    }

    pub async fn start_sign_in(&self, account: &Account) -> AccountResult<Token> {
        let token = Token::generate();
        let started = self.store.add_sign_in(account, &token.hash(), self.clock.now()).await?;
        if started { Ok(token) } else { Err(AccountError::BadCredentials) }
    }

    /// The sign-in that a cookie holds, if it has not ended.
    pub async fn resume(&self, token: &Token) -> StoreResult<Option<SignIn>> {
        let (token, now) = (token.hash(), self.clock.now());
        let found = self.sign_ins.load(token.clone()).await?;
        let Some(SignInRow { account, used_at, .. }) = found.filter(|row| row.used_at > now - SIGN_IN_LIFE)
        else {
            return Ok(None);
        };
        // A renewal that fails is tried again at the next use.
        let renewed = now.since(used_at) >= RENEW_EVERY
            && matches!(self.renewals.load(token.clone()).await, Ok(Some(())));
        Ok(Some(SignIn { account, token, renewed }))
    }

    pub async fn sign_out(&self, sign_in: &SignIn) -> StoreResult<()> {
        self.store.end_sign_in(&sign_in.token).await
    }

    /// The first of `hashes` that `password` matches.
    ///
    /// Only a wrong password is counted. Past the limit, a right one is refused just as a wrong one
    /// is, even if the limit was reached while it waited, so guesses sent together gain nothing.
    pub(super) async fn check_password(
        &self,
        guesses: &Tally,
        password: &Password,
        hashes: &[&str],
    ) -> AccountResult<Option<usize>> {
        if !self.has_limits {
            return self.hasher.find(password, hashes).await;
        }
        self.store.check_tally(guesses, self.clock.now()).await?.map_err(AccountError::TooManyAttempts)?;
        let found = self.hasher.find(password, hashes).await?;
        let allowed = match found {
            Some(_) => self.store.check_tally(guesses, self.clock.now()).await?,
            None => self.store.add_to_tally(guesses, self.clock.now()).await?,
        };
        allowed.map(|()| found).map_err(AccountError::TooManyAttempts)
    }
}

/// The limit on guesses from one address. They are guesses at one password, so a new one starts afresh.
pub(super) fn wrong_passwords(from: IpAddr, email: &Email, account: Option<&Account>) -> Tally {
    let password = account.map_or("", |account| &account.password_hash);
    let key = Hash::of(&format!("password {from} {} {password}", email.key()));
    Tally { key, limit: WRONG_PASSWORDS, window: WRONG_PASSWORDS_WINDOW }
}

pub(super) fn loader(store: &Store) -> Loader<Hash, SignInRow> {
    let store = store.clone();
    Loader::start(move |tokens| {
        let store = store.clone();
        async move {
            let rows = store.sign_ins(&tokens).await?;
            Ok(rows.into_iter().map(|row| (row.token_hash.clone(), row)).collect())
        }
    })
}

pub(super) fn renewals(store: &Store, clock: &Clock) -> Loader<Hash, ()> {
    let (store, clock) = (store.clone(), clock.clone());
    Loader::start(move |tokens| {
        let (store, now) = (store.clone(), clock.now());
        async move {
            let renewed = store.touch_sign_ins(&tokens, now).await;
            let renewed = renewed.inspect_err(|error| tracing::warn!("cannot renew sign-ins: {error}"))?;
            Ok(renewed.into_iter().map(|token| (token, ())).collect())
        }
    })
}
