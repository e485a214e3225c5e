//! The files under `static/`, embedded in the binary.

/// Each file's path under `static/`, and its bytes, in the order of their paths.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/static_files.rs"));

pub fn bytes_of(path: &str) -> &'static [u8] {
    FILES.iter().find(|&&(name, _)| name == path).unwrap_or_else(|| panic!("static/{path} is missing")).1
}

pub fn text_of(path: &str) -> &'static str {
    str::from_utf8(bytes_of(path)).unwrap_or_else(|_| panic!("static/{path} is not text"))
}

/// The name and the text of each file in a folder, which is given with its final `/`.
pub fn texts_in(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().filter_map(move |&(path, _)| Some((path.strip_prefix(folder)?, text_of(path))))
}
