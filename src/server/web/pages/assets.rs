//! The files under `static/`, embedded in the binary and served under one hash of them all.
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

use crate::server::web::plumbing::Problem;
use crate::server::web::plumbing::resource::Resource;

/// Each file's path under `static/`, and its bytes.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/static_files.rs"));

/// Changes whenever any file does.
pub static BUILD: LazyLock<String> = LazyLock::new(|| {
    let hash =
        FILES.iter().fold(Sha256::new(), |hash, (path, bytes)| hash.chain_update(path).chain_update(bytes));
    hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect()
});

/// Pages are templates, and have routes of their own.
static ASSETS: LazyLock<HashMap<&str, Resource>> = LazyLock::new(|| {
    let assets = FILES.iter().filter(|(path, _)| !path.starts_with("pages/"));
    assets.map(|&(path, bytes)| (path, Resource::new(path, Bytes::from_static(bytes)))).collect()
});

pub async fn asset(
    path: Result<Path<(String, String)>, PathRejection>,
    request: HeaderMap,
) -> Result<Response, Problem> {
    let asset = path.ok().filter(|path| path.0.0 == *BUILD).and_then(|path| ASSETS.get(path.0.1.as_str()));
    Ok(asset.ok_or_else(Problem::not_found)?.respond(&request, "public, max-age=31536000, immutable"))
}
