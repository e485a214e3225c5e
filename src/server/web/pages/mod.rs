//! The HTML pages, put together once at start-up. They hold nothing about the user or the room.

mod assets;
mod prefix;

use std::collections::HashMap;

use axum::Router;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect};
use axum::routing::get;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use qrcode::QrCode;
use qrcode::render::svg;

pub use assets::BUILD;
use assets::FILES;
pub use prefix::strip_prefix;

use super::plumbing::origin::is_own_origin;
use super::plumbing::resource::Resource;
use super::plumbing::{App, Problem};
use crate::server::config::Config;
use crate::server::input::Code;

/// Each route, and the name of its template in `static/pages/` and of its script in `static/js/pages/`.
const PAGES: &[(&str, &str)] = &[
    ("/", "home"),
    ("/signup", "signup"),
    ("/signin", "signin"),
    ("/confirm", "confirm"),
    ("/reset", "reset"),
    ("/account", "account"),
    ("/create", "create"),
    ("/r/{code}", "room"),
    ("/games/{id}", "replay"),
    ("/alden", "alden"),
    ("/play", "play"),
    ("/learn", "learn"),
    ("/puzzles", "puzzles"),
    ("/analysis", "analysis"),
];

pub fn router(config: &Config) -> Router<App> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    for &(path, _) in FILES {
        if let Some(name) = path.strip_prefix("pages/") {
            templates.add_template(name, text_of(path)).expect("our templates parse");
        }
    }

    let mut router = Router::new();
    for &(route, name) in PAGES {
        let page = render(&templates, name, config);
        router = router.route(route, get(async move |request: HeaderMap| page.respond(&request, "no-cache")));
    }
    let missing = render(&templates, "missing", config);
    let icon = format!("{}/assets/{}/icon.png", config.site_url().prefix(), *BUILD);
    router
        .route("/assets/{build}/{*path}", get(assets::asset))
        .route("/r/{code}/qr.svg", get(qr_code))
        .route("/favicon.ico", get(Redirect::temporary(&icon)))
        .fallback(async move |request: HeaderMap| {
            (StatusCode::NOT_FOUND, missing.respond(&request, "no-cache"))
        })
}

fn render(templates: &Environment, name: &str, config: &Config) -> Resource {
    let base = config.site_url().prefix().to_owned();
    let mut scripts = Vec::new();
    collect_imports(format!("js/pages/{name}.js"), &mut scripts);
    // These are safe as they are: a public URL's characters are checked, and the rest is ours.
    let values = context! {
        assets => Value::from_safe_string(format!("{base}/assets/{}", *BUILD)),
        base => Value::from_safe_string(base),
        build => BUILD.as_str(),
        scripts => scripts.into_iter().map(Value::from_safe_string).collect::<Vec<_>>(),
        public_url => config.public_url.as_ref().map(ToString::to_string).unwrap_or_default(),
        mail_is_logged => config.smtp.is_none(),
        signup_open => config.signup_open,
    };
    let file = format!("{name}.html");
    let html = templates.get_template(&file).and_then(|template| template.render(values));
    Resource::new(&file, html.expect("our templates render").into())
}

/// Adds `script` and all that it imports. A page names them all, so that a slow network pays for
/// one round trip, and not for one at each level of imports.
fn collect_imports(script: String, scripts: &mut Vec<String>) {
    if scripts.contains(&script) {
        return;
    }
    scripts.push(script.clone());
    let statements =
        text_of(&script).lines().filter(|line| line.starts_with("import ") || line.starts_with("} from "));
    for relative in statements.filter_map(|line| line.split('"').nth(1)) {
        let mut parts: Vec<_> = script.split('/').collect();
        parts.pop();
        for part in relative.split('/') {
            match part {
                "." => {}
                ".." => drop(parts.pop()),
                name => parts.push(name),
            }
        }
        collect_imports(parts.join("/"), scripts);
    }
}

fn text_of(path: &str) -> &'static str {
    let file =
        FILES.iter().find(|&&(name, _)| name == path).and_then(|(_, bytes)| str::from_utf8(bytes).ok());
    file.unwrap_or_else(|| panic!("static/{path} is missing, or is not text"))
}

/// The invitation as a QR code. With no public URL set, `origin` gives the address in the host's browser.
async fn qr_code(
    app: App,
    code: Result<Path<String>, PathRejection>,
    query: Result<Query<HashMap<String, String>>, QueryRejection>,
    request: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    let code = code.ok().and_then(|code| Code::parse(&code)).ok_or_else(Problem::not_found)?;
    let origin = query.ok().and_then(|Query(mut query)| query.remove("origin"));
    let origin = origin
        .filter(|origin| app.config.public_url.is_none() && is_own_origin(origin, &request, &app.config));
    let site = origin.unwrap_or_else(|| app.config.site_url().to_string());
    let image = QrCode::new(format!("{site}/r/{code}")).map_err(|_| Problem::not_found())?;
    let image = image.render::<svg::Color>().module_dimensions(1, 1).build();
    Ok(([(CONTENT_TYPE, "image/svg+xml; charset=utf-8")], image))
}
