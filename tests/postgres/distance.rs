//! A database that is far away: few round trips, on few connections.

use std::time::Duration;

use futures_util::future::join_all;
use futures_util::stream::{self, StreamExt};

use crate::support::*;

const LATENCY: Duration = Duration::from_millis(100);

/// Its clock stands still, so that no job of the server's own adds to the counts.
async fn relayed_site(connections: &str) -> (Site, Relay) {
    let database = Database::postgres().await;
    let relay = Relay::to(&database).await;
    let url = format!("--database-url={}", relay.url);
    let connections = format!("--database-connections={connections}");
    let site = Site::on(database, &[&url, &connections, "--rate-limits=off"]).await;
    site.clock.hold();
    (site, relay)
}

#[tokio::test]
async fn a_crowd_that_reconnects_is_read_together_on_no_more_connections_than_allowed() {
    let database = Database::postgres().await;
    let program = Program::on(&database).set("NOUGHTS_RATE_LIMITS", "off");
    let server = program.serve().await;
    let host = program.member(&server, "Host").await;
    let tables: Vec<_> = stream::iter(0..100).then(|_| Table::new(&host, 3)).collect().await;
    drop(server);
    // Each use of a sign-in that has rested this long is written down.
    database.texts("UPDATE sign_ins SET used_at = used_at - 7200000").await;
    let relay = Relay::to(&database).await;
    let server = program.set("DATABASE_URL", &relay.url).set("NOUGHTS_DATABASE_CONNECTIONS", 6).serve().await;
    relay.set_latency(LATENCY);

    let players = tables.iter().flat_map(|table| [(&table.host, &table.room), (&table.guest, &table.room)]);
    let sockets =
        join_all(players.map(async |(player, room)| player.at(&server.url).socket(room).await)).await;

    assert!(relay.round_trips() < 2 * sockets.len(), "{} round trips", relay.round_trips());
    assert!(relay.connections() - START_UP_CONNECTIONS <= 6, "{} connections", relay.connections());
}

#[tokio::test]
async fn renaming_and_deleting_take_no_round_trip_for_each_room() {
    let (site, relay) = relayed_site("4").await;
    let host = site.confirmed_host().await;
    site.database.add_rooms(500, "Host", 'B', true, FAR_FUTURE).await;
    site.database.add_rooms(50, "Host", 'C', false, FAR_FUTURE).await;

    let start = relay.round_trips();
    host.call("PATCH /me", json!({"name": "Renamed"})).await.unwrap();
    let renaming = relay.round_trips() - start;
    assert_eq!(site.database.count("seats WHERE seating LIKE '%Renamed%'").await, 50);
    host.delete_account().await.unwrap();
    let deleting = relay.round_trips() - start - renaming;

    // These count the preparing of each statement, and the pool's pings.
    assert!(renaming < 50 && deleting < 100, "{renaming} and {deleting} round trips");
    assert_eq!(
        site.database.count("rooms JOIN seats USING (code) WHERE closed AND host_id IS NULL").await,
        550
    );
}

#[tokio::test]
async fn overload_is_refused_with_no_new_connection_and_play_goes_on() {
    let (site, relay) = relayed_site("4").await;
    let table = site.table(3).await;
    relay.set_latency(LATENCY);
    let visitor = site.visitor();

    let flood = join_all((0..200).map(async |_| verdict(visitor.get("/games/V1StGXR8Z5jdHi6B").await)));
    let (mut answers, room, ready) = tokio::join!(flood, table.play("a1 a2"), visitor.text("/readyz"));

    answers.sort();
    answers.dedup();
    assert_eq!(answers, ["404 game_not_found", "503 unavailable"]);
    assert_eq!((&room["version"], &*verdict(ready)), (&json!(4), "ok"));
    assert!(relay.connections() - START_UP_CONNECTIONS <= 4, "{} connections", relay.connections());
}

#[tokio::test]
async fn neither_a_visitor_who_hangs_up_nor_a_refused_statement_costs_a_connection() {
    let (site, relay) = relayed_site("4").await;
    let host = site.confirmed_host().await;
    for _ in 0..5 {
        // The request is dropped while its transaction waits for this lock.
        let lock = site.database.hold("SELECT FROM accounts FOR UPDATE").await;
        tokio::select! {
            _ = host.try_create(3, "host") => {}
            () = eventually("a wait", async || site.database.lock_waiters().await > 0) => {}
        }
        site.visitor().text("/healthz").await.unwrap();
        drop(lock);
        host.create_room(3).await;
    }
    site.database.texts("ALTER TABLE rooms ADD CHECK (FALSE) NOT VALID").await;
    for _ in 0..5 {
        assert_eq!(verdict(host.try_create(3, "host").await), "503 unavailable");
    }

    assert!(relay.connections() - START_UP_CONNECTIONS <= 4, "{} connections", relay.connections());
}

#[tokio::test]
async fn a_class_that_joins_together_shares_its_reads_and_saves() {
    let (site, relay) = relayed_site("4").await;
    let cup = site.tournament().await;
    relay.set_latency(LATENCY);
    let start = relay.round_trips();

    join_all((0..100).map(async |number| cup.add(&format!("Pupil {number}")).await)).await;

    let round_trips = relay.round_trips() - start;
    assert!(round_trips < 100, "{round_trips} round trips");
    assert_eq!(site.database.count("entrants").await, 100);
}

#[tokio::test]
async fn a_tournaments_players_are_read_again_only_if_its_version_has_changed() {
    let site = Site::on(Database::postgres().await, &[]).await;
    let cup = site.tournament().await;
    cup.add("Ann").await;
    let names = async || column(&cup.state().await, "name");

    site.database.texts("UPDATE entrants SET player = replace(player, 'Ann', 'Eve')").await;
    assert_eq!(names().await, json!(["Ann"]));

    site.database.texts("UPDATE tournaments SET version = version + 1").await;
    assert_eq!(names().await, json!(["Eve"]));
}
