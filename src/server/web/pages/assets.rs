//! What pages load: scripts, styles and pictures as they are written, and each language's catalogue.

use std::collections::BTreeMap;

use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::IntoResponse;

use super::Build;
use crate::server::language::Language;
use crate::server::web::plumbing::{Problem, WebResult};

const ENGINE_WORKER: &str = "js/engine/worker.js";
/// A worker obeys the policy of its own script. Safari 15 runs WebAssembly only under `'unsafe-eval'`.
const ENGINE_WORKER_POLICY: &str =
    "default-src 'none'; script-src 'wasm-unsafe-eval' 'unsafe-eval'; connect-src 'self'";

pub async fn asset(path: Result<Path<(String, String)>, PathRejection>) -> WebResult<impl IntoResponse> {
    let build = Build::current();
    let Path((_, path)) = path.ok().filter(|Path((id, _))| *id == build.id).ok_or_else(Problem::not_found)?;
    let file = build.files.get(&path).map(|file| file.data.clone());
    let body = file.or_else(|| catalogue_script(&path).map(|script| script.into_bytes().into()));
    let media_type = mime_guess::from_path(&path).first_or_octet_stream().to_string();
    let headers = [(CONTENT_TYPE, media_type), (CACHE_CONTROL, "max-age=31536000, immutable".to_owned())];
    let policy = (path == ENGINE_WORKER).then_some([(CONTENT_SECURITY_POLICY, ENGINE_WORKER_POLICY)]);
    Ok((headers, policy, body.ok_or_else(Problem::not_found)?))
}

/// `locales/de.common.js` is a part of `locales/de.json` as a script. The oldest browsers that we support cannot import JSON.
fn catalogue_script(path: &str) -> Option<String> {
    let (tag, part) = path.strip_prefix("locales/")?.strip_suffix(".js")?.split_once('.')?;
    let catalogue = Language::find(tag)?.catalogue();
    let messages: BTreeMap<_, _> =
        catalogue.messages().filter(|(key, _)| part_of(key) == Some(part)).collect();
    let json = serde_json::to_string(&messages).expect("plain values serialise");
    (!messages.is_empty()).then(|| format!("Object.assign((window.catalogue ??= {{}}), {json});\n"))
}

/// A guest who follows an invitation downloads only `common`. No script needs the messages that are in neither part.
fn part_of(key: &str) -> Option<&'static str> {
    match key.split('.').next()? {
        "about" | "entry" | "guide" | "help" | "mail" | "names" | "organise" | "study" => None,
        "analysis" | "home" | "line" | "mistake" | "practice" | "progress" | "puzzles" | "report"
        | "series" | "why" => Some("rest"),
        _ => Some("common"),
    }
}
