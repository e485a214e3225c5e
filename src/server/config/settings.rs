use clap::Args;

/// The settings as they were given. [`Config`](super::Config) checks them.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Settings")]
pub struct Settings {
    /// Address to serve on [default: 127.0.0.1:8080]
    #[arg(long, env = "NOUGHTS_LISTEN", global = true, hide_env_values = true, value_name = "IP:PORT")]
    pub listen: Option<String>,

    /// Where people reach the site: decides mail links, Secure cookies and the path prefix [default: http://localhost:PORT]
    #[arg(long, env = "NOUGHTS_PUBLIC_URL", global = true, hide_env_values = true, value_name = "URL")]
    #[allow(rustdoc::bare_urls, reason = "this is help text")]
    pub public_url: Option<String>,

    /// A postgres:// or sqlite:// URL. PGPASSWORD and PGPASSWORD_FILE are honoured [default: SQLite in the data folder]
    #[arg(long, env = "DATABASE_URL", global = true, hide_env_values = true, value_name = "URL")]
    pub database_url: Option<String>,

    /// A file that holds the database URL
    #[arg(long, env = "DATABASE_URL_FILE", global = true, hide_env_values = true, value_name = "FILE")]
    pub database_url_file: Option<String>,

    /// All the connections that this server opens to Postgres; at least 4 [default: 12]
    #[arg(
        long,
        env = "NOUGHTS_DATABASE_CONNECTIONS",
        global = true,
        hide_env_values = true,
        value_name = "COUNT"
    )]
    pub database_connections: Option<String>,

    /// Folder for the SQLite database [default: ./data]
    #[arg(long, env = "NOUGHTS_DATA_DIR", global = true, hide_env_values = true, value_name = "FOLDER")]
    pub data_dir: Option<String>,

    /// Mail server [default: none, and mail is printed in the log]
    #[arg(long, env = "NOUGHTS_SMTP_HOST", global = true, hide_env_values = true, value_name = "HOST")]
    pub smtp_host: Option<String>,

    /// Mail server's port [default: 587 for starttls, 465 for tls, 25 for none]
    #[arg(long, env = "NOUGHTS_SMTP_PORT", global = true, hide_env_values = true, value_name = "PORT")]
    pub smtp_port: Option<String>,

    /// How mail is protected on its way [default: starttls]
    #[arg(
        long,
        env = "NOUGHTS_SMTP_TLS",
        global = true,
        hide_env_values = true,
        value_name = "starttls|tls|none"
    )]
    pub smtp_tls: Option<String>,

    /// User name for the mail server
    #[arg(long, env = "NOUGHTS_SMTP_USERNAME", global = true, hide_env_values = true, value_name = "NAME")]
    pub smtp_username: Option<String>,

    /// A file that holds the mail server's user name
    #[arg(
        long,
        env = "NOUGHTS_SMTP_USERNAME_FILE",
        global = true,
        hide_env_values = true,
        value_name = "FILE"
    )]
    pub smtp_username_file: Option<String>,

    /// Password for the mail server
    #[arg(
        long,
        env = "NOUGHTS_SMTP_PASSWORD",
        global = true,
        hide_env_values = true,
        value_name = "PASSWORD"
    )]
    pub smtp_password: Option<String>,

    /// A file that holds the mail server's password
    #[arg(
        long,
        env = "NOUGHTS_SMTP_PASSWORD_FILE",
        global = true,
        hide_env_values = true,
        value_name = "FILE"
    )]
    pub smtp_password_file: Option<String>,

    /// PEM certificate of a private CA that signed the mail server's
    #[arg(long, env = "NOUGHTS_SMTP_CA_FILE", global = true, hide_env_values = true, value_name = "FILE")]
    pub smtp_ca_file: Option<String>,

    /// Sender of mail [default: noughts@ the public URL's host]
    #[arg(long, env = "NOUGHTS_MAIL_FROM", global = true, hide_env_values = true, value_name = "ADDRESS")]
    pub mail_from: Option<String>,

    /// Whether anyone may sign up [default: open]
    #[arg(long, env = "NOUGHTS_SIGNUP", global = true, hide_env_values = true, value_name = "open|closed")]
    pub signup: Option<String>,

    /// Addresses or ranges whose X-Forwarded-For is believed, separated by commas [default: none]
    #[arg(
        long,
        env = "NOUGHTS_TRUSTED_PROXIES",
        global = true,
        hide_env_values = true,
        value_name = "RANGES"
    )]
    pub trusted_proxies: Option<String>,

    /// Addresses or ranges, such as a school's, whose limits for one address are ten times higher [default: none]
    #[arg(
        long,
        env = "NOUGHTS_SHARED_NETWORKS",
        global = true,
        hide_env_values = true,
        value_name = "RANGES"
    )]
    pub shared_networks: Option<String>,

    /// `off` lifts the rates, the room quota and the caps for one address, for load tests [default: on]
    #[arg(long, env = "NOUGHTS_RATE_LIMITS", global = true, hide_env_values = true, value_name = "on|off")]
    pub rate_limits: Option<String>,

    /// Most WebSockets at once; lowered to fit the limit on open files [default: 50000]
    #[arg(long, env = "NOUGHTS_MAX_SOCKETS", global = true, hide_env_values = true, value_name = "COUNT")]
    pub max_sockets: Option<String>,

    /// Address to serve Prometheus metrics on [default: off]
    #[arg(
        long,
        env = "NOUGHTS_METRICS_LISTEN",
        global = true,
        hide_env_values = true,
        value_name = "IP:PORT"
    )]
    pub metrics_listen: Option<String>,

    /// Form of the log [default: text]
    #[arg(long, env = "NOUGHTS_LOG_FORMAT", global = true, hide_env_values = true, value_name = "text|json")]
    pub log_format: Option<String>,

    /// What to log, such as `warn` or `noughts=debug` [default: info]
    #[arg(long, env = "RUST_LOG", global = true, hide_env_values = true, value_name = "FILTER")]
    pub log: Option<String>,
}
