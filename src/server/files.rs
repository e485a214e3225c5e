//! The files under `static/`, embedded in the binary.

/// Each file's path under `static/`, and its bytes, in the order of their paths.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/static_files.rs"));

pub fn text_of(path: &str) -> &'static str {
    let file =
        FILES.iter().find(|&&(name, _)| name == path).and_then(|(_, bytes)| str::from_utf8(bytes).ok());
    file.unwrap_or_else(|| panic!("static/{path} is missing, or is not text"))
}

/// The name and the text of each file in a folder, which is given with its final `/`.
pub fn texts_in(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().filter_map(move |&(path, _)| Some((path.strip_prefix(folder)?, text_of(path))))
}
