//! Each setting: its flag, its variable, its type and its default.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::builder::{EnumValueParser, PathBufValueParser};
use clap::{Args, ValueEnum};
use ipnet::IpNet;
use lettre::message::Mailbox;

use super::Checked;
use super::values::{
    Setting, address, address_or_off, connections, count, domains, host, optional, path, port, published,
    ranges, sender, site_name,
};
use crate::server::input::{Contact, Name, PublicUrl};
use crate::server::mail::Security;

/// [`Config`](super::Config) checks those that are secret, or that depend on each other.
#[derive(Args, Clone)]
#[command(next_help_heading = "Settings")]
#[command(mut_args = |arg| arg.global(true).hide_env_values(true).ignore_case(true))]
pub struct Settings {
    /// Address to serve on. With 0.0.0.0:8080, other devices can connect
    #[arg(long, env = "NOUGHTS_LISTEN", value_name = "IP:PORT")]
    #[arg(value_parser = Setting(address), default_value = "127.0.0.1:8080")]
    pub listen: Checked<SocketAddr>,

    /// In a container, the host's address on which its port is published. Compose sets this itself
    #[arg(long, env = "NOUGHTS_PUBLISHED", value_name = "IP:PORT")]
    #[arg(value_parser = optional(published), default_value = "", hide_default_value = true)]
    pub published: Checked<Option<SocketAddr>>,

    /// Where people reach the site: decides mail links, Secure cookies and the path prefix [default: the address served on]
    #[arg(long, env = "NOUGHTS_PUBLIC_URL", value_name = "URL")]
    #[arg(value_parser = optional(PublicUrl::parse), default_value = "", hide_default_value = true)]
    pub public_url: Checked<Option<PublicUrl>>,

    /// The site's name in pages and mail
    #[arg(long, env = "NOUGHTS_SITE_NAME", value_name = "NAME")]
    #[arg(value_parser = Setting(site_name), default_value = "Noughts")]
    pub site_name: Checked<Name>,

    /// An email address or a link, for reaching whoever runs the site
    #[arg(long, env = "NOUGHTS_CONTACT", value_name = "ADDRESS")]
    #[arg(value_parser = optional(Contact::parse), default_value = "", hide_default_value = true)]
    pub contact: Checked<Option<Contact>>,

    /// A file of your own plain text, for the About page
    #[arg(long, env = "NOUGHTS_NOTICE_FILE", value_name = "FILE")]
    #[arg(value_parser = optional(path), default_value = "", hide_default_value = true)]
    pub notice_file: Checked<Option<PathBuf>>,

    /// A postgres:// or sqlite:// URL. PGPASSWORD and PGPASSWORD_FILE are honoured [default: SQLite in the data folder]
    #[arg(long, env = "DATABASE_URL", value_name = "URL")]
    pub database_url: Option<String>,

    /// A file that holds the database URL
    #[arg(long, env = "DATABASE_URL_FILE", value_name = "FILE")]
    #[arg(value_parser = optional(path), default_value = "", hide_default_value = true)]
    pub database_url_file: Checked<Option<PathBuf>>,

    /// All the connections that this server opens to Postgres; at least 4
    #[arg(long, env = "NOUGHTS_DATABASE_CONNECTIONS", value_name = "COUNT")]
    #[arg(value_parser = Setting(connections), default_value = "12")]
    pub database_connections: Checked<u32>,

    /// Folder for the SQLite database
    #[arg(long, env = "NOUGHTS_DATA_DIR", value_name = "FOLDER")]
    #[arg(value_parser = Setting(PathBufValueParser::new()), default_value = "data")]
    pub data_dir: Checked<PathBuf>,

    /// Mail server [default: none, and mail is printed in the log]
    #[arg(long, env = "NOUGHTS_SMTP_HOST", value_name = "HOST")]
    #[arg(value_parser = optional(host), default_value = "", hide_default_value = true)]
    pub smtp_host: Checked<Option<String>>,

    /// Mail server's port [default: 587 for starttls, 465 for tls, 25 for none]
    #[arg(long, env = "NOUGHTS_SMTP_PORT", value_name = "PORT")]
    #[arg(value_parser = optional(port), default_value = "", hide_default_value = true)]
    pub smtp_port: Checked<Option<u16>>,

    /// How mail is protected on its way
    #[arg(long, env = "NOUGHTS_SMTP_TLS", value_name = "MODE")]
    #[arg(value_parser = Setting(EnumValueParser::<Security>::new()), default_value = "starttls")]
    pub smtp_tls: Checked<Security>,

    /// User name for the mail server
    #[arg(long, env = "NOUGHTS_SMTP_USERNAME", value_name = "NAME")]
    pub smtp_username: Option<String>,

    /// A file that holds the mail server's user name
    #[arg(long, env = "NOUGHTS_SMTP_USERNAME_FILE", value_name = "FILE")]
    #[arg(value_parser = optional(path), default_value = "", hide_default_value = true)]
    pub smtp_username_file: Checked<Option<PathBuf>>,

    /// Password for the mail server
    #[arg(long, env = "NOUGHTS_SMTP_PASSWORD", value_name = "PASSWORD")]
    pub smtp_password: Option<String>,

    /// A file that holds the mail server's password
    #[arg(long, env = "NOUGHTS_SMTP_PASSWORD_FILE", value_name = "FILE")]
    #[arg(value_parser = optional(path), default_value = "", hide_default_value = true)]
    pub smtp_password_file: Checked<Option<PathBuf>>,

    /// PEM certificate of a private CA that signed the mail server's
    #[arg(long, env = "NOUGHTS_SMTP_CA_FILE", value_name = "FILE")]
    #[arg(value_parser = optional(path), default_value = "", hide_default_value = true)]
    pub smtp_ca_file: Checked<Option<PathBuf>>,

    /// Sender of mail [default: noughts@ the public URL's host]
    #[arg(long, env = "NOUGHTS_MAIL_FROM", value_name = "ADDRESS")]
    #[arg(value_parser = optional(sender), default_value = "", hide_default_value = true)]
    pub mail_from: Checked<Option<Mailbox>>,

    /// Whether anyone may sign up
    #[arg(long, env = "NOUGHTS_SIGNUP", value_name = "MODE")]
    #[arg(value_parser = Setting(EnumValueParser::<SignUp>::new()), default_value = "open")]
    pub signup: Checked<SignUp>,

    /// The mail domains that may sign up, separated by commas
    #[arg(long, env = "NOUGHTS_SIGNUP_DOMAINS", value_name = "DOMAINS")]
    #[arg(value_parser = Setting(domains), default_value = "any")]
    pub signup_domains: Checked<Vec<String>>,

    /// Addresses or ranges whose X-Forwarded-For is believed, separated by commas
    #[arg(long, env = "NOUGHTS_TRUSTED_PROXIES", value_name = "RANGES")]
    #[arg(value_parser = Setting(ranges), default_value = "none")]
    pub trusted_proxies: Checked<Vec<IpNet>>,

    /// Addresses or ranges, such as a school's, whose limits for one address are ten times higher
    #[arg(long, env = "NOUGHTS_SHARED_NETWORKS", value_name = "RANGES")]
    #[arg(value_parser = Setting(ranges), default_value = "none")]
    pub shared_networks: Checked<Vec<IpNet>>,

    /// `off` lifts the rates, the quotas of rooms and tournaments, and the caps for one address, for load tests
    #[arg(long, env = "NOUGHTS_RATE_LIMITS", value_name = "MODE")]
    #[arg(value_parser = Setting(EnumValueParser::<Switch>::new()), default_value = "on")]
    pub rate_limits: Checked<Switch>,

    /// WebSockets and waiting polls at which newcomers are refused; lowered to fit the limit on open files
    #[arg(long, env = "NOUGHTS_MAX_SOCKETS", value_name = "COUNT")]
    #[arg(value_parser = Setting(count), default_value = "50000")]
    pub max_sockets: Checked<usize>,

    /// Address to serve Prometheus metrics on
    #[arg(long, env = "NOUGHTS_METRICS_LISTEN", value_name = "IP:PORT")]
    #[arg(value_parser = Setting(address_or_off), default_value = "off")]
    pub metrics_listen: Checked<Option<SocketAddr>>,

    /// Form of the log
    #[arg(long, env = "NOUGHTS_LOG_FORMAT", value_name = "FORMAT")]
    #[arg(value_parser = Setting(EnumValueParser::<LogFormat>::new()), default_value = "text")]
    pub log_format: Checked<LogFormat>,

    /// What to log, such as `warn` or `noughts=debug` [default: info,sqlx=warn]
    #[arg(long, env = "RUST_LOG", value_name = "FILTER")]
    pub log: Option<String>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum SignUp {
    Open,
    Closed,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}
