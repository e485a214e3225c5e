use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use super::Name;
use super::name::is_blank;

/// What a name looks like: its skeletons, as Unicode's UTS #39 defines them, without case or blanks.
///
/// Case is folded before the first and after the second. So `Ian` looks like both `ian` and `lan`, which
/// do not look like each other.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Likeness(String, String);

impl Likeness {
    pub fn of(name: &Name) -> Self {
        let visible: String =
            name.as_str().nfkc().filter(|&letter| !is_blank(letter) && !is_invisible_mark(letter)).collect();
        // By way of capitals, `ß` becomes `ss`.
        let fold = |text: &str| text.to_uppercase().to_lowercase();
        let outline = |text: &str| skeleton(text).collect::<String>();
        Self(outline(&fold(&visible)), outline(&fold(&outline(&visible))))
    }

    pub fn resembles(&self, other: &Self) -> bool {
        self.0 == other.0 || self.1 == other.1
    }
}

/// The combining marks that show nothing, such as the variation selectors.
fn is_invisible_mark(letter: char) -> bool {
    matches!(letter, '\u{34f}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}')
}
