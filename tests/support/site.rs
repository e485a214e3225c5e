use clap::{Args, Command, FromArgMatches};
use noughts::server::{Clock, Config, Server, Settings};

use super::{Database, MailServer, PASSWORD, Table, Tls, Visitor, eventually};

/// A server in this process, with a clock that the test can move.
pub struct Site {
    pub url: String,
    pub clock: Clock,
    pub mail: MailServer,
    pub database: Database,
    metrics_url: String,
}

impl Site {
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    /// Each of `changes` is a flag, such as `--signup=closed`.
    pub async fn with(changes: &[&str]) -> Self {
        Self::on(Database::new().await, changes).await
    }

    pub async fn on(database: Database, changes: &[&str]) -> Self {
        Self::by_clock(Clock::adjustable(), database, changes).await
    }

    pub async fn by_clock(clock: Clock, database: Database, changes: &[&str]) -> Self {
        let mail = MailServer::start(Tls::None).await;
        let usual = [
            "--listen=127.0.0.1:0",
            "--metrics-listen=127.0.0.1:0",
            &format!("--database-url={}", database.url),
            "--smtp-host=127.0.0.1",
            &format!("--smtp-port={}", mail.port),
            "--smtp-tls=none",
            "--trusted-proxies=127.0.0.1",
        ];
        let command =
            Settings::augment_args(Command::new("noughts").no_binary_name(true).args_override_self(true));
        let flags = command.mut_args(|arg| arg.env(None)).get_matches_from(usual.iter().chain(changes));
        let settings = Settings::from_arg_matches(&flags).unwrap();
        let server = Server::start(Config::new(settings).unwrap(), clock.clone()).await.unwrap();
        let url = format!("http://{}", server.config().listen);
        let metrics_url = format!("http://{}", server.config().metrics_listen.unwrap());
        tokio::spawn(server.run(std::future::pending()));
        Self { url, clock, mail, database, metrics_url }
    }

    pub fn visitor(&self) -> Visitor {
        Visitor::default().at(&self.url)
    }

    /// A visitor who comes through the trusted proxy, from an address of their own.
    pub fn visitor_from(&self, address: &str) -> Visitor {
        self.visitor().sending("x-forwarded-for", address)
    }

    /// Someone who has signed up as `name@example.org`, and confirmed.
    pub async fn member(&self, name: &str) -> Visitor {
        let (visitor, email) = (self.visitor(), format!("{}@example.org", name.to_lowercase()));
        visitor.sign_up(&email, name, PASSWORD).await.unwrap();
        visitor.confirm(&self.mail.take(&email).await.token(), PASSWORD).await.unwrap();
        visitor
    }

    pub async fn confirmed_host(&self) -> Visitor {
        self.member("Host").await
    }

    pub async fn table(&self, size: u8) -> Table {
        Table::new(&self.confirmed_host().await, size).await
    }

    /// Waits until this many polls are waiting.
    pub async fn waiting_polls(&self, count: usize) {
        eventually("polls to wait", async || self.metric("noughts_waiting_polls").await == count as f64)
            .await;
    }

    pub async fn metric(&self, name: &str) -> f64 {
        Visitor::default().at(&self.metrics_url).metric(name).await
    }
}
