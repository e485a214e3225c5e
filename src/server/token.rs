//! Secrets that we hand out, and ids that nobody can guess.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Letters and digits only: chat apps cut a link at a trailing `-` or `_`, and a flag starts with `-`.
const ALPHABET: &[char] = nanoid::alphabet::SAFE.split_at(2).1;
const ID_LENGTH: usize = 16;
/// 190 bits.
const TOKEN_LENGTH: usize = 32;

/// A new id of 95 random bits.
pub fn new_id() -> String {
    nanoid::nanoid!(ID_LENGTH, ALPHABET)
}

/// Whether `text` could be an id. Nothing else needs looking up.
pub fn is_id(text: &str) -> bool {
    is_random_text(text, ID_LENGTH)
}

fn is_random_text(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// The secret of a session, a guest cookie or a link. Only its hash is stored.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn generate() -> Self {
        Self(nanoid::nanoid!(TOKEN_LENGTH, ALPHABET))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        is_random_text(text, TOKEN_LENGTH).then(|| Self(text.to_owned()))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    pub fn hash(&self) -> Hash {
        Hash::of(&self.0)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

/// The first 160 bits of a SHA-256, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hash(Arc<str>);

impl Hash {
    pub fn of(text: &str) -> Self {
        Self(Sha256::digest(text)[..20].iter().map(|byte| format!("{byte:02x}")).collect::<String>().into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Hash {
    fn from(stored: String) -> Self {
        Self(stored.into())
    }
}
