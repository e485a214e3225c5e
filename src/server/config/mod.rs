//! The settings, checked. An empty value counts as unset, and an error names its variable.

mod settings;
mod values;

use std::fmt::Display;
use std::net::{IpAddr, SocketAddr};

use ipnet::IpNet;
pub use settings::Settings;
use settings::{LogFormat, SignUp, Switch};
use tracing_subscriber::EnvFilter;

use super::input::PublicUrl;
use super::mail::{LOG_TARGET, Smtp};
use super::store::Database;

/// A setting that cannot be used. It never quotes a secret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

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
    pub fn new(settings: Settings) -> Checked<Self> {
        let from_environment = |name| std::env::var(name).ok();
        let postgres_password =
            secret("PGPASSWORD", &from_environment("PGPASSWORD"), &from_environment("PGPASSWORD_FILE"))?;
        let url = secret("DATABASE_URL", &settings.database_url, &settings.database_url_file)?;
        let database = match given(&url) {
            Some(url) => Database::parse(url, postgres_password.as_deref())
                .map_err(|problem| bad("DATABASE_URL", problem))?,
            None => Database::Sqlite(settings.data_dir.clone()?.join("noughts.db")),
        };
        let log_filter = format!("{},{LOG_TARGET}=info", given(&settings.log).unwrap_or("info,sqlx=warn"));
        EnvFilter::try_new(&log_filter)
            .map_err(|error| bad("RUST_LOG", format!("is not a log filter: {error}")))?;

        Ok(Self {
            smtp: smtp(&settings)?,
            listen: settings.listen?,
            public_url: settings.public_url?,
            database,
            database_connections: settings.database_connections?,
            signup_open: settings.signup? == SignUp::Open,
            trusted_proxies: settings.trusted_proxies?,
            shared_networks: settings.shared_networks?,
            rate_limits: settings.rate_limits? == Switch::On,
            max_sockets: settings.max_sockets?,
            metrics_listen: settings.metrics_listen?,
            json_log: settings.log_format? == LogFormat::Json,
            log_filter,
            postgres_password,
        })
    }

    /// The address that links in mail begin with.
    pub fn site_url(&self) -> PublicUrl {
        self.public_url.clone().unwrap_or_else(|| PublicUrl::localhost(self.listen.port()))
    }
}

fn smtp(settings: &Settings) -> Checked<Option<Smtp>> {
    let security = settings.smtp_tls.clone()?;
    let port = settings.smtp_port.clone()?.unwrap_or(security.usual_port());
    let from = settings.mail_from.clone()?;
    let username = secret("NOUGHTS_SMTP_USERNAME", &settings.smtp_username, &settings.smtp_username_file)?;
    let password = secret("NOUGHTS_SMTP_PASSWORD", &settings.smtp_password, &settings.smtp_password_file)?;
    let needs = |missing, set| bad(missing, format!("must be set along with {set}"));
    let login = match (username, password) {
        (Some(_), None) => return Err(needs("NOUGHTS_SMTP_PASSWORD", "NOUGHTS_SMTP_USERNAME")),
        (None, Some(_)) => return Err(needs("NOUGHTS_SMTP_USERNAME", "NOUGHTS_SMTP_PASSWORD")),
        (username, password) => username.zip(password),
    };
    let ca = read_file("NOUGHTS_SMTP_CA_FILE", &settings.smtp_ca_file)?;
    if ca.as_ref().is_some_and(|pem| !pem.contains("BEGIN CERTIFICATE")) {
        return Err(bad("NOUGHTS_SMTP_CA_FILE", "holds no PEM certificate"));
    }

    let Some(host) = given(&settings.smtp_host) else {
        return login.map_or(Ok(None), |_| Err(needs("NOUGHTS_SMTP_HOST", "NOUGHTS_SMTP_USERNAME")));
    };
    if host.parse::<IpAddr>().is_err() && url::Host::parse(host).is_err() {
        return Err(bad("NOUGHTS_SMTP_HOST", "must be a bare host name. The port goes in NOUGHTS_SMTP_PORT"));
    }
    let public_url = settings.public_url.clone()?;
    let site = public_url.as_ref().map_or("localhost", PublicUrl::host);
    let from = from.map_or_else(|| values::sender(&format!("Noughts <noughts@{site}>")), Ok);
    let from = from.map_err(|problem| bad("NOUGHTS_MAIL_FROM", problem))?;
    let smtp = Smtp::new((host, port), security, login, ca.as_deref().map(str::as_bytes), from);
    smtp.map(Some).map_err(|error| bad("NOUGHTS_SMTP_CA_FILE", format!("cannot be used: {error}")))
}

fn bad(variable: &str, problem: impl Display) -> ConfigError {
    ConfigError(format!("{variable} {problem}"))
}

fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty())
}

/// A value given directly, exactly as it is, or the first line of a file.
fn secret(variable: &str, value: &Option<String>, file: &Option<String>) -> Checked<Option<String>> {
    let from_file = read_file(&format!("{variable}_FILE"), file)?;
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

fn read_file(variable: &str, path: &Option<String>) -> Checked<Option<String>> {
    let Some(path) = given(path) else { return Ok(None) };
    let text = std::fs::read_to_string(path);
    text.map(Some).map_err(|error| bad(variable, format!("names {path}, which cannot be read: {error}")))
}
