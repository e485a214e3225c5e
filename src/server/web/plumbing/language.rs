//! The language that a request is answered in.

use std::convert::Infallible;

use axum::extract::FromRequestParts;
use axum::http::header::ACCEPT_LANGUAGE;
use axum::http::request::Parts;

use super::cookies::{Cookies, LANGUAGE};
use crate::server::language::Language;

/// That of `Accept-Language`. A page sends its own to the API, whatever has been chosen in another tab since.
pub struct Accepted(pub &'static Language);

/// The one that has been chosen in this browser, if any.
pub struct Chosen(pub Option<&'static Language>);

/// The [`Chosen`] one, or else the [`Accepted`] one.
pub struct Preferred(pub &'static Language);

impl<S: Sync> FromRequestParts<S> for Accepted {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let accepted = parts.headers.get(ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
        Ok(Self(Language::negotiate(accepted.unwrap_or_default())))
    }
}

impl<S: Sync> FromRequestParts<S> for Chosen {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let cookies: &Cookies = parts.extensions.get().expect("a layer sets it");
        Ok(Self(cookies.get(LANGUAGE).and_then(|tag| Language::find(&tag))))
    }
}

impl<S: Sync> FromRequestParts<S> for Preferred {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Infallible> {
        let Chosen(chosen) = Chosen::from_request_parts(parts, state).await?;
        let Accepted(accepted) = Accepted::from_request_parts(parts, state).await?;
        Ok(Self(chosen.unwrap_or(accepted)))
    }
}
