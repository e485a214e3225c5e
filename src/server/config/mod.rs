//! The settings, checked. An empty value counts as unset, and an error names its variable.

mod public_url;
mod settings;

use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;

use ipnet::IpNet;
use lettre::message::Mailbox;
pub use public_url::PublicUrl;
pub use settings::Settings;
use tracing_subscriber::EnvFilter;

use super::mail::{LOG_TARGET, Security, Smtp};
use super::store::Database;

/// A setting that cannot be used. It never quotes a secret.
#[derive(Debug, thiserror::Error)]
#[error("{variable} {problem}")]
pub struct ConfigError {
    variable: String,
    problem: String,
}

type Checked<T> = Result<T, ConfigError>;

#[derive(Clone)]
pub struct Config {
    pub listen: SocketAddr,
    pub public_url: Option<PublicUrl>,
    pub database: Database,
    pub database_connections: u32,
    pub postgres_password: Option<String>,
    pub smtp: Option<Smtp>,
    pub signup_open: bool,
    pub trusted_proxies: Vec<IpNet>,
    pub shared_networks: Vec<IpNet>,
    pub rate_limits: bool,
    pub max_sockets: usize,
    pub metrics_listen: Option<SocketAddr>,
    pub json_log: bool,
    pub log_filter: String,
}

impl Config {
    pub fn new(settings: &Settings) -> Checked<Self> {
        let listen = read("NOUGHTS_LISTEN", &settings.listen, address)?;
        let public_url = read("NOUGHTS_PUBLIC_URL", &settings.public_url, PublicUrl::parse)?;
        let from_environment = |name| std::env::var(name).ok();
        let postgres_password =
            secret("PGPASSWORD", &from_environment("PGPASSWORD"), &from_environment("PGPASSWORD_FILE"))?;
        let url = secret("DATABASE_URL", &settings.database_url, &settings.database_url_file)?;
        let database = read("DATABASE_URL", &url, |url| Database::parse(url, postgres_password.as_deref()))?;
        let data_dir = Path::new(given(&settings.data_dir).unwrap_or("data"));
        let count =
            |text: &str| text.parse().ok().filter(|&count| count > 0).ok_or("must be a whole number above 0");
        let connections = |text: &str| {
            text.parse()
                .ok()
                .filter(|count| (4..=10_000).contains(count))
                .ok_or("must be a whole number from 4 to 10000")
        };
        let metrics = |text: &str| if text == "off" { Ok(None) } else { address(text).map(Some) };
        let log_filter = format!("{},{LOG_TARGET}=info", given(&settings.log).unwrap_or("info,sqlx=warn"));
        EnvFilter::try_new(&log_filter)
            .map_err(|error| bad("RUST_LOG", format!("is not a log filter: {error}")))?;

        Ok(Self {
            listen: listen.unwrap_or((Ipv4Addr::LOCALHOST, 8080).into()),
            database: database.unwrap_or_else(|| Database::Sqlite(data_dir.join("noughts.db"))),
            database_connections: read(
                "NOUGHTS_DATABASE_CONNECTIONS",
                &settings.database_connections,
                connections,
            )?
            .unwrap_or(12),
            smtp: smtp(settings, public_url.as_ref())?,
            signup_open: choose("NOUGHTS_SIGNUP", &settings.signup, &[("open", true), ("closed", false)])?,
            trusted_proxies: read("NOUGHTS_TRUSTED_PROXIES", &settings.trusted_proxies, ranges)?
                .unwrap_or_default(),
            shared_networks: read("NOUGHTS_SHARED_NETWORKS", &settings.shared_networks, ranges)?
                .unwrap_or_default(),
            rate_limits: choose(
                "NOUGHTS_RATE_LIMITS",
                &settings.rate_limits,
                &[("on", true), ("off", false)],
            )?,
            max_sockets: read("NOUGHTS_MAX_SOCKETS", &settings.max_sockets, count)?.unwrap_or(50_000),
            metrics_listen: read("NOUGHTS_METRICS_LISTEN", &settings.metrics_listen, metrics)?.flatten(),
            json_log: choose("NOUGHTS_LOG_FORMAT", &settings.log_format, &[("text", false), ("json", true)])?,
            log_filter,
            public_url,
            postgres_password,
        })
    }

    /// The address that links in mail begin with.
    pub fn site_url(&self) -> PublicUrl {
        self.public_url.clone().unwrap_or_else(|| PublicUrl::localhost(self.listen.port()))
    }
}

fn smtp(settings: &Settings, public_url: Option<&PublicUrl>) -> Checked<Option<Smtp>> {
    let modes = [("starttls", Security::StartTls), ("tls", Security::Tls), ("none", Security::None)];
    let security = choose("NOUGHTS_SMTP_TLS", &settings.smtp_tls, &modes)?;
    let port =
        |text: &str| text.parse().ok().filter(|&port| port > 0).ok_or("must be a port from 1 to 65535");
    let port = read("NOUGHTS_SMTP_PORT", &settings.smtp_port, port)?.unwrap_or(security.usual_port());
    let sender =
        |text: &str| text.parse().map_err(|_| "must be an address such as Noughts <noughts@example.org>");
    let from: Option<Mailbox> = read("NOUGHTS_MAIL_FROM", &settings.mail_from, sender)?;
    let username = secret("NOUGHTS_SMTP_USERNAME", &settings.smtp_username, &settings.smtp_username_file)?;
    let password = secret("NOUGHTS_SMTP_PASSWORD", &settings.smtp_password, &settings.smtp_password_file)?;
    let login = match (username, password) {
        (Some(_), None) => {
            return Err(bad("NOUGHTS_SMTP_PASSWORD", "must be set along with NOUGHTS_SMTP_USERNAME"));
        }
        (None, Some(_)) => {
            return Err(bad("NOUGHTS_SMTP_USERNAME", "must be set along with NOUGHTS_SMTP_PASSWORD"));
        }
        (username, password) => username.zip(password),
    };
    let ca = read("NOUGHTS_SMTP_CA_FILE", &settings.smtp_ca_file, |path| {
        let pem = contents(path)?;
        if pem.contains("BEGIN CERTIFICATE") { Ok(pem) } else { Err("holds no PEM certificate".to_owned()) }
    })?;

    let Some(host) = given(&settings.smtp_host) else {
        return match login {
            Some(_) => Err(bad("NOUGHTS_SMTP_HOST", "must be set along with NOUGHTS_SMTP_USERNAME")),
            None => Ok(None),
        };
    };
    if host.parse::<IpAddr>().is_err() && url::Host::parse(host).is_err() {
        return Err(bad("NOUGHTS_SMTP_HOST", "must be a bare host name. The port goes in NOUGHTS_SMTP_PORT"));
    }
    let from = match from {
        Some(from) => from,
        None => sender(&format!("Noughts <noughts@{}>", public_url.map_or("localhost", PublicUrl::host)))
            .map_err(|problem| bad("NOUGHTS_MAIL_FROM", problem))?,
    };
    let smtp = Smtp::new((host, port), security, login, ca.as_deref().map(str::as_bytes), from);
    smtp.map(Some).map_err(|error| bad("NOUGHTS_SMTP_CA_FILE", format!("cannot be used: {error}")))
}

fn bad(variable: &str, problem: impl Display) -> ConfigError {
    ConfigError { variable: variable.to_owned(), problem: problem.to_string() }
}

fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

fn read<T, E: Display>(
    variable: &str,
    value: &Option<String>,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Checked<Option<T>> {
    given(value).map(|text| parse(text).map_err(|problem| bad(variable, problem))).transpose()
}

/// The first choice is the default.
fn choose<T: Copy>(variable: &str, value: &Option<String>, choices: &[(&str, T)]) -> Checked<T> {
    let text = given(value).unwrap_or(choices[0].0);
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        bad(variable, format!("must be {}, not {text:?}", names.join(" or ")))
    })
}

/// A value given directly, exactly as it is, or the first line of a file.
fn secret(variable: &str, value: &Option<String>, file: &Option<String>) -> Checked<Option<String>> {
    let from_file = read(&format!("{variable}_FILE"), file, contents)?;
    let from_file = from_file
        .map(|text| text.trim_start_matches('\u{feff}').lines().next().unwrap_or_default().to_owned());
    match (value.clone().filter(|value| !value.is_empty()), from_file) {
        (Some(_), Some(_)) => Err(bad(variable, format!("and {variable}_FILE are both set. Keep one"))),
        (None, Some(line)) if line.is_empty() => {
            Err(bad(&format!("{variable}_FILE"), "names a file with an empty first line"))
        }
        (value, from_file) => Ok(value.or(from_file)),
    }
}

fn contents(path: &str) -> Result<String, String> {
    std::fs::read_to_string(path).map_err(|error| format!("names {path}, which cannot be read: {error}"))
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let numeric =
        text.strip_prefix("localhost:").map_or_else(|| text.to_owned(), |port| format!("127.0.0.1:{port}"));
    numeric
        .parse()
        .map_err(|_| format!("must be an IP address and a port, such as 0.0.0.0:8080, not {text:?}"))
}

fn ranges(text: &str) -> Result<Vec<IpNet>, String> {
    let parts = text.split([',', ' ']).filter(|part| !part.is_empty() && *part != "none");
    let range = |part: &str| part.parse().or_else(|_| part.parse::<IpAddr>().map(IpNet::from));
    parts
        .map(|part| {
            range(part).map_err(|_| format!("must list addresses or ranges such as 10.0.0.0/8, not {part:?}"))
        })
        .collect()
}
