//! The one error type of the HTTP API: RFC 9457 problem details, with a stable `code`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::http::StatusCode;
use axum::http::header::{CONNECTION, CONTENT_TYPE, RETRY_AFTER};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use super::App;
use super::valid_json::FieldError;
use crate::server::input::Code;
use crate::server::rooms::ClosedRoom;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// Behind a pointer, since a problem is in the result of most functions here.
type ByField<T> = Arc<BTreeMap<String, T>>;

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Problem {
    title: &'static str,
    status: u16,
    /// What went wrong, for a program. A code never changes.
    pub code: &'static str,
    /// What went wrong and what to do, for a person.
    #[schema(value_type = String)]
    pub detail: Cow<'static, str>,
    /// For `invalid`, what is wrong with each field.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(required = false, value_type = BTreeMap<String, String>)]
    errors: Option<ByField<String>>,
    /// The same as `errors`, with a code in place of each sentence. Later versions may add codes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(required = false, value_type = BTreeMap<String, String>)]
    error_codes: Option<ByField<&'static str>>,
    /// For `room_closed`, the code of the room that its players have moved to.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(required = false, value_type = String)]
    next: Option<Code>,
    /// For `room_closed`, why it closed and how its last round ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(required = false, value_type = ClosedRoom)]
    closed: Option<Arc<ClosedRoom>>,
    #[serde(skip)]
    retry_after: Option<u32>,
    /// For the log, what an address has had too many of.
    #[serde(skip)]
    limit: Option<&'static str>,
    #[serde(skip)]
    closes_connection: bool,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl Into<Cow<'static, str>>) -> Self {
        let title = status.canonical_reason().unwrap_or_default();
        Self { title, status: status.as_u16(), code, detail: detail.into(), ..Self::default() }
    }

    pub fn with_detail(self, detail: &'static str) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub fn of_closed_room(self, next: Option<Code>, closed: ClosedRoom) -> Self {
        Self { next, closed: Some(Arc::new(closed)), ..self }
    }

    /// For a request whose body is left unread.
    pub fn closing(self) -> Self {
        Self { closes_connection: true, ..self }
    }

    /// Counts it, and warns of any limit that `address` has met.
    pub fn record(&self, app: &App, address: IpAddr) {
        app.metrics.count_refusal(self.code);
        self.limit.inspect(|limit| app.limits.warn(limit, address));
    }

    pub fn invalid(fields: BTreeMap<String, FieldError>) -> Self {
        let detail = fields.values().map(|error| error.detail.as_str()).collect::<Vec<_>>().join(" ");
        let error_codes = fields.iter().map(|(field, error)| (field.clone(), error.code)).collect();
        let errors = fields.into_iter().map(|(field, error)| (field, error.detail)).collect();
        let problem = Self::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid", detail);
        Self { errors: Some(Arc::new(errors)), error_codes: Some(Arc::new(error_codes)), ..problem }
    }

    pub fn invalid_field(field: &str, error: impl Into<FieldError>) -> Self {
        Self::invalid([(field.to_owned(), error.into())].into())
    }

    /// An address has met the limit with this name.
    pub fn rate_limited(limit: &'static str, wait: Duration) -> Self {
        Self { limit: Some(limit), ..Self::too_often(wait) }
    }

    pub fn too_often(wait: Duration) -> Self {
        let seconds = (wait.as_millis().div_ceil(1_000) as u64).max(1);
        let detail = match seconds {
            1 => "Too many tries. Wait a second, and try again.".to_owned(),
            ..=90 => format!("Too many tries. Wait {seconds} seconds, and try again."),
            _ => format!("Too many tries. Wait {} minutes, and try again.", seconds.div_ceil(60)),
        };
        let problem = Self::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", detail);
        Self { retry_after: seconds.try_into().ok(), ..problem }
    }

    pub fn unavailable(detail: impl Into<Cow<'static, str>>) -> Self {
        Self { retry_after: Some(2), ..Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", detail) }
    }

    pub fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", "There is nothing at this address.")
    }

    pub fn method_not_allowed() -> Self {
        let detail = "This address does not take that method.";
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", detail)
    }

    pub fn internal() -> Self {
        let detail = "Something went wrong on the server. Try again.";
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", detail)
    }

    /// A whole HTTP response, for a connection that is refused before it is read.
    pub fn to_raw_response(&self) -> String {
        let body = self.to_json();
        let retry_after = self.retry_after.unwrap_or(1);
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
        let retry_after = self.retry_after.map(|seconds| [(RETRY_AFTER, seconds)]);
        let close = self.closes_connection.then_some([(CONNECTION, "close")]);
        let headers = ([(CONTENT_TYPE, MEDIA_TYPE)], retry_after, close);
        let body = self.to_json();
        // The extension is for the log and the metrics.
        (status, headers, Extension(self), body).into_response()
    }
}
