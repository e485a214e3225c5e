//! Play while the sweep deletes a million rows of each kind.

use std::time::{Duration, Instant};

use futures_util::stream::{self, StreamExt};

use crate::contestant::Noughts;
use crate::load::{pace_until, percentile};
use crate::support::*;

const ROOMS: usize = 20;

pub async fn run() {
    let rows = std::env::var("ROWS").map_or(1_000_000, |rows| rows.parse().unwrap());
    for database in [Database::postgres().await, Database::sqlite()] {
        let mut noughts = Noughts::start(&database, 1).await;
        noughts.program.run("user create owner@example.org --name Owner").await.unwrap();
        noughts.servers.clear();
        database.add_perishables(rows, "Owner", 1).await;
        database.add_rooms(rows, "Owner", '2', true, 1).await;
        database.add_rooms(rows, "Owner", '3', false, 1).await;
        let orphans = "games (id, guest_name, starter, notation, finished_at, orphaned_at)";
        let values = format!("{}, 'Guest', 'host', '3x-a1-a2-b1-b2-c1', n, n", database.new_id());
        database.add_rows(rows, orphans, &values).await;
        database.texts("ANALYZE").await;

        // A server sweeps as it starts. Any refusal of a command stops the benchmark.
        noughts.program = noughts.program.set("RUST_LOG", "warn,noughts::server::background=debug");
        noughts.restart().await;
        let start = Instant::now();
        let open = async |_| noughts.connect(Table::new(&noughts.host, 3).await).await;
        let mut games = stream::iter(0..ROOMS).then(open).collect().await;
        let sweep = async {
            while !noughts.servers[0].log().contains(" games") {
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            start.elapsed()
        };
        let (took, delays) = pace_until(&mut games, sweep).await;

        let log = noughts.servers[0].log();
        assert!(!log.contains("cannot"), "{log}");
        for table in
            ["sign_ups", "confirm_links", "reset_links", "tallies", "outbox", "games WHERE orphaned_at > 0"]
        {
            assert_eq!(database.count(table).await, 0, "{table}");
        }
        assert_eq!(
            [database.count("sign_ins").await, database.count("rooms WHERE changed_at = 1").await],
            [1, 0]
        );
        let [p50, p99, most] = [50, 99, 100].map(|percent| percentile(&delays, percent));
        println!(
            "{}: {rows} rows of each of 9 kinds swept in {took:.0?}. {} moves, none refused: p50 {p50:.1} ms, \
             p99 {p99:.1} ms, slowest {most:.1} ms",
            if database.is_postgres() { "Postgres" } else { "SQLite" },
            delays.len(),
        );
    }
}
