//! What lets the site be added to a home screen, and play with no network: the manifest and the service worker.

use std::collections::BTreeSet;

use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde_json::json;

use super::{Build, PAGES, TRANSLATED};
use crate::server::files::text_of;
use crate::server::token::Hash;
use crate::server::web::plumbing::App;
use crate::server::web::plumbing::language::Preferred;

/// Those that play on the device, and the one that stands in for the rest.
const KEPT_PAGES: [&str; 10] =
    ["home", "alden", "play", "learn", "puzzles", "analysis", "review", "progress", "practice", "offline"];
/// The files and folders that they load besides their modules and their catalogue.
const KEPT_ASSETS: [&str; 6] =
    ["css/site/", "css/coach.css", "js/boot/", "js/engine/worker.js", "engine.wasm", "icon.svg"];
/// The light theme's `--paper`.
const PAPER: &str = "#faf5ea";

pub async fn manifest(app: App, Preferred(language): Preferred) -> impl IntoResponse {
    // Their marks keep clear of the corners, which a launcher may cut off.
    let icon = |size, purpose| {
        let src = format!("assets/{}/icon-{size}.png", Build::current().id);
        json!({ "src": src, "sizes": format!("{size}x{size}"), "type": "image/png", "purpose": purpose })
    };
    let catalogue = language.catalogue();
    let manifest = json!({
        "id": format!("{}/", app.config.site_url().prefix()),
        "name": app.config.site_name,
        "description": catalogue.text("site.description", &[]),
        "lang": language.tag(),
        "dir": catalogue.text("language.direction", &[]),
        "start_url": "./",
        "scope": "./",
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": PAPER,
        "icons": [icon(192, "any"), icon(512, "any"), icon(512, "maskable")],
    });
    (TRANSLATED, [(CONTENT_TYPE, "application/manifest+json")], manifest.to_string())
}

/// It names the build, the language and the settings that show, so a browser replaces it and all that it keeps when any changes.
pub async fn service_worker(app: App, Preferred(language): Preferred) -> impl IntoResponse {
    let build = Build::latest();
    let is_kept = |path: &&String| KEPT_ASSETS.iter().any(|kept| path.starts_with(kept));
    let mut assets: BTreeSet<_> = build.files.keys().filter(is_kept).cloned().collect();
    assets.extend(KEPT_PAGES.iter().flat_map(|page| build.modules_of(page)));
    assets.extend(["common", "rest"].map(|part| format!("locales/{}.{part}.js", language.tag())));
    let assets = assets.iter().map(|path| format!("./assets/{}/{path}", build.id));
    let pages =
        PAGES.iter().filter(|(_, name)| KEPT_PAGES.contains(name)).map(|(route, _)| format!(".{route}"));
    let paths: Vec<_> = pages.chain(assets).collect();

    let config = &app.config;
    let settings = Hash::of(&format!("{:?}", (&config.site_name, &config.contact, config.site_url())));
    let version = format!("{} {} {}", build.id, language.tag(), settings.as_str());
    let script = text_of("pages/service-worker.js")
        .replace("{{version}}", &version)
        .replace("{{paths}}", &paths.join(" "));
    (TRANSLATED, [(CONTENT_TYPE, "text/javascript")], script)
}
