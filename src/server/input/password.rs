use unicode_normalization::UnicodeNormalization;

use super::InputError;

/// A password, in NFKC so that it matches whichever keyboard typed it. It is never printed.
#[derive(Clone)]
pub struct Password(String);

impl Password {
    /// A password that someone is choosing.
    pub fn choose(text: &str) -> Result<Self, InputError> {
        let password = Self::attempt(text);
        match text.chars().count() {
            _ if text.contains(char::is_control) => Err(InputError::PasswordHasControls),
            ..8 => Err(InputError::PasswordTooShort),
            129.. => Err(InputError::PasswordTooLong),
            _ if passwords::analyzer::is_common_password(password.0.to_lowercase()) => {
                Err(InputError::PasswordCommon)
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
