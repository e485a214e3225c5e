//! The settings, checked. An empty value counts as unset, and an error names its variable.

mod addresses;
mod files;
mod mail;
mod settings;
mod values;

use std::env;
use std::ffi::OsString;
use std::fmt::Display;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::{Args, Command};
use ipnet::IpNet;
pub use settings::Settings;
use settings::{LogFormat, SignUp, Switch};
use tracing_subscriber::EnvFilter;
#[cfg(any(test, fuzzing))]
pub use values::domains;

use super::input::{Contact, Name, PublicUrl};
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
    published: Option<SocketAddr>,
    network_ip: Option<IpAddr>,
    pub public_url: Option<PublicUrl>,
    pub site_name: Name,
    pub contact: Option<Contact>,
    /// The operator's own text.
    pub notice: String,
    pub database: Database,
    pub database_connections: u32,
    pub postgres_password: Option<String>,
    pub smtp: Option<Smtp>,
    pub signup_open: bool,
    /// With none, any may sign up.
    pub signup_domains: Vec<String>,
    pub trusted_proxies: Vec<IpNet>,
    pub shared_networks: Vec<IpNet>,
    pub rate_limits: bool,
    pub max_sockets: usize,
    pub metrics_listen: Option<SocketAddr>,
    pub json_log: bool,
    pub log_filter: String,
    /// What the operator should hear of, though it stops nothing.
    pub warnings: Vec<String>,
}

impl Config {
    pub fn new(settings: Settings) -> Checked<Self> {
        let mut warnings = unknown_variables();
        let password_file = given(&env::var("PGPASSWORD_FILE").ok()).map(PathBuf::from);
        let postgres_password =
            files::secret("PGPASSWORD", env::var("PGPASSWORD").ok().as_deref(), &Ok(password_file))?;
        let database = database(&settings, postgres_password.as_deref(), &mut warnings)?;
        let log_filter = format!("{},{LOG_TARGET}=info", given(&settings.log).unwrap_or("info,sqlx=warn"));
        EnvFilter::try_new(&log_filter)
            .map_err(|error| bad("RUST_LOG", format!("is not a log filter: {error}")))?;
        let listen = settings.listen.clone()?;
        let published = settings.published.clone()?;

        Ok(Self {
            smtp: mail::smtp(&settings, &mut warnings)?,
            notice: files::read("NOUGHTS_NOTICE_FILE", &settings.notice_file)?.unwrap_or_default(),
            site_name: settings.site_name?,
            contact: settings.contact?,
            signup_domains: settings.signup_domains?,
            listen,
            published,
            network_ip: addresses::network_ip(listen, published),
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
            warnings,
        })
    }
}

fn database(settings: &Settings, password: Option<&str>, warnings: &mut Vec<String>) -> Checked<Database> {
    const VARIABLE: &str = "DATABASE_URL";
    let Some(url) = files::secret(VARIABLE, given(&settings.database_url), &settings.database_url_file)?
    else {
        return Ok(Database::Sqlite(settings.data_dir.clone()?.join("noughts.db")));
    };
    values::check_unquoted(VARIABLE, url.trim())?;
    let (database, caveats) =
        Database::parse(url.trim(), password).map_err(|problem| bad(VARIABLE, problem))?;
    warnings.extend(caveats.iter().map(|caveat| format!("{VARIABLE} {caveat}")));
    Ok(database)
}

/// A warning for each variable that looks like one of ours, but is not.
fn unknown_variables() -> Vec<String> {
    let settings = Settings::augment_args(Command::new(""));
    let is_known = |name: &OsString| settings.get_arguments().any(|setting| setting.get_env() == Some(name));
    let names = env::vars_os().map(|(name, _)| name);
    let unknown = names.filter(|name| name.as_encoded_bytes().starts_with(b"NOUGHTS_") && !is_known(name));
    unknown
        .map(|name| {
            format!("{} is not a setting, and is ignored. `noughts --help` lists them", name.display())
        })
        .collect()
}

fn bad(variable: &str, problem: impl Display) -> ConfigError {
    ConfigError(format!("{variable} {problem}"))
}

fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty())
}
