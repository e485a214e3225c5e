use std::borrow::Cow;
use std::io::Write;
use std::sync::OnceLock;

use axum::body::Bytes;
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::write::GzEncoder;

/// Bytes to serve, compressed when they are first wanted so.
pub struct Resource {
    media_type: &'static str,
    plain: Bytes,
    gzipped: OnceLock<Bytes>,
}

impl Resource {
    pub fn new(path: &str, plain: Bytes) -> Self {
        let media_type = match path.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            // Modules and workers are always read as UTF-8, and other scripts as their page is.
            Some("js") => "text/javascript",
            Some("json") => "application/json",
            Some("webmanifest") => "application/manifest+json",
            Some("svg") => "image/svg+xml; charset=utf-8",
            Some("png") => "image/png",
            Some("wasm") => "application/wasm",
            _ => "application/octet-stream",
        };
        Self { media_type, plain, gzipped: OnceLock::new() }
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.plain)
    }

    fn gzipped(&self) -> &Bytes {
        self.gzipped.get_or_init(|| {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
            let gzipped = encoder.write_all(&self.plain).and_then(|()| encoder.finish());
            gzipped.expect("memory takes any write").into_boxed_slice().into()
        })
    }

    pub fn respond(&self, request: &HeaderMap, cache_control: &'static str) -> Response {
        let headers =
            [(CONTENT_TYPE, self.media_type), (CACHE_CONTROL, cache_control), (VARY, "accept-encoding")];
        if accepts_gzip(request) && self.gzipped().len() < self.plain.len() {
            (headers, [(CONTENT_ENCODING, "gzip")], self.gzipped().clone()).into_response()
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
