use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

use super::InputError;

const MAX_GRAPHEMES: usize = 24;
const MAX_BYTES: usize = 256;
const MAX_TITLE_GRAPHEMES: usize = 60;
const MAX_TITLE_BYTES: usize = 640;

/// A player's display name. The default, which is empty, stands for one that has been removed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Name(Arc<str>);

impl Name {
    /// Drops direction overrides, normalises to NFC, trims, and collapses inner white space.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        Self::parse_up_to(text, MAX_GRAPHEMES, MAX_BYTES)
    }

    /// As [`Self::parse`], for a tournament's title. `None` if it is blank.
    pub fn parse_title(text: &str) -> Result<Option<Self>, InputError> {
        match Self::parse_up_to(text, MAX_TITLE_GRAPHEMES, MAX_TITLE_BYTES) {
            Err(InputError::NameMissing) => Ok(None),
            Err(InputError::NameTooLong) => Err(InputError::TitleTooLong),
            Err(_) => Err(InputError::TitleHasControls),
            Ok(title) => Ok(Some(title)),
        }
    }

    fn parse_up_to(text: &str, max_graphemes: usize, max_bytes: usize) -> Result<Self, InputError> {
        let text: String = text.chars().filter(|&letter| !is_direction_override(letter)).nfc().collect();
        // A tab is white space to whoever pastes one, but a line break is no part of a name.
        if text.trim().chars().any(|letter| letter.is_control() && letter != '\t') {
            return Err(InputError::NameHasControls);
        }
        let name = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if name.chars().all(|letter| is_blank(letter) || is_combining_mark(letter)) {
            return Err(InputError::NameMissing);
        }
        if name.len() > max_bytes || name.graphemes(true).count() > max_graphemes {
            return Err(InputError::NameTooLong);
        }
        Ok(Self(name.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// As a column holds it, where a name that has been removed is null.
    pub fn column(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| self.0.to_string())
    }
}

impl From<String> for Name {
    fn from(stored: String) -> Self {
        Self(stored.into())
    }
}

/// The embeddings, overrides and isolates, which would reorder the text around a name.
fn is_direction_override(letter: char) -> bool {
    matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// White space, Unicode's default ignorable code points, and other characters that show nothing.
pub(super) fn is_blank(letter: char) -> bool {
    letter.is_whitespace()
        || is_direction_override(letter)
        || matches!(letter,
            '\u{ad}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
            | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}'
            | '\u{fff0}'..='\u{fffc}' | '\u{1bca0}'..='\u{1bca3}' | '\u{1d159}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}')
}
