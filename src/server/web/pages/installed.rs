//! What lets the site be added to a home screen, and play with no network: the manifest and the service worker.

use std::collections::BTreeSet;

use serde_json::json;

use super::translated::Translated;
use super::{BUILD, PAGES};
use crate::server::config::Config;
use crate::server::files::{text_of, texts_in};
use crate::server::token::Hash;

/// Those that play on the device, and the one that stands in for the rest.
const KEPT_PAGES: [&str; 7] = ["home", "alden", "play", "learn", "puzzles", "analysis", "offline"];
/// What they load besides their scripts.
const KEPT_ASSETS: [&str; 4] = ["site.css", "icon.svg", "js/engine/worker.js", "engine.wasm"];
/// The light theme's `--paper`.
const PAPER: &str = "#faf5ea";

pub fn manifest(config: &Config) -> Translated {
    // Their marks keep clear of the corners, which a launcher may cut off.
    let icon = |size, purpose| {
        let src = format!("assets/{}/icon-{size}.png", *BUILD);
        json!({ "src": src, "sizes": format!("{size}x{size}"), "type": "image/png", "purpose": purpose })
    };
    let (id, name) = (format!("{}/", config.site_url().prefix()), config.site_name.clone());
    Translated::new("manifest.webmanifest", move |language| {
        let manifest = json!({
            "id": id,
            "name": name,
            "description": language.text("site.description", &[]),
            "lang": language.tag,
            "dir": language.text("language.direction", &[]),
            "start_url": "./",
            "scope": "./",
            "display": "standalone",
            "background_color": PAPER,
            "theme_color": PAPER,
            "icons": [icon(192, "any"), icon(512, "any"), icon(512, "maskable")],
        });
        manifest.to_string()
    })
}

/// It names the build, the language and the settings that show, so a browser replaces it and all that it keeps when any changes.
pub fn service_worker(config: &Config) -> Translated {
    let pages =
        PAGES.iter().filter(|(_, name)| KEPT_PAGES.contains(name)).map(|(route, _)| format!(".{route}"));
    let mut assets = BTreeSet::from(KEPT_ASSETS.map(str::to_owned));
    assets.extend(texts_in("js/boot/").map(|(name, _)| format!("js/boot/{name}")));
    assets.extend(KEPT_PAGES.map(|name| format!("js/pages/{name}.js")));
    let paths = Vec::from_iter(pages.chain(assets.iter().map(|path| format!("./assets/{}/{path}", *BUILD))))
        .join(" ");
    let settings = Hash::of(&format!("{:?}", (&config.site_name, &config.contact, &config.public_url)));
    Translated::new("service-worker.js", move |language| {
        let version = format!("{} {} {}", *BUILD, language.tag, settings.as_str());
        text_of("pages/service-worker.js").replace("{{version}}", &version).replace("{{paths}}", &paths)
    })
}
