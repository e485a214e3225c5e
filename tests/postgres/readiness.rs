//! `/readyz` fails when a game could not be played, and the log says why.

use futures_util::future::join_all;
use url::Url;

use crate::support::*;

async fn readiness(server: &Process) -> String {
    verdict(server.visitor().text("/readyz").await)
}

/// A program whose user may open `limit` connections.
async fn limited(database: &Database, limit: usize) -> Program {
    let (role, mut url) = (database.name(), Url::parse(&database.url).unwrap());
    database.texts(&format!("CREATE ROLE {role} LOGIN PASSWORD 'secret' CONNECTION LIMIT {limit}")).await;
    database.texts(&format!("GRANT ALL ON SCHEMA public TO {role}")).await;
    url.set_username(&role).and(url.set_password(Some("secret"))).unwrap();
    Program::bare().set("DATABASE_URL", url)
}

async fn drop_role(database: &Database, server: Process) {
    drop(server);
    database.texts(&format!("DROP OWNED BY {}", database.name())).await;
    database.texts(&format!("DROP ROLE {}", database.name())).await;
}

#[tokio::test]
async fn a_read_only_database_is_not_ready_until_it_takes_writes_again() {
    let database = Database::postgres().await;
    let relay = Relay::to(&database).await;
    let program = Program::bare().set("DATABASE_URL", &relay.url);
    let running = program.serve().await;
    let table = Table::new(&program.member(&running, "Host").await, 3).await;

    database.set("default_transaction_read_only = on").await;
    relay.cut();

    eventually("reads to work", async || table.guest.look(&table.room).await.is_ok()).await;
    assert_eq!(readiness(&running).await, "503 unavailable");
    running.lines_with("the database is read-only").await;
    let started_since = program.serve().await;
    assert_eq!(readiness(&started_since).await, "503 unavailable");

    database.set("default_transaction_read_only = off").await;
    for server in [&running, &started_since] {
        eventually("readiness", async || readiness(server).await == "ok").await;
    }
    assert_eq!(table.play("b2").await["version"], 3);
}

#[tokio::test]
async fn with_too_few_connections_the_writer_has_its_own_and_the_site_is_not_ready() {
    let database = Database::postgres().await;
    let server = limited(&database, 1).await.serve().await;

    assert_eq!(readiness(&server).await, "503 unavailable");

    server.lines_with("Postgres allows this user 1 connections").await;
    server.lines_with("Postgres allows no more connections").await;
    let ours = format!("SELECT application_name FROM pg_stat_activity WHERE usename = '{}'", database.name());
    eventually("the writer alone", async || database.texts(&ours).await == ["noughts writer"]).await;
    drop_role(&database, server).await;
}

#[tokio::test]
async fn a_server_keeps_within_a_limit_that_is_below_its_setting() {
    let database = Database::postgres().await;
    let server = limited(&database, 4).await.serve().await;
    let host = Program::on(&database).member(&server, "Host").await;

    let games = join_all((0..10).map(async |_| Table::new(&host, 3).await.play(X_WINS).await)).await;

    assert!(games.iter().all(|room| room["status"] == "finished"));
    assert_eq!(readiness(&server).await, "ok");
    drop_role(&database, server).await;
}

#[tokio::test]
async fn when_others_have_taken_the_rest_of_the_connections_requests_share_those_that_are_open() {
    let database = Database::postgres().await;
    let server = limited(&database, 20).await.serve().await;
    let table = Table::new(&Program::on(&database).member(&server, "Host").await, 3).await;
    database.texts(&format!("ALTER ROLE {} CONNECTION LIMIT 0", database.name())).await;

    let answers = join_all((0..30).map(async |_| verdict(table.host.get("/rooms").await))).await;

    assert_eq!(answers, ["ok"; 30]);
    drop_role(&database, server).await;
}

#[tokio::test]
async fn a_writer_that_has_lost_its_place_takes_one_from_the_pool() {
    let database = Database::postgres().await;
    let server = limited(&database, 20).await.serve().await;
    let table = Table::new(&Program::on(&database).member(&server, "Host").await, 3).await;
    let ours = format!("pg_stat_activity WHERE usename = '{}'", database.name());
    eventually("a pool of several", async || {
        join_all((0..30).map(|_| table.host.get("/games"))).await;
        database.count(&ours).await >= 8
    })
    .await;

    let others = database.count(&ours).await - 1;
    database.texts(&format!("ALTER ROLE {} CONNECTION LIMIT {others}", database.name())).await;
    database
        .texts(&format!(
            "SELECT pg_terminate_backend(pid)::text FROM {ours} AND application_name LIKE '%writer'"
        ))
        .await;

    let opening = json!({"type": "move", "square": "b2", "round": 1, "ply": 0});
    eventually("the move", async || table.host.command(&table.room, opening.clone()).await.is_ok()).await;
    drop_role(&database, server).await;
}
