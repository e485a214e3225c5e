//! The three cookies: for a session, for a browser's seats as a guest, and for the language chosen in it.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::extract::Request;
use axum::middleware::Next;
use axum::response::IntoResponse;
use axum_extra::extract::CookieJar;
use axum_extra::extract::cookie::{Cookie, SameSite};

use super::App;
use crate::server::config::Config;
use crate::server::token::Token;

pub const SESSION: &str = "noughts_session";
pub const GUEST: &str = "noughts_guest";
pub const LANGUAGE: &str = "noughts_language";

/// A request's cookies, and those that its response will set, whether it succeeds or not.
#[derive(Clone)]
pub struct Cookies {
    jar: Arc<Mutex<CookieJar>>,
    app: App,
}

pub async fn middleware(app: App, jar: CookieJar, mut request: Request, next: Next) -> impl IntoResponse {
    let cookies = Cookies { jar: Arc::new(Mutex::new(jar)), app };
    request.extensions_mut().insert(cookies.clone());
    let response = next.run(request).await;
    (std::mem::take(&mut *cookies.jar()), response)
}

impl Cookies {
    pub fn get(&self, name: &str) -> Option<String> {
        Some(self.jar().get(&full_name(name, &self.app.config))?.value().to_owned())
    }

    pub fn token(&self, name: &str) -> Option<Token> {
        Token::parse(&self.get(name)?)
    }

    pub fn set(&self, name: &str, value: &str, lifetime: Duration) {
        let site = self.app.config.site_url();
        let cookie = Cookie::build((full_name(name, &self.app.config), value.to_owned()))
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(site.is_https())
            .path(if site.prefix().is_empty() { "/" } else { site.prefix() }.to_owned())
            .max_age(lifetime.try_into().expect("a lifetime fits"));
        let mut jar = self.jar();
        *jar = std::mem::take(&mut *jar).add(cookie);
    }

    /// Has the response set none after all.
    pub fn discard(&self) {
        *self.jar() = CookieJar::new();
    }

    fn jar(&self) -> MutexGuard<'_, CookieJar> {
        self.jar.lock().expect("never poisoned")
    }
}

/// Under https, a prefix has browsers refuse the cookie from plain http, and `__Host-` from a sibling domain too.
pub fn full_name(name: &str, config: &Config) -> String {
    match config.public_url.as_ref().filter(|url| url.is_https()) {
        None => name.to_owned(),
        Some(url) if url.prefix().is_empty() => format!("__Host-{name}"),
        Some(_) => format!("__Secure-{name}"),
    }
}
