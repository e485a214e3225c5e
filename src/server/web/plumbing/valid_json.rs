//! JSON bodies, with what is wrong reported for each field.

use std::collections::BTreeMap;

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Problem;
use crate::server::input::InputError;

/// A body that is a JSON object, whatever its `Content-Type` says: the Origin check is what keeps
/// other sites' forms out. An empty body counts as `{}`.
pub struct ValidJson<T>(pub T);

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for ValidJson<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let bytes = Bytes::from_request(request, state).await.map_err(|_| Problem::internal())?;
        let refuse = |field: &str, detail| Problem::invalid_field(field, FieldError::bad_value(detail));
        let malformed = |error| refuse("body", format!("The body must be a JSON object: {error}."));
        let object: Map<_, _> =
            serde_json::from_slice(if bytes.is_empty() { b"{}" } else { &bytes }).map_err(malformed)?;
        serde_path_to_error::deserialize(Value::Object(object)).map(Self).map_err(|error| {
            let field = error.path().to_string();
            refuse(&field, format!("The {field} has the wrong type: {}.", error.inner()))
        })
    }
}

/// What is wrong with one field.
pub struct FieldError {
    pub code: &'static str,
    pub detail: String,
}

impl FieldError {
    /// A value that only a program can send, since no page lets a person type it.
    pub fn bad_value(detail: impl Into<String>) -> Self {
        Self { code: "bad_value", detail: detail.into() }
    }
}

impl From<InputError> for FieldError {
    fn from(error: InputError) -> Self {
        Self { code: error.into(), detail: error.to_string() }
    }
}

/// Collects what is wrong with a form's fields, so that all of it is said at once.
#[derive(Default)]
pub struct Errors(BTreeMap<String, FieldError>);

impl Errors {
    pub fn add(&mut self, field: &str, error: impl Into<FieldError>) {
        self.0.insert(field.to_owned(), error.into());
    }

    pub fn check<T>(&mut self, field: &str, parsed: Result<T, impl Into<FieldError>>) -> Option<T> {
        parsed.map_err(|error| self.add(field, error)).ok()
    }

    /// `values`, if every field was right.
    pub fn finish<T>(self, values: Option<T>) -> Result<T, Problem> {
        values.filter(|_| self.0.is_empty()).ok_or_else(|| Problem::invalid(self.0))
    }
}

/// For a form with only one field to check.
pub fn field<T>(name: &str, parsed: Result<T, impl Into<FieldError>>) -> Result<T, Problem> {
    parsed.map_err(|error| Problem::invalid_field(name, error))
}
