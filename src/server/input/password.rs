use unicode_normalization::UnicodeNormalization;

/// A password, in NFKC so that it matches whichever keyboard typed it. It is never printed.
#[derive(Clone)]
pub struct Password(String);

impl Password {
    /// A password that someone is choosing.
    pub fn choose(text: &str) -> Result<Self, &'static str> {
        let password = Self::attempt(text);
        match text.chars().count() {
            ..8 => Err("Use a password of at least 8 characters."),
            129.. => Err("Use a password of at most 128 characters."),
            _ if passwords::analyzer::is_common_password(password.0.to_lowercase()) => {
                Err("That password is very common. Try a few unrelated words.")
            }
            _ => Ok(password),
        }
    }

    /// A password that someone says is theirs. No rule applies: it is only right or wrong.
    pub fn attempt(text: &str) -> Self {
        Self(text.nfkc().collect())
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}
