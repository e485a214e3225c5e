use std::fmt;

use unicode_normalization::UnicodeNormalization;
use url::Host;

use super::InputError;
use super::name::is_blank;

const MAX_BYTES: usize = 254;

/// An address that any SMTP server can carry: plain ASCII, with an international domain in Punycode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Email(String);

impl Email {
    /// Also takes an address as it is copied: as a `mailto:` link, as `Kim <kim@example.org>`, or
    /// with invisible characters or a sentence's punctuation at its ends.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let text: String = text.nfkc().collect();
        let bare = bare_address(&text);
        let (user, domain) = bare.rsplit_once('@').ok_or(InputError::EmailMalformed)?;
        if !user.is_ascii() {
            return Err(InputError::EmailNotAscii);
        }
        // The URL parser would undo percent escapes, and quoted users may hold spaces and brackets.
        if domain.contains('%') || user.contains('"') {
            return Err(InputError::EmailMalformed);
        }
        let Ok(Host::Domain(ascii_domain)) = Host::parse(domain) else {
            return Err(InputError::EmailMalformed);
        };
        let address = format!("{user}@{}", if domain.is_ascii() { domain } else { &ascii_domain });
        if address.len() > MAX_BYTES {
            return Err(InputError::EmailTooLong);
        }
        address.parse::<lettre::Address>().map_err(|_| InputError::EmailMalformed)?;
        Ok(Self(address))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// In lower case.
    pub fn domain(&self) -> String {
        self.0.rsplit('@').next().unwrap_or_default().to_ascii_lowercase()
    }

    /// The form in which addresses are compared.
    pub fn key(&self) -> String {
        self.0.to_ascii_lowercase()
    }
}

fn bare_address(text: &str) -> String {
    let text = text.trim_matches(is_blank).trim_end_matches(['.', ',', ';']);
    // Two addresses, or two lines, are left as they are, and so refused.
    let named = text.strip_suffix('>').and_then(|text| text.split_once('<'));
    let named = named.filter(|(name, _)| !name.contains(|letter: char| letter == '@' || letter.is_control()));
    let text = named.map_or(text, |(_, address)| address);
    let link = text.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("mailto"));
    let linked =
        link.map(|(_, rest)| rest.split_once('?').map_or(rest, |(address, _)| address).replace("%40", "@"));
    linked.as_deref().unwrap_or(text).trim_matches(is_blank).to_owned()
}

impl From<String> for Email {
    fn from(stored: String) -> Self {
        Self(stored)
    }
}

impl fmt::Display for Email {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
