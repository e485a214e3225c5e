//! The one error type of the HTTP API: RFC 9457 problem details, with a stable `code`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::Duration;

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::server::accounts::AccountError;
use crate::server::rooms::{CreateError, Refusal, RoomError};
use crate::server::store::StoreError;

pub const MEDIA_TYPE: &str = "application/problem+json";

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    title: &'static str,
    status: u16,
    /// What went wrong, for a program. A code never changes.
    pub code: &'static str,
    /// What went wrong and what to do, for a person.
    #[schema(value_type = String)]
    detail: Cow<'static, str>,
    /// For `invalid`, what is wrong with each field.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(required = false)]
    errors: BTreeMap<String, String>,
    #[serde(skip)]
    retry_after: Option<u64>,
    /// For the log, what an address has had too many of.
    #[serde(skip)]
    pub limit: Option<&'static str>,
}

/// Marks a response as a refusal, for the log and the metrics.
#[derive(Clone, Copy)]
pub struct Refused {
    pub code: &'static str,
    pub limit: Option<&'static str>,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl Into<Cow<'static, str>>) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self {
            title,
            status: status.as_u16(),
            code,
            detail: detail.into(),
            errors: BTreeMap::new(),
            retry_after: None,
            limit: None,
        }
    }

    pub fn saying(self, detail: &'static str) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub fn invalid(errors: BTreeMap<String, String>) -> Self {
        let detail = errors.values().map(String::as_str).collect::<Vec<_>>().join(" ");
        Self { errors, ..Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid", detail) }
    }

    pub fn invalid_field(field: &str, error: impl Into<String>) -> Self {
        Self::invalid([(field.to_owned(), error.into())].into())
    }

    pub fn signed_out() -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "signed_out", "Sign in first.")
    }

    pub fn rate_limited(limit: &'static str, wait: Duration) -> Self {
        let seconds = (wait.as_millis().div_ceil(1_000) as u64).max(1);
        let detail = match seconds {
            1 => "Too many tries. Wait a second, and try again.".to_owned(),
            ..=90 => format!("Too many tries. Wait {seconds} seconds, and try again."),
            _ => format!("Too many tries. Wait {} minutes, and try again.", seconds.div_ceil(60)),
        };
        Self {
            retry_after: Some(seconds),
            limit: Some(limit),
            ..Self::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail)
        }
    }

    pub fn unavailable(detail: impl Into<Cow<'static, str>>) -> Self {
        Self { retry_after: Some(2), ..Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail) }
    }

    pub fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", "There is nothing at this address.")
    }

    pub fn method_not_allowed() -> Self {
        Self::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "method_not_allowed",
            "This address does not take that method.",
        )
    }

    pub fn internal() -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "internal",
            "Something went wrong on the server. Try again.",
        )
    }

    /// A whole HTTP response, for a connection that is refused before it is read.
    pub fn to_raw_response(&self) -> String {
        let (body, retry_after) = (self.to_json(), self.retry_after.unwrap_or(1));
        format!(
            "HTTP/1.1 {} {}\r\ncontent-type: {MEDIA_TYPE}\r\ncontent-length: {}\r\nretry-after: {retry_after}\r\n\
             connection: close\r\n\r\n{body}",
            self.status,
            self.title,
            body.len(),
        )
    }

    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain values serialise")
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).expect("made from a status");
        let mut response = (status, [(CONTENT_TYPE, MEDIA_TYPE)], self.to_json()).into_response();
        response
            .headers_mut()
            .extend(self.retry_after.map(|seconds| (RETRY_AFTER, HeaderValue::from(seconds))));
        response.extensions_mut().insert(Refused { code: self.code, limit: self.limit });
        response
    }
}

/// The cause goes to the log, and never to the client.
impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        tracing::error!("the database failed: {error}");
        match error {
            StoreError::Busy => Self::unavailable("This site is very busy just now. Try again in a moment."),
            StoreError::Corrupt(_) => Self::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "unreadable",
                "This is stored in a form that the server cannot read. Tell whoever runs this site.",
            ),
            _ => RoomError::Unavailable.into(),
        }
    }
}

impl From<RoomError> for Problem {
    fn from(error: RoomError) -> Self {
        let status = match error {
            RoomError::Unavailable => return Self::unavailable(error.to_string()),
            RoomError::NotFound => StatusCode::NOT_FOUND,
            RoomError::Unreadable => StatusCode::INTERNAL_SERVER_ERROR,
            RoomError::Refused(refusal) => match refusal {
                Refusal::NameNeeded => return Self::invalid_field("name", error.to_string()),
                Refusal::RoomClosed => StatusCode::GONE,
                Refusal::NotAllowed | Refusal::Removed => StatusCode::FORBIDDEN,
                Refusal::BadSquare => StatusCode::UNPROCESSABLE_ENTITY,
                Refusal::BadSeatLink => StatusCode::BAD_REQUEST,
                Refusal::Stale
                | Refusal::NotPlaying
                | Refusal::NotFinished
                | Refusal::NotYourTurn
                | Refusal::SquareTaken
                | Refusal::RoomFull
                | Refusal::TooManySpectators => StatusCode::CONFLICT,
            },
        };
        Self::new(status, error.code(), error.to_string())
    }
}

impl From<CreateError> for Problem {
    fn from(error: CreateError) -> Self {
        match error {
            CreateError::TooManyRooms => Self::new(StatusCode::CONFLICT, "too_many_rooms", error.to_string()),
            CreateError::NoSuchAccount => Self::signed_out(),
            CreateError::Store(error) => error.into(),
        }
    }
}

impl From<AccountError> for Problem {
    fn from(error: AccountError) -> Self {
        let (status, code) = match error {
            AccountError::BadCredentials => (StatusCode::UNAUTHORIZED, "bad_credentials"),
            AccountError::BadToken => (StatusCode::BAD_REQUEST, "bad_token"),
            AccountError::AlreadyConfirmed => (StatusCode::CONFLICT, "already_confirmed"),
            AccountError::Unconfirmed => (StatusCode::FORBIDDEN, "unconfirmed"),
            AccountError::Disabled => (StatusCode::FORBIDDEN, "disabled"),
            AccountError::SignUpClosed => (StatusCode::FORBIDDEN, "signup_closed"),
            AccountError::TooManyAttempts(wait) => return Self::rate_limited("wrong passwords", wait),
            AccountError::Busy => return Self::unavailable(error.to_string()),
            AccountError::Store(error) => return error.into(),
        };
        Self::new(status, code, error.to_string())
    }
}
