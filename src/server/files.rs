//! The files under `static/`. A release build embeds them, and a debug build reads them from the source tree.

use rust_embed::Embed;

#[derive(Embed)]
#[folder = "static"]
pub struct Files;

/// The text of a file that must exist.
pub fn text_of(path: &str) -> String {
    let file = Files::get(path).unwrap_or_else(|| panic!("static/{path} is missing"));
    String::from_utf8_lossy(&file.data).into_owned()
}
