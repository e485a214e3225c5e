use url::Url;

use super::Email;

/// How to reach whoever runs the site: a mail address, or a page.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Contact {
    pub text: String,
    pub link: String,
}

impl Contact {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        if let Some(url) = Url::parse(text)
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https") && !text.contains(char::is_whitespace))
        {
            return Ok(Self { text: url.to_string(), link: url.into() });
        }
        let email =
            Email::parse(text).or(Err("must be an email address, or a link that begins with https://"))?;
        Ok(Self { text: email.to_string(), link: format!("mailto:{email}") })
    }
}
