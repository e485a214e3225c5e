//! The move clock in real processes, and in real time. Nobody loses on time through our fault.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use crate::support::*;

const SECONDS: u64 = 3;
const ALLOWANCE: i64 = 3_000;
/// Longer than the allowance and its second of grace.
const OUTAGE: Duration = Duration::from_millis(4_500);

async fn running_clock(program: &Program, server: &Process) -> Table {
    let table = Table::clocked(&program.member(server, "Host").await, SECONDS).await;
    table.play("a1 b2").await;
    table
}

/// Waits for time to be called, and checks that a whole allowance came first.
async fn assert_whole_allowance(mut opponent: Socket, database: &Database, back_at: i64) {
    assert_eq!(opponent.result().await["cause"], "timeout");
    let called_at: i64 =
        database.texts("SELECT CAST(finished_at AS TEXT) FROM games").await[0].parse().unwrap();
    assert!(called_at >= back_at + ALLOWANCE, "called {} ms after the site came back", called_at - back_at);
}

#[tokio::test]
async fn time_is_called_and_the_server_stops_at_once_though_a_clock_runs_with_nobody_connected() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let started = now();
    let table = running_clock(&program, &server).await;
    Table::clocked(&table.host, 3_600).await.play("a1 b2").await;

    assert_whole_allowance(table.guest_socket().await, &database, started).await;

    assert!(server.terminate().await.success());
    assert!(!server.log().contains("work unfinished"), "{}", server.log());
}

#[tokio::test]
async fn after_a_kill_the_player_has_a_whole_allowance_again_and_both_are_shown_it() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let unattended = running_clock(&program, &server).await;
    let attended = Table::clocked(&unattended.host, 3_600).await;
    attended.play("a1 b2").await;

    server.kill();
    sleep(OUTAGE).await;
    let back_at = now();
    let server = program.serve().await;

    // No request reminds the server of these rooms.
    let restarted = r#"rooms WHERE play LIKE '%"extended":true%'"#;
    eventually("the clocks to start again", async || database.count(restarted).await == 2).await;
    let opponent = unattended.at(&server.url).guest_socket().await;
    let table = attended.at(&server.url);
    for player in [&table.host, &table.guest] {
        let mut socket = player.socket(&table.room).await;
        let room = socket.until(|room| room["deadline_extended"] == true).await;
        assert!(millis_of(&room["deadline"]) >= back_at + 3_600_000);
    }
    assert_eq!(table.play("c3").await.get("deadline_extended"), None);
    assert_whole_allowance(opponent, &database, back_at).await;
}

#[tokio::test]
async fn a_database_that_takes_no_write_costs_no_time() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let server = program.serve().await;
    let mut opponent = running_clock(&program, &server).await.guest_socket().await;

    // The timeout falls due while it is frozen, and a save that was already waiting would land as it thaws.
    let block = database.block_saves().await;
    timeout(OUTAGE + Duration::from_secs(1), opponent.result()).await.unwrap_err();
    let back_at = now();
    drop(block);

    assert_whole_allowance(opponent, &database, back_at).await;
}

#[tokio::test]
async fn a_server_that_was_frozen_costs_no_time() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let server = program.serve().await;
    let opponent = running_clock(&program, &server).await.guest_socket().await;

    server.signal("STOP");
    sleep(OUTAGE).await;
    let back_at = now();
    server.signal("CONT");

    assert_whole_allowance(opponent, &database, back_at).await;
}

#[tokio::test]
async fn a_short_freeze_refuses_no_move_that_was_sent_in_time() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let server = program.serve().await;
    let table = running_clock(&program, &server).await;
    let mut socket = table.host.socket(&table.room).await;
    let deadline = millis_of(&socket.room["deadline"]);

    sleep_until(deadline - 100).await;
    server.signal("STOP");
    socket.send(json!({"type": "move", "square": "c3", "id": 7})).await;
    sleep_until(deadline + 1_500).await;
    server.signal("CONT");

    assert_eq!(socket.reply().await["type"], "ok");
}
