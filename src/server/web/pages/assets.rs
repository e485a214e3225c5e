//! What pages load, served under one hash of all the embedded files.
//!
//! An address therefore never changes its content, and a page can never mix two versions' scripts.

use std::collections::HashMap;
use std::sync::LazyLock;

use axum::body::Bytes;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::HeaderMap;
use axum::response::Response;
use sha2::{Digest, Sha256};

use crate::server::files::{FILES, text_of, texts_in};
use crate::server::web::plumbing::Problem;
use crate::server::web::plumbing::resource::Resource;

/// Folders whose files are not served as they are.
const SOURCES: [&str; 3] = ["pages/", "css/site/", "locales/"];

/// Changes whenever any file does.
pub static BUILD: LazyLock<String> = LazyLock::new(|| {
    let hash =
        FILES.iter().fold(Sha256::new(), |hash, (path, bytes)| hash.chain_update(path).chain_update(bytes));
    hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect()
});

static ASSETS: LazyLock<HashMap<&str, Resource>> = LazyLock::new(|| {
    let files = FILES.iter().filter(|(path, _)| !SOURCES.iter().any(|folder| path.starts_with(folder)));
    let files = files.map(|&(path, bytes)| match path.ends_with(".js") || path.ends_with(".css") {
        true => (path, without_comments(text_of(path)).into()),
        false => (path, Bytes::from_static(bytes)),
    });
    let styles = (
        "site.css",
        without_comments(&String::from_iter(texts_in("css/site/").map(|(_, text)| text))).into(),
    );
    files.chain([styles]).map(|(path, bytes)| (path, Resource::new(path, bytes))).collect()
});

/// Blanks the lines that are only a comment, which are a quarter of a first visit. Line numbers stay as they are.
/// It would spoil a string of several lines, and our scripts have none.
fn without_comments(source: &str) -> String {
    let mut in_block = false;
    let lines = source.lines().map(str::trim_start).map(|line| {
        let opens = line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len());
        let is_comment = in_block || opens || line.starts_with("//");
        in_block = (in_block || opens) && !line.ends_with("*/");
        if is_comment { "" } else { line }
    });
    lines.collect::<Vec<_>>().join("\n")
}

pub async fn asset(
    path: Result<Path<(String, String)>, PathRejection>,
    request: HeaderMap,
) -> Result<Response, Problem> {
    let asset = path.ok().filter(|path| path.0.0 == *BUILD).and_then(|path| ASSETS.get(path.0.1.as_str()));
    Ok(asset.ok_or_else(Problem::not_found)?.respond(&request, "max-age=31536000, immutable"))
}
