//! Whether a name is too rude for a projector. The words are those of the rustrict crate.

use rustrict::{Censor, Type};

use super::Name;

/// The fewest letters that make a second word.
const SHORTEST_WORD: usize = 4;

impl Name {
    /// It errs towards letting a name pass, since the organiser can rename anyone.
    pub fn is_rude(&self) -> bool {
        self.as_str().split([' ', '-', '_', '.']).any(is_rude_word)
    }
}

/// rustrict finds its words inside many real names, such as Kumar and Annalise, and reads other scripts as disguised
/// Latin. So a match counts only in Latin letters, and only as the whole word or the first half of a compound.
fn is_rude_word(word: &str) -> bool {
    let rude = Type::INAPPROPRIATE & Type::MODERATE_OR_HIGHER;
    let (masked, found) = Censor::from_str(word)
        .with_censor_threshold(rude)
        .with_censor_first_character_threshold(rude)
        .censor_and_analyze();
    let letters_left = masked.chars().filter(|letter| letter.is_alphabetic()).count();
    let is_compound = masked.starts_with(&"*".repeat(SHORTEST_WORD)) && letters_left >= SHORTEST_WORD;
    let is_latin = word.contains(|letter: char| letter.is_ascii_alphabetic());
    found.is(rude) && is_latin && (letters_left == 0 || is_compound)
}
