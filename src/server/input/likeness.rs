use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use super::Name;
use super::name::is_blank;

/// What a name looks like: its skeletons, as Unicode's UTS #39 defines them, without case or blanks.
///
/// A letter's skeleton depends on its case, so there are three: with case folded first, with case folded
/// last, and with case folded last but every capital `I` kept apart from `l`. So `Ian` looks like both `ian`
/// and `lan`, which do not look like each other.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Likeness([String; 3]);

impl Likeness {
    pub fn of(name: &Name) -> Self {
        let visible: String =
            name.as_str().nfkc().filter(|&letter| !is_blank(letter) && !is_invisible_mark(letter)).collect();
        // By way of capitals, `ß` becomes `ss`.
        let fold = |text: &str| text.to_uppercase().to_lowercase();
        let outline = |text: &str| skeleton(text).collect::<String>();
        let is_capital_i = |letter: char| letter.is_uppercase() && outline(&letter.to_string()) == "l";
        let dotted = visible.replace(is_capital_i, "i");
        Self([&visible, &outline(&visible), &outline(&dotted)].map(|text| outline(&fold(text))))
    }

    pub fn resembles(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(ours, theirs)| ours == theirs)
    }

    /// Whether any part of the name looks like `part`.
    pub fn contains(&self, part: &Self) -> bool {
        self.0.iter().zip(&part.0).any(|(ours, theirs)| ours.contains(theirs))
    }
}

/// The combining marks that show nothing, such as the variation selectors.
fn is_invisible_mark(letter: char) -> bool {
    matches!(letter, '\u{34f}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}')
}
