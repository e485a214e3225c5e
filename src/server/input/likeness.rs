//! Whether one name could pass for another.

use unicode_normalization::UnicodeNormalization;
use unicode_security::{GeneralSecurityProfile, MixedScript, skeleton};

use super::Name;
use super::name::is_blank;

/// The letters and spaces that a name shows.
pub struct Likeness {
    letters: Vec<char>,
    /// An invisible character can stand for a space or for nothing, so the name's spaces then prove nothing.
    has_invisible: bool,
}

impl Likeness {
    pub fn of(name: &Name) -> Self {
        let is_invisible = |letter: char| letter != ' ' && (is_blank(letter) || is_invisible_mark(letter));
        // In capitals, `ß` is written `SS`.
        let letters =
            name.as_str().replace('ß', "ss").nfkd().filter(|&letter| !is_invisible(letter)).collect();
        Self { letters, has_invisible: name.as_str().chars().any(is_invisible) }
    }

    /// Whether the names differ only by case, invisible characters and look-alike letters.
    pub fn resembles(&self, other: &Self) -> bool {
        if self.has_invisible || other.has_invisible {
            look_alike(&self.without_spaces(), &other.without_spaces())
        } else {
            look_alike(&self.letters, &other.letters)
        }
    }

    /// Whether any part of the name looks like `part`, whatever their spaces.
    pub fn contains(&self, part: &Self) -> bool {
        let part = part.without_spaces();
        part.is_empty() || self.without_spaces().windows(part.len()).any(|ours| look_alike(ours, &part))
    }

    fn without_spaces(&self) -> Vec<char> {
        self.letters.iter().copied().filter(|&letter| letter != ' ').collect()
    }
}

fn look_alike(ours: &[char], theirs: &[char]) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(&one, &other)| passes_for(one, other))
}

/// Readers tell the ordinary letters of one script apart, but for `I` and `l`. Any others are alike if they have the
/// same skeleton, as Unicode's UTS #39 defines it, in either case.
fn passes_for(one: char, other: char) -> bool {
    if one.to_uppercase().eq(other.to_uppercase()) || matches!((one, other), ('I', 'l') | ('l', 'I')) {
        return true;
    }
    let is_ordinary = |letter: char| letter.is_alphabetic() && letter.identifier_allowed();
    if is_ordinary(one) && is_ordinary(other) && String::from_iter([one, other]).is_single_script() {
        return false;
    }
    let shapes = |letter: char| {
        [letter.to_uppercase().to_string(), letter.to_lowercase().to_string()]
            .map(|text| skeleton(&text).collect::<String>())
    };
    let theirs = shapes(other);
    shapes(one).iter().any(|shape| theirs.contains(shape))
}

/// The combining marks that show nothing, such as the variation selectors.
fn is_invisible_mark(letter: char) -> bool {
    matches!(letter, '\u{34f}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}')
}
