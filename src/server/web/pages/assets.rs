//! What pages load, served under one hash of all the embedded files.
//!
//! An address therefore never changes its content, and a page can never mix two versions' scripts.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use axum::body::Bytes;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::HeaderMap;
use axum::response::Response;
use sha2::{Digest, Sha256};

use super::scripts::{bundle, code_lines};
use crate::server::files::{FILES, bytes_of, text_of, texts_in};
use crate::server::web::plumbing::Problem;
use crate::server::web::plumbing::resource::Resource;

/// Changes whenever any file does, or the way that scripts are joined.
pub static BUILD: LazyLock<String> = LazyLock::new(|| {
    let start = Sha256::new_with_prefix(include_bytes!("scripts.rs"));
    let hash = FILES.iter().fold(start, |hash, (path, bytes)| hash.chain_update(path).chain_update(bytes));
    hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect()
});

/// The asset at `path`, made when it is first wanted.
pub fn find(path: &str) -> Option<&'static Resource> {
    static ASSETS: LazyLock<HashMap<&str, OnceLock<Option<Resource>>>> = LazyLock::new(|| {
        FILES.iter().map(|&(path, _)| path).chain(["site.css"]).map(|path| (path, OnceLock::new())).collect()
    });
    ASSETS.get(path)?.get_or_init(|| Some(Resource::new(path, contents(path)?))).as_ref()
}

/// `None` for a file that is served only as a part of another.
fn contents(path: &str) -> Option<Bytes> {
    let code = |source: &str| Bytes::from(Vec::from_iter(code_lines(source)).join("\n"));
    match path.rsplit_once('/').unwrap_or(("", path)) {
        ("", "site.css") => Some(code(&String::from_iter(texts_in("css/site/").map(|(_, text)| text)))),
        ("", _) => Some(Bytes::from_static(bytes_of(path))),
        ("js/pages", _) => Some(bundle(path).into()),
        ("css" | "js/boot", _) | ("js/engine", "worker.js") => Some(code(text_of(path))),
        _ => None,
    }
}

pub async fn asset(
    path: Result<Path<(String, String)>, PathRejection>,
    request: HeaderMap,
) -> Result<Response, Problem> {
    let asset = path.ok().and_then(|Path((build, path))| find(&path).filter(|_| build == *BUILD));
    Ok(asset.ok_or_else(Problem::not_found)?.respond(&request, "max-age=31536000, immutable"))
}
