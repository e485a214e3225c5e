//! Every contestant in turn, several times over.

use std::time::{Duration, Instant};

use sqlx::{Connection, PgConnection};

use crate::contestant::{Contestant, Noughts, Peer, store_games};
use crate::load::{pace, percentile, saturate};
use crate::support::Database;
use crate::{meter, plot};

const IDLE_ROOMS: usize = 2_000;
const PACED_ROOMS: usize = 1_000;
const SATURATED_ROOMS: usize = 200;
/// Long enough for Node's compiler to settle.
const WARM_UP: Duration = Duration::from_secs(3);
const SATURATED: Duration = Duration::from_secs(4);
/// One whole round.
const PACED_SECONDS: u32 = 9;

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Postgres { servers: usize },
    MillionGames,
    Sqlite,
    Peer(Peer),
}

const ENTRIES: [(&str, Entry); 7] = [
    ("Noughts, Postgres", Entry::Postgres { servers: 1 }),
    ("Noughts, SQLite", Entry::Sqlite),
    ("Colyseus", Entry::Peer(Peer::Colyseus)),
    ("boardgame.io", Entry::Peer(Peer::Boardgame)),
    ("Bare relay", Entry::Peer(Peer::Relay)),
    ("Noughts, a million games stored", Entry::MillionGames),
    ("Noughts, two servers", Entry::Postgres { servers: 2 }),
];

const COLUMNS: [&str; 11] = [
    "CPU µs a move",
    "of which server",
    "of which Postgres",
    "Moves a second",
    "Paced CPU µs a move",
    "of which Postgres",
    "Paced p50, ms",
    "Paced p99, ms",
    "At rest, MiB",
    "Idle room, KiB",
    "Postgres, MiB",
];
type Figures = [f64; COLUMNS.len()];

pub async fn run() {
    let runs = std::env::var("RUNS").map_or(5, |runs| runs.parse().unwrap());
    let only = std::env::var("ONLY").unwrap_or_default();
    let entries: Vec<_> =
        ENTRIES.iter().filter(|(name, _)| only.split(',').any(|part| name.contains(part))).collect();
    let million = Database::postgres().await;
    if entries.iter().any(|(_, entry)| *entry == Entry::MillionGames) {
        drop(Noughts::start(&million, 1).await);
        store_games(&million, 1_000_000, "md5((n % 10000)::text)").await;
        million.texts("VACUUM").await;
    }

    let (mut results, mut commits) = (vec![Vec::new(); entries.len()], Vec::new());
    for run in 1..=runs {
        commits.push(single_row_commit(&million).await);
        for ((name, entry), results) in entries.iter().zip(&mut results) {
            let fresh = if let Entry::Postgres { .. } = entry {
                Database::postgres().await
            } else {
                Database::sqlite()
            };
            // No contestant pays for writing out another's pages.
            million.texts("CHECKPOINT").await;
            let contestant = match *entry {
                Entry::Peer(peer) => Contestant::start(peer).await,
                Entry::Postgres { servers } => {
                    Contestant::Noughts(Noughts::start(&fresh, servers).await.into())
                }
                Entry::MillionGames => Contestant::Noughts(Noughts::start(&million, 1).await.into()),
                Entry::Sqlite => Contestant::Noughts(Noughts::start(&fresh, 1).await.into()),
            };
            let figures = measure(&contestant).await;
            eprintln!("run {run}, {name}: {figures:.2?}");
            results.push(figures);
        }
    }

    let summaries: Vec<[Summary; COLUMNS.len()]> = results
        .iter()
        .map(|runs| std::array::from_fn(|column| Summary::of(runs.iter().map(|run| run[column]))))
        .collect();
    for columns in [0..4, 4..8, 8..11] {
        println!("\n| | {} |\n|---{}|", COLUMNS[columns.clone()].join(" | "), "|---".repeat(columns.len()));
        for ((name, _), summary) in entries.iter().zip(&summaries) {
            let cells: Vec<_> = summary[columns.clone()].iter().map(Summary::to_string).collect();
            println!("| {name} | {} |", cells.join(" | "));
        }
    }
    println!("\nA single-row commit: {} ms", Summary::of(commits.into_iter()));
    let bars = entries
        .iter()
        .zip(&summaries)
        .take(5)
        .map(|((name, _), summary)| (*name, summary[0].median, summary[2].median));
    std::fs::write("target/performance.svg", plot::bars(&bars.collect::<Vec<_>>())).unwrap();
}

async fn measure(contestant: &Contestant<'_>) -> Figures {
    let ids = contestant.ids();
    let uses_postgres = matches!(contestant, Contestant::Noughts(noughts) if noughts.database.is_postgres());
    let postgres = || if uses_postgres { meter::postgres() } else { Vec::new() };
    let cpu = || (meter::cpu(&ids), meter::cpu(&postgres()));
    let cost = |before: (f64, f64), moves: usize| {
        ((cpu().0 - before.0) / moves as f64, (cpu().1 - before.1) / moves as f64)
    };

    tokio::time::sleep(Duration::from_secs(1)).await;
    let at_rest = meter::resident_kib(&ids);
    let mut games = contestant.open(IDLE_ROOMS).await;
    let idle_room = (meter::resident_kib(&ids) - at_rest) / IDLE_ROOMS as f64;
    let database_memory = meter::proportional_kib(&postgres());
    let idle = games.split_off(PACED_ROOMS);

    saturate(&mut games, SATURATED_ROOMS, WARM_UP).await;
    let (before, start) = (cpu(), Instant::now());
    let moves = saturate(&mut games, SATURATED_ROOMS, SATURATED).await;
    let (rate, saturated) = (moves as f64 / start.elapsed().as_secs_f64(), cost(before, moves));

    let before = cpu();
    let delays = pace(&mut games, PACED_SECONDS).await;
    let paced = cost(before, delays.len());

    if let Contestant::Noughts(noughts) = contestant {
        games.extend(idle);
        noughts.check_totals(&games).await;
    }
    let (p50, p99) = (percentile(&delays, 50), percentile(&delays, 99));
    let (total, paced_total) = (saturated.0 + saturated.1, paced.0 + paced.1);
    [
        total,
        saturated.0,
        saturated.1,
        rate,
        paced_total,
        paced.1,
        p50,
        p99,
        at_rest / 1024.0,
        idle_room,
        database_memory / 1024.0,
    ]
}

/// The median time to update one row the size of a room's and commit it, in milliseconds.
async fn single_row_commit(database: &Database) -> f64 {
    let mut connection = PgConnection::connect(&database.url).await.unwrap();
    let create = "CREATE TABLE probe (id INT PRIMARY KEY, version INT, state TEXT); INSERT INTO probe VALUES (1, 0, repeat('x', 288))";
    sqlx::raw_sql(create).execute(&mut connection).await.unwrap();
    let mut times = Vec::new();
    for _ in 0..2_000 {
        let start = Instant::now();
        sqlx::query("UPDATE probe SET version = version + 1 WHERE id = 1")
            .execute(&mut connection)
            .await
            .unwrap();
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    sqlx::raw_sql("DROP TABLE probe").execute(&mut connection).await.unwrap();
    Summary::of(times.into_iter()).median
}

pub struct Summary {
    pub median: f64,
    least: f64,
    most: f64,
}

impl Summary {
    pub fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let [least, median, most] = [0, 50, 100].map(|percent| percentile(&values, percent));
        Self { median, least, most }
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { median, least, most } = *self;
        let places = usize::from(median < 100.0) + usize::from(median < 3.0);
        if most == 0.0 { Ok(()) } else { write!(f, "{median:.places$} ({least:.places$}–{most:.places$})") }
    }
}
