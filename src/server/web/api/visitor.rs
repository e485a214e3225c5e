//! Extractors that say who is asking.

use std::net::IpAddr;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use super::errors::signed_out;
use crate::server::accounts::{SESSION_LIFETIME, Session};
use crate::server::domain::{Account, Identity};
use crate::server::input::Name;
use crate::server::token::{Hash, Token};
use crate::server::web::plumbing::cookies::{Cookies, GUEST, SESSION};
use crate::server::web::plumbing::listener::Client;
use crate::server::web::plumbing::{App, Problem, WebResult};

/// Anyone.
#[derive(Clone)]
pub struct Visitor {
    pub address: IpAddr,
    pub session: Option<Session>,
    pub came_with_guest_cookie: bool,
    cookies: Cookies,
}

/// Someone with an account. Anyone else gets `signed_out`.
pub struct Member {
    pub session: Session,
    pub visitor: Visitor,
}

impl Visitor {
    /// Renews the browser's guest cookie, or gives it one. Every room route does.
    pub fn set_guest_cookie(&self) -> Hash {
        let token = self.cookies.token(GUEST).unwrap_or_else(Token::generate);
        self.cookies.set(GUEST, token.reveal(), SESSION_LIFETIME);
        token.hash()
    }

    pub fn forget_guest_cookie(&self) {
        self.cookies.set(GUEST, "", Duration::ZERO);
    }

    /// For a request that is answered late, when renewing a cookie could undo a sign-in or "Not you?".
    pub fn renew_no_cookies(&self) {
        self.cookies.discard();
    }

    pub fn session_token(&self) -> Option<&Hash> {
        self.session.as_ref().map(|session| &session.token)
    }

    pub fn account_name(&self) -> Option<Name> {
        self.session.as_ref().map(|session| session.account.name.clone())
    }

    pub fn identity(&self, guest_cookie: Hash) -> Identity {
        Identity {
            account: self.session.as_ref().map(|session| session.account.id.clone()),
            cookie: Some(guest_cookie),
        }
    }

    /// Signs the browser in with a new token, and ends the session that it had.
    pub async fn sign_in_as(&self, app: &App, account: &Account) -> WebResult<()> {
        let token = app.accounts.start_session(account).await?;
        self.sign_out(app).await?;
        self.cookies.set(SESSION, token.reveal(), SESSION_LIFETIME);
        Ok(())
    }

    pub async fn sign_out(&self, app: &App) -> WebResult<()> {
        if let Some(session) = &self.session {
            app.accounts.sign_out(session).await?;
        }
        self.forget_session();
        Ok(())
    }

    /// Clears the cookie of a session that has ended.
    pub fn forget_session(&self) {
        self.cookies.set(SESSION, "", Duration::ZERO);
    }
}

impl FromRequestParts<App> for Visitor {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let address = parts.extensions.get::<Client>().expect("the listener sets it").address;
        let cookies: Cookies = parts.extensions.get().cloned().expect("a layer sets it");
        let mut session = None;
        if let Some(token) = cookies.token(SESSION) {
            session = app.accounts.resume(&token).await?;
            if session.as_ref().is_some_and(|session| session.renewed) {
                cookies.set(SESSION, token.reveal(), SESSION_LIFETIME);
            }
        }
        Ok(Self { address, session, came_with_guest_cookie: cookies.token(GUEST).is_some(), cookies })
    }
}

impl FromRequestParts<App> for Member {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let visitor = Visitor::from_request_parts(parts, app).await?;
        Ok(Self { session: visitor.session.clone().ok_or_else(signed_out)?, visitor })
    }
}
