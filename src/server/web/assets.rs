//! The files under `static/`, embedded in the binary and served under one hash of them all.
//!
//! An address therefore never changes its content, and a page can never mix two versions' scripts.

use std::collections::HashMap;
use std::io::Write;
use std::sync::LazyLock;

use axum::Router;
use axum::body::Bytes;
use axum::extract::Path;
use axum::extract::rejection::PathRejection;
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use super::{App, Problem};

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

/// Bytes to serve, compressed once.
#[derive(Clone)]
pub struct Resource {
    media_type: &'static str,
    plain: Bytes,
    gzipped: Bytes,
}

impl Resource {
    pub fn new(path: &str, plain: Bytes) -> Self {
        let media_type = match path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("json") => "application/json",
            Some("svg") => "image/svg+xml; charset=utf-8",
            Some("png") => "image/png",
            Some("wasm") => "application/wasm",
            _ => "application/octet-stream",
        };
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        let gzipped =
            encoder.write_all(&plain).and_then(|()| encoder.finish()).expect("memory takes any write");
        Self { media_type, plain, gzipped: gzipped.into_boxed_slice().into() }
    }

    pub fn respond(&self, request: &HeaderMap, cache_control: &'static str) -> Response {
        let headers =
            [(CONTENT_TYPE, self.media_type), (CACHE_CONTROL, cache_control), (VARY, "accept-encoding")];
        if accepts_gzip(request) && self.gzipped.len() < self.plain.len() {
            (headers, [(CONTENT_ENCODING, "gzip")], self.gzipped.clone()).into_response()
        } else {
            (headers, self.plain.clone()).into_response()
        }
    }
}

fn accepts_gzip(request: &HeaderMap) -> bool {
    let accepted = request.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    accepted.split(',').any(|item| {
        let (coding, weight) = item.split_once(';').unwrap_or((item, "q=1"));
        coding.trim() == "gzip" && weight.trim().strip_prefix("q=").and_then(|q| q.parse().ok()) != Some(0.0)
    })
}

pub fn router() -> Router<App> {
    Router::new().route("/assets/{build}/{*path}", get(asset))
}

async fn asset(
    path: Result<Path<(String, String)>, PathRejection>,
    request: HeaderMap,
) -> Result<Response, Problem> {
    let asset = path.ok().filter(|path| path.0.0 == *BUILD).and_then(|path| ASSETS.get(path.0.1.as_str()));
    Ok(asset.ok_or_else(Problem::not_found)?.respond(&request, "public, max-age=31536000, immutable"))
}
