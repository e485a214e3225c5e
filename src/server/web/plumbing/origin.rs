//! Keeps other sites from acting with a visitor's cookies.

use axum::extract::Request;
use axum::http::header::{HOST, ORIGIN, UPGRADE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};

use super::{App, Problem};
use crate::server::config::Config;

/// Browsers name the origin of every write and upgrade, so a request with none is a program's.
pub async fn check(app: App, request: Request) -> Result<Request, Problem> {
    let headers = request.headers();
    let only_reads = request.method().is_safe() && !headers.contains_key(UPGRADE);
    let Some(origin) = headers.get(ORIGIN).filter(|_| !only_reads) else { return Ok(request) };
    if origin.to_str().is_ok_and(|origin| is_own_origin(origin, headers, &app.config)) {
        return Ok(request);
    }
    tracing::warn!(
        ?origin,
        host = ?headers.get(HOST).unwrap_or(&HeaderValue::from_static("")),
        public_url = app.config.site_url().origin(),
        "refused a foreign origin; if it is this site's, set NOUGHTS_PUBLIC_URL to it"
    );
    let detail =
        "This request came from another site. If you run this one, set NOUGHTS_PUBLIC_URL to its address.";
    Err(Problem::new(StatusCode::FORBIDDEN, "foreign_origin", detail).closing())
}

/// Whether `origin` is the public URL's, or the one that the request was sent to.
pub fn is_own_origin(origin: &str, headers: &HeaderMap, config: &Config) -> bool {
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let was_sent_there = [("http://", ":80"), ("https://", ":443")].iter().any(|(scheme, usual_port)| {
        let host = host.strip_suffix(usual_port).unwrap_or(host);
        !host.is_empty() && origin.strip_prefix(scheme).is_some_and(|rest| rest.eq_ignore_ascii_case(host))
    });
    was_sent_there || origin == config.site_url().origin()
}
