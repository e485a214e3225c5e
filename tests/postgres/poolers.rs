//! Other ways to Postgres than its own port: the real PgBouncer, and a socket folder.

use std::process::{Child, Command, Stdio};

use tempfile::TempDir;
use tokio::net::{TcpListener, TcpStream};
use url::Url;

use crate::support::*;

async fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap().port()
}

struct PgBouncer {
    url: String,
    process: Child,
    _folder: TempDir,
}

impl PgBouncer {
    async fn start(database: &Database, settings: &str) -> Self {
        Self::start_on(free_port().await, database, settings).await
    }

    async fn start_on(port: u16, database: &Database, settings: &str) -> Self {
        let mut url = Url::parse(&database.url).unwrap();
        let config = format!(
            "[databases]\n* = host=127.0.0.1 port={} user={} password={}\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n{settings}\n",
            url.port().unwrap(),
            url.username(),
            url.password().unwrap(),
        );
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("pgbouncer.ini"), config).unwrap();
        // It refuses to run as root.
        let run = r#"PATH=$PATH:/usr/sbin; [ "$(id -u)" = 0 ] && set -- -u nobody; exec pgbouncer "$@" pgbouncer.ini"#;
        let process =
            Command::new("sh").args(["-c", run]).current_dir(&folder).stderr(Stdio::null()).spawn().unwrap();
        eventually("PgBouncer to listen", async || TcpStream::connect(("127.0.0.1", port)).await.is_ok())
            .await;
        url.set_port(Some(port)).unwrap();
        Self { url: url.into(), process, _folder: folder }
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[tokio::test]
async fn a_pooler_in_transaction_mode_is_refused_and_is_left_with_none_of_our_settings() {
    let database = Database::postgres().await;
    for extra in ["", "ignore_startup_parameters = options,extra_float_digits", "server_round_robin = 1"] {
        let pooler = PgBouncer::start(&database, &format!("pool_mode = transaction\n{extra}")).await;

        for command in ["serve", "status"] {
            let error = Program::bare().set("DATABASE_URL", &pooler.url).run(command).await.unwrap_err();
            assert_says(&error, "a pooler in transaction mode");
        }

        let show = "SHOW idle_in_transaction_session_timeout";
        let shown = Command::new("psql").args([&pooler.url, "-Atc", show]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&shown.stdout), "0\n", "{shown:?}");
    }
    assert_eq!(database.count("pg_tables WHERE schemaname = 'public'").await, 0);
}

#[tokio::test]
async fn such_a_pooler_is_also_refused_if_it_starts_after_the_server() {
    let (database, port) = (Database::postgres().await, free_port().await);
    let program =
        Program::bare().set("DATABASE_URL", format!("postgres://any@127.0.0.1:{port}/{}", database.name()));
    let late = async {
        tokio::time::sleep(SECOND).await;
        PgBouncer::start_on(port, &database, "pool_mode = transaction").await
    };

    let (outcome, _pooler) = tokio::join!(program.run("serve"), late);

    assert_says(&outcome.unwrap_err(), "a pooler in transaction mode");
}

#[tokio::test]
async fn a_pooler_in_session_mode_carries_games_notifications_and_our_timeouts() {
    let database = Database::postgres().await;
    let pooler = PgBouncer::start(&database, "pool_mode = session").await;
    let program = Program::bare().set("DATABASE_URL", &pooler.url);
    let server = program.serve().await;
    let table = Table::new(&program.member(&server, "Host").await, 3).await;
    assert_eq!(table.play(X_WINS).await["status"], "finished");

    let lock = database.hold("LOCK games").await;
    assert_eq!(verdict(table.host.get("/games").await), "503 unavailable");
    server.lines_with("canceling statement due to lock timeout").await;
    drop(lock);

    let mut socket = table.host.connect(&table.room).await.unwrap();
    program.run("user disable host@example.org").await.unwrap();
    assert!([4403, 4410].contains(&socket.close_code().await));
}

#[tokio::test]
async fn a_url_can_name_a_socket_folder() {
    let database = Database::postgres().await;
    let folder = database.texts("SHOW unix_socket_directories").await.concat();
    let url = Url::parse(&database.url).unwrap();
    let (name, port, user) = (database.name(), url.port().unwrap(), url.username());
    let program = Program::bare().set("PGPASSWORD", url.password().unwrap());

    for url in [
        format!("postgres:///{name}?host={folder}&port={port}&user={user}"),
        format!("postgres://{user}@{}:{port}/{name}", folder.replace('/', "%2F")),
    ] {
        let status = program.set("DATABASE_URL", url).run("status").await.unwrap();
        assert_says(&status, &format!("Postgres at {folder}:{port}"));
    }
}
