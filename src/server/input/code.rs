use std::fmt;

/// No vowels, so no words; and nothing that looks like 0 or 1.
const ALPHABET: &str = "23456789BCDFGHJKMNPQRSTVWXYZ";

/// A room's code, or a tournament's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Code([u8; Code::LENGTH]);

impl Code {
    pub const LENGTH: usize = 6;

    pub fn generate() -> Self {
        let alphabet: Vec<char> = ALPHABET.chars().collect();
        Self::parse(&nanoid::format(nanoid::rngs::default, &alphabet, Self::LENGTH))
            .expect("made from the alphabet")
    }

    /// Ignores letter case, white space and hyphens, including the dashes that phones put for them.
    pub fn parse(text: &str) -> Option<Self> {
        let mut letters = text
            .chars()
            .filter(|letter| !letter.is_whitespace() && !matches!(letter, '-' | '\u{2010}'..='\u{2015}'))
            .map(|letter| letter.to_ascii_uppercase());
        let mut code = [0; Self::LENGTH];
        for place in &mut code {
            *place = letters.next().filter(|&letter| ALPHABET.contains(letter))? as u8;
        }
        letters.next().is_none().then_some(Self(code))
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("the alphabet is ASCII")
    }
}

impl TryFrom<String> for Code {
    type Error = &'static str;

    fn try_from(stored: String) -> Result<Self, Self::Error> {
        Self::parse(&stored).ok_or("not a room code")
    }
}

impl serde::Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
