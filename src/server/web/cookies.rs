//! The two cookies: one for a sign-in, and one for a browser's seats as a guest.

use std::sync::{Arc, Mutex};

use axum::http::HeaderMap;
use axum::http::header::SET_COOKIE;
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};

use crate::server::accounts::SIGN_IN_LIFE;
use crate::server::config::Config;
use crate::server::token::Token;

#[derive(Clone, Copy)]
pub enum Kind {
    Session,
    Guest,
}

/// A request's cookies, and those that its response will set, whether it succeeds or not.
#[derive(Clone)]
pub struct Cookies(Arc<Inner>);

struct Inner {
    received: CookieJar,
    changed: Mutex<[Option<Cookie<'static>>; 2]>,
    secure: bool,
    names: [&'static str; 2],
    path: String,
}

impl Cookies {
    pub fn read(headers: &HeaderMap, config: &Config) -> Self {
        let url = config.public_url.as_ref();
        Self(Arc::new(Inner {
            received: CookieJar::from_headers(headers),
            changed: Mutex::default(),
            names: [Kind::Session, Kind::Guest].map(|kind| kind.name(config)),
            secure: url.is_some_and(|url| url.is_https()),
            path: url.map(|url| url.prefix()).filter(|prefix| !prefix.is_empty()).unwrap_or("/").to_owned(),
        }))
    }

    pub fn get(&self, kind: Kind) -> Option<Token> {
        Token::parse(self.0.received.get(self.0.names[kind as usize])?.value())
    }

    /// Sets the cookie to last 30 days from now.
    pub fn set(&self, kind: Kind, token: &Token) {
        self.change(kind, token.reveal(), SIGN_IN_LIFE.try_into().expect("30 days fit"));
    }

    pub fn clear(&self, kind: Kind) {
        self.change(kind, "", time::Duration::ZERO);
    }

    pub fn write(&self, headers: &mut HeaderMap) {
        for cookie in self.0.changed.lock().expect("never poisoned").iter().flatten() {
            headers.append(SET_COOKIE, cookie.to_string().parse().expect("tokens and prefixes are ASCII"));
        }
    }

    fn change(&self, kind: Kind, value: &str, life: time::Duration) {
        let cookie = Cookie::build((self.0.names[kind as usize], value.to_owned()))
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.0.secure)
            .path(self.0.path.clone())
            .max_age(life);
        self.0.changed.lock().expect("never poisoned")[kind as usize] = Some(cookie.build());
    }
}

impl Kind {
    /// Under https, a prefix has browsers refuse the cookie from plain http, and `__Host-` from a sibling domain too.
    pub fn name(self, config: &Config) -> &'static str {
        let names = match config.public_url.as_ref().filter(|url| url.is_https()) {
            None => ["noughts_session", "noughts_guest"],
            Some(url) if url.prefix().is_empty() => ["__Host-noughts_session", "__Host-noughts_guest"],
            Some(_) => ["__Secure-noughts_session", "__Secure-noughts_guest"],
        };
        names[self as usize]
    }
}
