//! What every request passes through.

use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::{Extension, MatchedPath, Request};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state, map_request_with_state};
use axum::response::{IntoResponse, Response};
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::propagate_header::PropagateHeaderLayer;
use tower_http::set_header::{SetRequestHeaderLayer, SetResponseHeaderLayer};
use tower_http::trace::TraceLayer;
use tracing::{Level, Span};

use super::listener::{Client, READ_TIMEOUT};
use super::{App, Problem, cookies, origin};
use crate::server::token::new_id;

const MAX_BODY: usize = 16 * 1024;
const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
/// Before version 15.5, Safari takes a worker's source from `child-src` alone.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; child-src 'self'; frame-src 'none'; \
    style-src 'self'; img-src 'self'; manifest-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

/// Wraps each of the routes, outermost layer first. Their answers are logged at `level`.
pub fn apply(routes: Router<App>, app: &App, level: Level) -> Router<App> {
    let default_header =
        |name, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    let site = app.config.site_url();
    // HSTS applies to a whole host, so a site under a path would replace its host's own policy.
    let owns_host = site.is_https() && site.prefix().is_empty();
    let https_only = owns_host.then(|| HeaderValue::from_static("max-age=31536000"));
    let trace = TraceLayer::new_for_http()
        .make_span_with(request_span)
        .on_request(())
        .on_response(move |response: &Response, latency, _: &Span| log_answer(response, latency, level))
        .on_eos(())
        .on_failure(());
    let layers = ServiceBuilder::new()
        // `SetRequestIdLayer` would keep a client's own id, and so let it write in our log.
        .layer(SetRequestHeaderLayer::overriding(REQUEST_ID, |_: &Request| new_id().parse().ok()))
        .layer(PropagateHeaderLayer::new(REQUEST_ID))
        .layer(default_header(header::CONTENT_SECURITY_POLICY, CONTENT_POLICY))
        // `no-referrer` would make browsers send `Origin: null`.
        .layer(default_header(header::REFERRER_POLICY, "same-origin"))
        .layer(default_header(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .layer(default_header(header::CACHE_CONTROL, "no-store"))
        .layer(SetResponseHeaderLayer::overriding(header::STRICT_TRANSPORT_SECURITY, https_only))
        .layer(trace)
        .layer(from_fn_with_state(app.clone(), count_refusals))
        .layer(map_request_with_state(app.clone(), origin::check))
        .layer(map_request_with_state(app.clone(), read_body))
        .layer(from_fn_with_state(app.clone(), cookies::middleware))
        .layer(CatchPanicLayer::custom(|_| Problem::internal().into_response()));
    routes.layer(layers)
}

/// It has the level of an error, so that no filter takes the request's id from one.
fn request_span(request: &Request) -> Span {
    let id = request.headers()[REQUEST_ID].to_str().unwrap_or_default();
    // The route's pattern, not the path: a room's code and a game's id are keys to them.
    let route = request.extensions().get::<MatchedPath>().map_or("unknown", MatchedPath::as_str);
    let client = request.extensions().get::<Client>().map(|client| tracing::field::display(client.address));
    tracing::error_span!("request", id, method = %request.method(), route, client)
}

fn log_answer(response: &Response, latency: Duration, level: Level) {
    let status = response.status().as_u16();
    let code = response.extensions().get::<Problem>().map(|problem| problem.code);
    let ms = latency.as_millis() as u64;
    match level {
        Level::INFO => tracing::info!(status, code, ms, "answered"),
        _ => tracing::debug!(status, code, ms, "answered"),
    }
}

async fn count_refusals(app: App, client: Extension<Client>, request: Request, next: Next) -> Response {
    let response = next.run(request).await;
    response.extensions().get::<Problem>().inspect(|problem| problem.record(&app, client.address));
    response
}

/// Gives the request with its whole body in memory, so that no handler starts on one that never ends.
async fn read_body(app: App, request: Request) -> Result<Request, Problem> {
    let (parts, body) = request.into_parts();
    let refuse = |status, code, detail| Problem::new(status, code, detail).closing();
    let too_large =
        || refuse(StatusCode::PAYLOAD_TOO_LARGE, "too_large", "A request's body can be at most 16 KiB.");
    if body.size_hint().lower() > MAX_BODY as u64 {
        return Err(too_large());
    }
    tokio::select! {
        bytes = to_bytes(body, MAX_BODY) => Ok(Request::from_parts(parts, Body::from(bytes.map_err(|_| too_large())?))),
        () = app.clock.sleep(READ_TIMEOUT) => {
            Err(refuse(StatusCode::REQUEST_TIMEOUT, "too_slow", "The request took too long to arrive."))
        }
    }
}
