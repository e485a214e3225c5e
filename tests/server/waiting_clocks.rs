//! When a move is overdue, time is called only if a player can be reached.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use crate::support::*;

const ALLOWANCE: Duration = Duration::from_secs(30);
const OVERDUE: Duration = Duration::from_secs(31);
const ANSWER_TIME: Duration = Duration::from_secs(2);

/// The host is to move.
async fn running_clock() -> (Site, Table) {
    let site = Site::start().await;
    let table = Table::clocked(&site.confirmed_host().await, ALLOWANCE.as_secs()).await;
    site.clock.hold();
    table.play("a1 b2").await;
    (site, table)
}

async fn watch(site: &Site, table: &Table) -> Value {
    site.visitor().look(&table.room).await.unwrap()["room"].take()
}

#[tokio::test]
async fn with_neither_player_heard_from_the_clock_waits_and_starts_again_when_either_is_back() {
    let (site, table) = running_clock().await;
    for player in [&table.guest, &table.host] {
        site.clock.advance(OVERDUE + ANSWER_TIME);
        let waiting = watch(&site, &table).await;
        assert_eq!(waiting["status"], "playing");
        assert!(millis_of(&waiting["deadline"]) < site.clock.now().0);

        let back = player.socket(&table.room).await.room;

        assert_eq!(millis_of(&back["deadline"]), (site.clock.now() + ALLOWANCE).0);
        assert_eq!(back["deadline_extended"], true);
    }
}

#[tokio::test]
async fn a_move_that_the_network_has_held_up_for_both_players_is_played() {
    let (site, table) = running_clock().await;
    let (mut host, _silent) = (table.host.socket(&table.room).await, table.guest_socket().await);

    site.clock.advance(OVERDUE + ANSWER_TIME);

    assert_eq!(host.play("c3").await, "ok");
}

#[tokio::test]
async fn a_player_who_is_cut_off_alone_loses_on_time_whether_their_socket_closed_or_went_silent() {
    for goes_silent in [false, true] {
        let (site, table) = running_clock().await;
        let _host = goes_silent.then_some(table.host.socket(&table.room).await);
        let mut guest = table.guest_socket().await;

        site.clock.advance(OVERDUE);

        let result = guest.result().await;
        assert_eq!([&result["winner"], &result["cause"]], ["o", "timeout"]);
    }
}

#[tokio::test]
async fn a_player_with_no_socket_is_heard_from_by_any_request_within_two_seconds() {
    let (site, table) = running_clock().await;

    site.clock.advance(OVERDUE + ANSWER_TIME - MILLISECOND);

    assert_eq!(table.guest.look(&table.room).await.unwrap()["room"]["result"]["cause"], "timeout");
}

#[tokio::test]
async fn a_spectator_neither_has_time_called_nor_starts_the_clock_again() {
    let (site, table) = running_clock().await;
    let mut spectator = site.visitor().socket(&table.room).await;
    let before = spectator.room["version"].clone();

    for pause in [OVERDUE, ANSWER_TIME] {
        site.clock.advance(pause);
        assert_eq!(spectator.ask(json!({"type": "ping"})).await, "ok");
        assert_eq!(watch(&site, &table).await["version"], before);
    }
}

#[tokio::test]
async fn after_two_minutes_with_neither_player_time_is_called() {
    let (site, table) = running_clock().await;
    site.clock.advance(OVERDUE + 2 * MINUTE - MILLISECOND);
    assert_eq!(watch(&site, &table).await["status"], "playing");

    site.clock.advance(MILLISECOND);

    eventually("time to be called", async || site.database.count("games").await == 1).await;
    let result = &table.state().await["result"];
    assert_eq!([&result["winner"], &result["cause"]], ["o", "timeout"]);
}

#[tokio::test]
async fn a_stranger_who_sends_commands_and_hangs_up_moves_no_clock() {
    let (site, first) = running_clock().await;
    let tables =
        [first.clone(), Table::clocked(&first.host, 30).await, Table::clocked(&first.host, 30).await];
    for table in &tables[1..] {
        table.play("a1 b2").await;
    }
    let before = join_all(tables.iter().map(Table::state)).await;
    site.clock.advance(10 * SECOND);

    let pester = async |connection: usize| {
        let (room, body) = (&tables[connection % 2].room, r#"{"type":"ping"}"#);
        let head = format!("POST /api/v1/rooms/{room}/commands HTTP/1.1\r\nhost: localhost");
        let request = format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        for round in 0..60 {
            let mut stream = TcpStream::connect(&site.url["http://".len()..]).await.unwrap();
            stream.write_all(request.as_bytes()).await.unwrap();
            // The hang-up thus comes at every stage of the request.
            tokio::time::sleep(Duration::from_micros(round * 100)).await;
        }
    };
    join_all((0..16).map(pester)).await;
    // A second for any outage to reach the third room.
    tokio::time::sleep(SECOND).await;

    assert_eq!(join_all(tables.iter().map(Table::state)).await, before);
}
