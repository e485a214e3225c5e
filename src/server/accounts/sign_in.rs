//! Proving a password, and staying signed in.

use std::net::IpAddr;
use std::time::Duration;

use super::{AccountError, AccountResult, Accounts};
use crate::server::clock::DAY;
use crate::server::input::{Email, Password};
use crate::server::store::{Account, SignInRow, StoreResult};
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
        match (self.check_password(email, password, &claims.hashes(), from).await?, claims.account) {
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
        let Some(SignInRow { account, used_at }) = self.store.sign_in(&token, now - SIGN_IN_LIFE).await?
        else {
            return Ok(None);
        };
        let renewed = now.since(used_at) >= RENEW_EVERY;
        if renewed {
            self.store.touch_sign_in(&token, now).await?;
        }
        Ok(Some(SignIn { account, token, renewed }))
    }

    pub async fn sign_out(&self, sign_in: &SignIn) -> StoreResult<()> {
        self.store.end_sign_in(&sign_in.token).await
    }

    /// The first of `hashes` that `password` matches.
    ///
    /// The attempt is counted first and taken back if it was right, so parallel guesses gain nothing.
    pub(super) async fn check_password(
        &self,
        email: &Email,
        password: &Password,
        hashes: &[&str],
        from: IpAddr,
    ) -> AccountResult<Option<usize>> {
        if !self.has_limits {
            return self.hasher.find(password, hashes).await;
        }
        let key = Hash::of(&format!("password {from} {}", email.key()));
        let counted =
            self.store.tally(&key, WRONG_PASSWORDS, WRONG_PASSWORDS_WINDOW, self.clock.now()).await?;
        counted.map_err(AccountError::TooManyAttempts)?;
        let found = self.hasher.find(password, hashes).await;
        if !matches!(found, Ok(None)) {
            self.store.untally(&key).await?;
        }
        found
    }
}
