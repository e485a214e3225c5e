//! What a request or a job costs does not depend on the size of the tables. Postgres counts the rows read.

use crate::support::*;

const ROWS: usize = 20_000;

/// For each table, the rows that have been read from it or from its indexes, once every other connection has ended.
async fn rows_read(database: &Database) -> Vec<(String, usize)> {
    let others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
    eventually("the connections to end", async || database.count(others).await == 0).await;
    let query = "SELECT relname || ' ' || seq_tup_read + (SELECT SUM(idx_tup_read) FROM pg_stat_user_indexes i WHERE i.relid = t.relid)
                 FROM pg_stat_user_tables t ORDER BY relname";
    let counts = database.texts(query).await;
    counts
        .iter()
        .map(|line| line.split_once(' ').unwrap())
        .map(|(table, rows)| (table.into(), rows.parse().unwrap()))
        .collect()
}

#[tokio::test]
async fn no_request_mail_or_sweep_reads_a_whole_table() {
    let (database, mail) = (Database::postgres().await, MailServer::start(Tls::None).await);
    let program = Program::on(&database).mailing(&mail, "none").set("RUST_LOG", "noughts=debug");
    program.run("user create other@example.org --name Other").await.unwrap();
    // Every sign-in is the first account's, which tempts the planner to walk the accounts in order.
    database.texts("UPDATE accounts SET id = '0'").await;
    database.add_perishables(ROWS, "Other", FAR_FUTURE).await;
    database.add_games(ROWS, "Other").await;
    database.add_rooms(ROWS, "Other", 'B', false, FAR_FUTURE).await;
    database.add_rows(ROWS, "accounts", "'00' || n, 'x@example.org', 'a' || n, 'X', 'hash', FALSE, n").await;
    database.texts("ANALYZE").await;
    // The first sweep works out when each of those rooms is next due.
    let mut server = program.serve().await;
    server.lines_with("swept games").await;
    server.terminate().await;
    database.texts("VACUUM ANALYZE").await;
    let before = rows_read(&database).await;

    let mut server = program.serve().await;
    let (host, email) = (server.visitor(), "host@example.org");
    host.sign_up(email, "Host", PASSWORD).await.unwrap();
    host.confirm(&mail.take(email).await.token(), PASSWORD).await.unwrap();
    host.post("/accounts/forgot", json!({"email": email})).await.unwrap();
    let reset = json!({"token": mail.take(email).await.token(), "password": PASSWORD});
    host.post("/accounts/reset", reset).await.unwrap();
    let table = Table::new(&host, 3).await;
    let _socket = host.socket(&table.room).await;
    for path in [&*table.finish(X_WINS).await, "/rooms", "/games", "/me/export"] {
        host.get(path).await.unwrap();
    }
    host.call("PATCH /me", json!({"name": "Renamed"})).await.unwrap();
    host.delete_account().await.unwrap();
    server.lines_with("swept games").await;
    server.terminate().await;

    let after = rows_read(&database).await;
    let read: Vec<_> =
        before.iter().zip(&after).map(|((table, before), (_, after))| (table, after - before)).collect();
    assert!(read.iter().any(|&(table, rows)| table == "outbox" && rows > 0), "nothing was counted: {read:?}");
    assert!(read.iter().all(|&(_, rows)| rows < ROWS / 10), "{read:?}");
}
