//! The settings that come from a file, or may.

use std::io::ErrorKind;
use std::path::PathBuf;

use super::{Checked, bad};

/// The file's text, without a byte-order mark, and with each line ending in `\n`.
pub fn read(variable: &str, path: &Checked<Option<PathBuf>>) -> Checked<Option<String>> {
    let Some(path) = path.clone()? else { return Ok(None) };
    let text = std::fs::read_to_string(&path).map_err(|error| {
        let problem = match error.kind() {
            ErrorKind::InvalidData => "is not UTF-8 text. Save it as UTF-8".to_owned(),
            _ => format!("cannot be read: {error}"),
        };
        bad(variable, format!("names {}, which {problem}", path.display()))
    })?;
    Ok(Some(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")))
}

/// A value given directly, exactly as it is, or the first line of a file.
pub fn secret(
    variable: &str,
    value: Option<&str>,
    file: &Checked<Option<PathBuf>>,
) -> Checked<Option<String>> {
    let file_variable = format!("{variable}_FILE");
    let text = read(&file_variable, file)?;
    let from_file = text.as_deref().map(|text| text.lines().next().unwrap_or_default());
    match (value.filter(|value| !value.is_empty()), from_file) {
        (Some(_), Some(_)) => Err(bad(variable, format!("and {file_variable} are both set. Keep one"))),
        (Some(value), None) if value.ends_with('\r') => {
            Err(bad(variable, "ends in a carriage return. Save the file that sets it with Unix line endings"))
        }
        (Some(value), None) if value.contains(char::is_control) => {
            Err(bad(variable, "holds a control character, such as a line break or a tab"))
        }
        (None, Some(line)) if line.contains(char::is_control) => {
            Err(bad(&file_variable, "names a file whose first line holds a control character"))
        }
        (None, Some("")) => Err(bad(&file_variable, "names a file with an empty first line")),
        (value, from_file) => Ok(value.or(from_file).map(str::to_owned)),
    }
}
