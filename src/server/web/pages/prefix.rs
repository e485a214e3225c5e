//! The path of the public URL, which a proxy may pass on or strip: both work.

use axum::http::{Request, Uri};

use super::PAGES;

/// The first segments of the routes that are not pages.
const OTHER_ROOTS: [&str; 7] =
    ["api", "assets", "favicon.ico", "healthz", "manifest.webmanifest", "readyz", "service-worker.js"];

pub fn strip_prefix<B>(mut request: Request<B>, prefix: &str) -> Request<B> {
    if let Some(uri) = without_prefix(request.uri(), prefix) {
        *request.uri_mut() = uri;
    }
    request
}

/// The request's address within the site, if it came with the prefix.
///
/// A prefix can look like one of our own routes. Under `/games`, `/games/alden` still has it, but
/// the replay `/games/V1StGXR8Z5jdHi6B` has lost it. So it is taken off only where one of ours follows.
fn without_prefix(uri: &Uri, prefix: &str) -> Option<Uri> {
    let rest = uri.path().strip_prefix(prefix).filter(|_| !prefix.is_empty())?;
    let path = match rest {
        "" if PAGES.iter().any(|&(route, _)| route == prefix) => return None,
        "" => "/",
        _ if rest.starts_with('/') && is_our_root(root_of(rest)) => rest,
        _ => return None,
    };
    uri.query().map_or_else(|| path.parse(), |query| format!("{path}?{query}").parse()).ok()
}

fn is_our_root(root: &str) -> bool {
    OTHER_ROOTS.contains(&root) || PAGES.iter().any(|&(route, _)| root_of(route) == root)
}

fn root_of(path: &str) -> &str {
    path.split('/').nth(1).unwrap_or_default()
}
