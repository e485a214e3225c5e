//! What every request passes through: the Origin check and the body's limits on the way in, and
//! the security headers and a line of log on the way out.

use std::net::IpAddr;
use std::time::Instant;

use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{MatchedPath, Request, State};
use axum::http::header::{self, HOST, ORIGIN, UPGRADE};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tracing::Instrument;

use super::address::client_of;
use super::cookies::Cookies;
use super::listener::{Peer, READ_TIMEOUT};
use super::problem::Refused;
use super::{App, Problem, api};
use crate::server::config::Config;
use crate::server::token::new_id;

const MAX_BODY: usize = 16 * 1024;

const SECURITY_HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    // `no-referrer` would make browsers send `Origin: null`.
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

/// The network that a request came from, after any trusted proxies.
#[derive(Clone, Copy)]
pub struct Client(pub IpAddr);

pub async fn guard(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let (id, started) = (new_id(), Instant::now());
    let Peer(peer) = *request.extensions().get().expect("the listener sets it");
    let forwarded = request.headers().get_all("x-forwarded-for").iter().map(HeaderValue::as_bytes);
    let client = client_of(peer, forwarded, &app.config.trusted_proxies);
    let cookies = Cookies::read(request.headers(), &app.config);
    request.extensions_mut().insert(Client(client));
    request.extensions_mut().insert(cookies.clone());

    // The route's pattern, not the path: a room's code and a game's id are keys to them.
    let route = request.extensions().get::<MatchedPath>().map_or("unknown", MatchedPath::as_str);
    let is_api = route.starts_with(api::PREFIX);
    let span = tracing::info_span!("request", id, method = %request.method(), route, %client);
    let mut response = match admit(&app, request).instrument(span.clone()).await {
        Ok(request) => next.run(request).instrument(span.clone()).await,
        Err(problem) => ([(header::CONNECTION, "close")], problem).into_response(),
    };

    let refused = response.extensions().get::<Refused>().copied();
    if let Some(Refused { code, limit }) = refused {
        app.metrics.count_refusal(code);
        limit.inspect(|limit| app.limits.warn(limit, client));
    }
    let refused = refused.map(|refused| refused.code);
    let (status, ms) = (response.status().as_u16(), started.elapsed().as_millis() as u64);
    if is_api {
        tracing::info!(parent: &span, status, code = refused, ms, "answered");
    } else {
        tracing::debug!(parent: &span, status, ms, "answered");
    }

    let headers = response.headers_mut();
    cookies.write(headers);
    headers.insert("x-request-id", id.parse().expect("an id is ASCII"));
    for (name, value) in SECURITY_HEADERS {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    if app.config.public_url.as_ref().is_some_and(|url| url.is_https()) {
        headers.insert(header::STRICT_TRANSPORT_SECURITY, HeaderValue::from_static("max-age=31536000"));
    }
    response
}

/// Gives the request with its whole body in memory.
async fn admit(app: &App, request: Request) -> Result<Request, Problem> {
    let (parts, body) = request.into_parts();
    if !parts.method.is_safe() || parts.headers.contains_key(UPGRADE) {
        check_origin(&parts.headers, &app.config)?;
    }
    if body.is_end_stream() {
        return Ok(Request::from_parts(parts, body));
    }
    let too_large = || {
        Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", "A request's body can be at most 16 KiB.")
    };
    if body.size_hint().lower() > MAX_BODY as u64 {
        return Err(too_large());
    }
    let bytes = tokio::select! {
        bytes = to_bytes(body, MAX_BODY) => bytes.map_err(|_| too_large())?,
        () = app.clock.sleep(READ_TIMEOUT) => {
            return Err(Problem::new(StatusCode::REQUEST_TIMEOUT, "too_slow", "The request took too long to arrive."));
        }
    };
    Ok(Request::from_parts(parts, Body::from(bytes)))
}

/// Browsers name the origin of every write and upgrade, so a request with none is a program's.
fn check_origin(headers: &HeaderMap, config: &Config) -> Result<(), Problem> {
    let Some(origin) = headers.get(ORIGIN) else { return Ok(()) };
    if origin.to_str().is_ok_and(|origin| is_own_origin(origin, headers, config)) {
        return Ok(());
    }
    tracing::warn!(
        ?origin,
        host = ?headers.get(HOST).unwrap_or(&HeaderValue::from_static("")),
        public_url = config.site_url().origin(),
        "refused a foreign origin; if it is this site's, set NOUGHTS_PUBLIC_URL to it"
    );
    let detail =
        "This request came from another site. If you run this one, set NOUGHTS_PUBLIC_URL to its address.";
    Err(Problem::new(StatusCode::FORBIDDEN, "foreign_origin", detail))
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
