//! Just enough JSON to write, since the engine has no dependencies.

use std::fmt::Display;

/// The engine's own text has no control characters, so two escapes are enough.
pub fn quote(text: impl Display) -> String {
    format!("\"{}\"", text.to_string().replace('\\', "\\\\").replace('"', "\\\""))
}

pub fn or_null(text: Option<impl Display>) -> String {
    text.map_or("null".into(), quote)
}

pub fn entry(key: impl Display, text: impl Display) -> String {
    format!("{}:{}", quote(key), quote(text))
}

pub fn object(fields: &[(&str, String)]) -> String {
    format!("{{{}}}", join(fields.iter().map(|(key, json)| format!("\"{key}\":{json}"))))
}

pub fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", join(items))
}

pub fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(",")
}

/// A list of strings, such as squares.
pub fn quoted_list(items: impl IntoIterator<Item = impl Display>) -> String {
    list(items.into_iter().map(quote))
}
