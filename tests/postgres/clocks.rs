//! The move clock with a database that freezes, and with two servers.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::sleep;

use crate::support::*;

#[tokio::test]
async fn a_frozen_database_gives_a_whole_allowance_whether_or_not_it_outlasts_the_turn() {
    let database = Database::postgres().await;
    let relay = Relay::to(&database).await;
    let program = Program::bare().set("DATABASE_URL", &relay.url);
    let server = program.serve().await;
    let host = program.member(&server, "Host").await;
    let mut sockets = Vec::new();
    for seconds in [3, 60] {
        let table = Table::clocked(&host, seconds).await;
        sockets.push((seconds as i64, table.guest_socket().await));
        table.play("a1 b2").await;
    }

    relay.freeze();
    sleep(Duration::from_secs(5)).await;
    let back_at = now();
    relay.mend();

    for (seconds, socket) in &mut sockets {
        let is_whole = |room: &Value| {
            room["deadline"].is_string() && millis_of(&room["deadline"]) >= back_at + *seconds * 1_000
        };
        let room = socket.until(|room| is_whole(room) || room["status"] == "finished").await;
        assert_eq!((&room["status"], &room["deadline_extended"]), (&json!("playing"), &json!(true)));
    }
}

#[tokio::test]
async fn a_server_with_no_move_to_save_learns_of_an_outage_from_a_failed_readiness_check() {
    let database = Database::postgres().await;
    let program = Program::on(&database);
    let server = program.serve().await;
    let table = Table::clocked(&program.member(&server, "Host").await, 3_600).await;
    table.play("a1 b2").await;
    let mut socket = table.guest_socket().await;

    let block = database.block_saves().await;
    let blocked_at = now();
    assert_eq!(verdict(server.visitor().text("/readyz").await), "503 unavailable");
    drop(block);

    let room = socket.until(|room| room["deadline_extended"] == true).await;
    assert!(millis_of(&room["deadline"]) >= blocked_at + 3_600_000);
}

#[tokio::test]
async fn a_player_gains_no_time_on_one_server_while_their_opponent_answers_on_another() {
    let database = Database::postgres().await;
    let program = Program::on(&database);
    let (first, second) = (program.serve().await, program.serve().await);
    let table = Table::clocked(&program.member(&first, "Host").await, 3).await;
    let _silent = table.host.socket(&table.room).await;
    let mut opponent = table.at(&second.url).guest_socket().await;

    table.play("a1 b2").await;

    assert_eq!(opponent.result().await["winner"], "o");
}

#[tokio::test]
async fn a_room_whose_own_save_fails_starts_its_clock_again_and_no_other_does() {
    let site = Site::on(Database::postgres().await, &[]).await;
    let host = site.confirmed_host().await;
    let [locked, other] = [Table::clocked(&host, 60).await, Table::clocked(&host, 60).await];
    locked.play("a1 b2").await;
    let before = other.play("a1 b2").await;
    let mut socket = locked.guest_socket().await;
    let lock =
        site.database.hold(&format!("SELECT FROM rooms WHERE code = '{}' FOR UPDATE", locked.room)).await;

    assert_eq!(verdict(host.play(&locked.room, "c3").await), "503 unavailable");
    drop(lock);

    socket.until(|room| room["deadline_extended"] == true).await;
    assert_eq!(other.state().await, before);
}

#[tokio::test]
async fn a_move_that_races_its_deadline_on_two_servers_gives_one_result_that_both_see() {
    let database = Database::postgres().await;
    let program = Program::on(&database).set("NOUGHTS_RATE_LIMITS", "off");
    let (first, second) = (program.serve().await, program.serve().await);
    let host = program.member(&first, "Host").await;

    // X's winning move is sent from 40 ms before the end of its grace to 40 ms after, and once long before and long after.
    let race = async |offset: i64| {
        let table = Table::clocked(&host, 3).await;
        let mut mover = table.host.socket(&table.room).await;
        let mut other = table.at(&second.url).guest_socket().await;
        let deadline = millis_of(&table.play("a1 a2 b1 b2").await["deadline"]);
        let play = async {
            sleep_until(deadline + 1_000 + offset).await;
            mover.play("c1").await
        };
        let (answer, result) = tokio::join!(play, other.result());
        assert_eq!(mover.result().await, result);
        assert_eq!(result["cause"], if answer == "ok" { "line" } else { "timeout" }, "{answer}");
        answer == "ok"
    };
    let won = join_all((-10..=10).map(|step| 4 * step).chain([-3_000, 8_000]).map(race)).await;

    assert_eq!(won[won.len() - 2..], [true, false]);
    assert_eq!(database.count("games").await, won.len());
}

#[tokio::test]
async fn a_move_over_http_that_waits_for_the_database_before_it_reaches_the_room_is_not_late() {
    let database = Database::postgres().await;
    let program = Program::on(&database);
    let server = program.serve().await;
    let table = Table::clocked(&program.member(&server, "Host").await, 3).await;
    let deadline = millis_of(&table.play("a1 b2 c3").await["deadline"]);

    // Only the read of the room is held up: neither the heartbeat nor a save notices.
    let lock = database.hold("LOCK presence").await;
    let release = async {
        sleep_until(deadline + 1_500).await;
        drop(lock);
    };
    let send = async {
        sleep_until(deadline - 300).await;
        let mut answer = "503 unavailable".to_owned();
        while answer == "503 unavailable" {
            answer = verdict(table.guest.play(&table.room, "b1").await);
        }
        answer
    };

    assert_eq!(tokio::join!(send, release).0, "ok");
}
