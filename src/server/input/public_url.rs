use std::fmt;
use std::net::{IpAddr, SocketAddr};

use url::Url;

/// Where people reach the site. It prints with no trailing slash.
#[derive(Clone, Debug)]
pub struct PublicUrl {
    origin: String,
    host: String,
    prefix: String,
}

impl PublicUrl {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("must be an address such as https://games.example.org")?;
        if url.query().is_some()
            || url.fragment().is_some()
            || !url.username().is_empty()
            || url.password().is_some()
        {
            return Err("cannot have a user, a query or a fragment");
        }
        if !url
            .domain()
            .unwrap_or_default()
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte))
        {
            return Err("can have only letters, digits and - . _ in its host name");
        }
        let prefix = url.path().trim_end_matches('/');
        // The prefix goes into pages and cookies as it is.
        if prefix.contains("//")
            || !prefix.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte))
        {
            return Err("can have only letters, digits and - . _ ~ in its path");
        }
        let host = url.host_str().unwrap_or_default().to_owned();
        Ok(Self { origin: url.origin().ascii_serialization(), host, prefix: prefix.to_owned() })
    }

    pub fn localhost(port: u16) -> Self {
        Self::parse(&format!("http://localhost:{port}")).expect("a valid address")
    }

    pub fn of_address(address: SocketAddr) -> Self {
        // This leaves out any IPv6 scope, which a URL cannot hold.
        let address = SocketAddr::new(address.ip(), address.port());
        Self::parse(&format!("http://{address}")).expect("a valid address")
    }

    /// Whether it means something only on the computer that uses it.
    pub fn is_local(&self) -> bool {
        match self.host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || address.is_unspecified(),
            Err(_) => self.host == "localhost" || self.host.ends_with(".localhost"),
        }
    }

    /// The scheme, the host and any port, as a browser sends them in `Origin`.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    /// Empty, or a path such as `/games/ttt`.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    pub fn is_https(&self) -> bool {
        self.origin.starts_with("https:")
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.origin, self.prefix)
    }
}
