//! What a supervisor or a monitor asks.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;

use super::plumbing::{App, Problem};

pub fn health() -> Router<App> {
    Router::new().route("/healthz", get("ok\n")).route("/readyz", get(ready))
}

pub fn metrics() -> Router<App> {
    Router::new().route("/metrics", get(render_metrics))
}

async fn ready(app: App) -> Result<&'static str, Problem> {
    app.readiness.check().await?;
    Ok("ok\n")
}

async fn render_metrics(app: App) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], app.metrics.render())
}
