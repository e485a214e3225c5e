//! Nine thousand rooms in mid-round on Postgres, with and without a running clock: memory, and what they ask while idle.

use std::time::Duration;

use futures_util::stream::{self, StreamExt};

use crate::contestant::{AT_ONCE, Noughts};
use crate::meter;
use crate::scale::ROOMS;
use crate::support::*;

/// Short enough that no socket is dropped for its unanswered pings.
const IDLE: Duration = Duration::from_secs(10);

pub async fn run() {
    let [plain, clocked] = [measure(None).await, measure(Some(3_600)).await];
    println!("a clocked room takes {:.2} times the memory", clocked / plain);
}

async fn measure(move_seconds: Option<u64>) -> f64 {
    let database = Database::postgres().await;
    let relay = Relay::to(&database).await;
    let mut noughts = Noughts::start_as(&Program::bare().set("DATABASE_URL", &relay.url), &database, 1).await;
    noughts.restart().await;
    let at_rest = meter::resident_kib(&noughts.ids());
    let open = async |_| match move_seconds {
        Some(seconds) => Table::clocked(&noughts.host, seconds).await,
        None => Table::new(&noughts.host, 3).await,
    };
    let tables: Vec<_> = stream::iter(0..ROOMS).map(open).buffer_unordered(AT_ONCE).collect().await;
    let mut games = noughts.connect_all(tables).await;
    for _ in 0..2 {
        stream::iter(&mut games).for_each_concurrent(256, async |game| _ = game.step().await).await;
    }

    let before = relay.round_trips();
    tokio::time::sleep(IDLE).await;
    let trips = relay.round_trips() - before;
    let each = (meter::resident_kib(&noughts.ids()) - at_rest) / ROOMS as f64;
    let running = database.count("rooms WHERE clock_runs").await;
    println!(
        "{running} of {ROOMS} clocks running: {each:.1} KiB a room, and {trips} round trips in {IDLE:?} idle"
    );
    each
}
