//! A command with its `id`, and the replies that every socket gives.

use axum::http::StatusCode;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use super::Problem;

/// A command, or why there is none, and the `id` to answer with.
pub struct Envelope<C> {
    pub id: Option<Number>,
    pub command: Result<C, Problem>,
}

impl<C: DeserializeOwned> Envelope<C> {
    pub fn parse(bytes: &[u8]) -> Self {
        #[derive(Deserialize)]
        #[serde(expecting = "a JSON object with a \"type\"")]
        struct Message<C> {
            id: Option<Number>,
            #[serde(flatten)]
            command: C,
        }

        let is_whole = |id: &Number| !id.is_f64();
        let refuse = |id, reason: &str| Self::refused(id, format!("That is not a command: {reason}."));
        match serde_json::from_slice(bytes) {
            Ok(Message { id, command }) if id.as_ref().is_none_or(is_whole) => {
                Self { id, command: Ok(command) }
            }
            Ok(_) => refuse(None, "its id must be a whole number"),
            Err(error) => {
                let json = serde_json::from_slice::<Value>(bytes).unwrap_or_default();
                refuse(json["id"].as_number().cloned().filter(is_whole), &error.to_string())
            }
        }
    }

    pub fn refused(id: Option<Number>, reason: String) -> Self {
        Self { id, command: Err(Problem::new(StatusCode::UNPROCESSABLE_ENTITY, "bad_message", reason)) }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply<'a> {
    Ok {
        id: Number,
        version: i64,
    },
    Error {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<Number>,
        code: &'a str,
        message: &'a str,
    },
    /// With the time, because a device's own is often wrong.
    Pong {
        now: String,
    },
}
