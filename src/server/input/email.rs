use std::fmt;

use url::Host;

const MAX_BYTES: usize = 254;

/// An address that any SMTP server can carry: plain ASCII, with an international domain in Punycode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Email(String);

impl Email {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        const MALFORMED: &str = "Enter an email address like name@example.org.";
        let (user, domain) = text.trim().rsplit_once('@').ok_or(MALFORMED)?;
        if !user.is_ascii() {
            return Err("Use an address with only unaccented Latin letters before the @.");
        }
        // The URL parser would undo percent escapes, and quoted users may hold spaces and brackets.
        if domain.contains('%') || user.contains('"') {
            return Err(MALFORMED);
        }
        let Ok(Host::Domain(ascii_domain)) = Host::parse(domain) else { return Err(MALFORMED) };
        let address = format!("{user}@{}", if domain.is_ascii() { domain } else { &ascii_domain });
        if address.len() > MAX_BYTES {
            return Err("Use an address of at most 254 characters.");
        }
        address.parse::<lettre::Address>().map_err(|_| MALFORMED)?;
        Ok(Self(address))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The form in which addresses are compared.
    pub fn key(&self) -> String {
        self.0.to_ascii_lowercase()
    }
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
