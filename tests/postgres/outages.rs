use crate::support::*;

struct Stage {
    table: Table,
    host: Socket,
    guest: Socket,
    server: Process,
    relay: Relay,
    database: Database,
}

impl Stage {
    async fn start() -> Self {
        let database = Database::postgres().await;
        let relay = Relay::to(&database).await;
        let program = Program::bare().set("DATABASE_URL", &relay.url);
        let server = program.serve().await;
        let table = Table::new(&program.member(&server, "Host").await, 3).await;
        let (host, guest) = (table.host.socket(&table.room).await, table.guest_socket().await);
        Self { table, host, guest, server, relay, database }
    }

    async fn open(&mut self) -> String {
        self.host.ask(json!({"type": "move", "square": "b2", "round": 1, "ply": 0})).await
    }

    async fn assert_recovers(&mut self) {
        eventually("the move to be saved", async || self.open().await == "ok").await;
        assert_eq!(self.guest.until(|room| room["version"] == 3).await["moves"], json!(["b2"]));
        eventually("readiness", async || self.server.visitor().text("/readyz").await.is_ok()).await;
    }
}

#[tokio::test]
async fn with_the_database_down_or_frozen_all_is_unavailable_and_then_recovers() {
    for fault in [Relay::go_down, Relay::freeze] {
        let mut stage = Stage::start().await;
        let (visitor, table) = (stage.server.visitor(), stage.table.clone());

        fault(&stage.relay);

        let (opening, ready, look) =
            tokio::join!(stage.open(), visitor.text("/readyz"), table.host.look(&table.room));
        assert_eq!(
            [opening, verdict(ready), verdict(look)],
            ["unavailable", "503 unavailable", "503 unavailable"]
        );
        assert_eq!(verdict(visitor.text("/healthz").await), "ok");
        stage.relay.mend();
        stage.assert_recovers().await;
    }
}

#[tokio::test]
async fn a_commit_whose_answer_is_lost_is_settled_from_the_database() {
    let mut stage = Stage::start().await;

    // The first move prepares its statement. That answer is not the one to lose.
    Table::new(&stage.table.host, 3).await.play("a1 a2").await;

    stage.relay.stall_replies();
    assert_eq!(stage.open().await, "unavailable");
    assert_eq!(stage.database.count("rooms WHERE version = 3").await, 1);
    stage.relay.cut();
    stage.relay.mend();

    // Nobody sends it again.
    stage.guest.until(|room| room["moves"] == json!(["b2"])).await;
    stage.assert_recovers().await;
}

#[tokio::test]
async fn a_full_disk_is_named_in_the_log_and_the_site_is_not_ready_until_there_is_room() {
    let mut stage = Stage::start().await;
    let full = "CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'";
    stage.database.texts(full).await;
    // As when only the tables' disk is full: a statement that writes no row of this table succeeds.
    let trigger = "CREATE TRIGGER full_disk BEFORE UPDATE ON rooms FOR EACH ROW EXECUTE FUNCTION full_disk()";
    stage.database.texts(trigger).await;
    let visitor = stage.server.visitor();

    assert_eq!(stage.open().await, "unavailable");
    stage.server.logged("disk is full").await;
    for _ in 0..2 {
        assert_eq!(verdict(visitor.text("/readyz").await), "503 unavailable");
    }

    // A load balancer sends no more moves to this server, so none shows that there is room.
    stage.database.texts("DROP TRIGGER full_disk ON rooms").await;
    assert_eq!(verdict(visitor.text("/readyz").await), "ok");
    assert_eq!(stage.table.state().await["moves"], json!([]));
    stage.assert_recovers().await;
}

#[tokio::test]
async fn a_pool_of_silently_dead_connections_is_not_tried_one_timeout_at_a_time() {
    let database = Database::postgres().await;
    let relay = Relay::to(&database).await;
    let site = Site::on(database, &[&format!("--database-url={}", relay.url)]).await;
    site.clock.hold();
    let table = site.table(3).await;
    eventually("a full pool", async || {
        futures_util::future::join_all((0..30).map(|_| table.host.get("/games"))).await;
        relay.connections() >= 11
    })
    .await;
    // A connection is checked before use only if it has been idle.
    tokio::time::sleep(std::time::Duration::from_millis(200)).await;

    relay.silence();

    let mut failures = 0;
    while table.guest.look(&table.room).await.is_err() {
        failures += 1;
        assert!(failures <= 3, "each dead connection costs a request");
    }
}

#[tokio::test]
async fn a_save_that_fails_after_its_sender_has_gone_is_still_logged_with_its_cause() {
    let database = Database::postgres().await;
    let program = Program::on(&database);
    let server = program.serve().await;
    let table = Table::new(&program.member(&server, "Host").await, 3).await;
    database.protect("rooms", "version > 0").await;
    let slowly = "BEGIN PERFORM pg_sleep(2); RAISE 'a late failure'; END";
    database
        .texts(&format!(
            "CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $${slowly}$$"
        ))
        .await;
    let sleeping = "pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";

    tokio::select! {
        _ = table.host.play(&table.room, "b2") => {}
        () = eventually("the save has begun", async || database.count(sleeping).await > 0) => {}
    }

    assert_says(&server.lines_with("a late failure").await.concat(), "request{id=");
}
