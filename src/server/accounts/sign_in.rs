//! Proving a password, and staying signed in.

use std::net::IpAddr;
use std::time::Duration;

use super::{AccountError, AccountResult, Accounts};
use crate::server::clock::{Clock, DAY, Timestamp};
use crate::server::input::{Email, Password};
use crate::server::store::{Account, AccountId, Loader, RateCounter, SignInRow, SignUp, Store, StoreResult};
use crate::server::token::{Hash, Token};

/// From its last use.
pub const SIGN_IN_LIFETIME: Duration = DAY.saturating_mul(30);
/// A use is written down at most this often.
const RENEW_INTERVAL: Duration = Duration::from_hours(1);
const WRONG_PASSWORDS: i64 = 10;
const WRONG_PASSWORDS_WINDOW: Duration = Duration::from_mins(15);

#[derive(Clone)]
pub struct SignIn {
    pub account: Account,
    pub token: Hash,
    /// Whether this use pushed back its end, so that the cookie's should follow.
    pub renewed: bool,
}

/// Whose password one may be.
#[derive(Clone, Copy)]
pub(super) enum Holder<'a> {
    Account(&'a Account),
    SignUp(&'a SignUp),
}

impl<'a> Holder<'a> {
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
        match self.check_password(&guesses, password, &claims.holders()).await? {
            Some(Holder::Account(account)) if account.disabled => Err(AccountError::Disabled),
            Some(Holder::Account(account)) => Ok(account.clone()),
            Some(Holder::SignUp(_)) => Err(AccountError::Unconfirmed),
            None => Err(AccountError::BadCredentials),
        }
    }

    pub async fn start_sign_in(&self, account: &Account) -> AccountResult<Token> {
        let token = Token::generate();
        let started = self.store.add_sign_in(account, &token.hash(), self.clock.now()).await?;
        if started { Ok(token) } else { Err(AccountError::BadCredentials) }
    }

    /// The sign-in that a cookie holds, if it has not ended.
    pub async fn resume(&self, token: &Token) -> StoreResult<Option<SignIn>> {
        let token = token.hash();
        let now = self.clock.now();
        let found = self.sign_ins.load(token.clone()).await?;
        let Some(SignInRow { account, used_at, .. }) =
            found.filter(|row| row.used_at > now - SIGN_IN_LIFETIME)
        else {
            return Ok(None);
        };
        // A renewal that fails is tried again at the next use.
        let warn = |error: &_| tracing::warn!("cannot renew a sign-in: {error}");
        let renewed = now.since(used_at) >= RENEW_INTERVAL
            && matches!(self.renewals.load(token.clone()).await.inspect_err(warn), Ok(Some(())));
        Ok(Some(SignIn { account, token, renewed }))
    }

    pub async fn sign_out(&self, sign_in: &SignIn) -> StoreResult<()> {
        self.store.end_sign_in(&sign_in.token).await
    }

    /// When each of the account's sign-ins began, and when it was last used.
    pub async fn sign_in_times(&self, id: &AccountId) -> StoreResult<Vec<(Timestamp, Timestamp)>> {
        self.store.sign_in_times(id).await
    }

    /// The first of `holders` who has this password.
    ///
    /// Only a wrong password is counted. Past the limit, a right one is refused just as a wrong one
    /// is, even if the limit was reached while it waited, so guesses sent together gain nothing.
    pub(super) async fn check_password<'a>(
        &self,
        guesses: &RateCounter,
        password: &Password,
        holders: &[Holder<'a>],
    ) -> AccountResult<Option<Holder<'a>>> {
        let hashes: Vec<_> = holders.iter().map(|holder| holder.password_hash()).collect();
        let find = async { Ok(self.hasher.find(password, &hashes).await?.map(|index| holders[index])) };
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

pub(super) fn loader(store: &Store) -> Loader<Hash, SignInRow> {
    Loader::start(store.clone(), |store, tokens| async move {
        Ok(store.sign_ins(&tokens).await?.into_iter().map(|row| (row.token_hash.clone(), row)).collect())
    })
}

pub(super) fn renewals(store: &Store, clock: &Clock) -> Loader<Hash, ()> {
    Loader::start((store.clone(), clock.clone()), |(store, clock), tokens| async move {
        Ok(store.touch_sign_ins(&tokens, clock.now()).await?.into_iter().map(|token| (token, ())).collect())
    })
}
