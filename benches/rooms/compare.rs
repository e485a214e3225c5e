//! Every contestant, several times over.

use crate::contestant::{Contestant, Noughts, Peer, released_binary, store_games};
use crate::measure::{self, MEMORY_COLUMNS, PACED_COLUMNS, SATURATED_COLUMNS};
use crate::summary::Summary;
use crate::support::Database;
use crate::{meter, plot};

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Postgres {
        servers: usize,
    },
    BothCores,
    MillionGames,
    Sqlite,
    /// The binary that `RELEASED_NOUGHTS` names, on Postgres.
    Released,
    Peer(Peer),
}

const ENTRIES: [(&str, Entry); 9] = [
    ("Noughts, Postgres", Entry::Postgres { servers: 1 }),
    ("Noughts, SQLite", Entry::Sqlite),
    ("Colyseus", Entry::Peer(Peer::Colyseus)),
    ("boardgame.io", Entry::Peer(Peer::Boardgame)),
    ("Bare relay", Entry::Peer(Peer::Relay)),
    ("Noughts, a million games stored", Entry::MillionGames),
    ("Noughts, two servers", Entry::Postgres { servers: 2 }),
    ("Noughts, both cores", Entry::BothCores),
    ("The last release", Entry::Released),
];

impl Entry {
    async fn fresh_database(self) -> Database {
        if let Self::Postgres { .. } | Self::BothCores | Self::Released = self {
            Database::postgres().await
        } else {
            Database::sqlite()
        }
    }

    async fn start<'a>(self, fresh: &'a Database, million: &'a Database) -> Contestant<'a> {
        // No contestant pays for writing out another's pages.
        million.texts("CHECKPOINT").await;
        let noughts = match self {
            Self::Peer(peer) => return Contestant::start(peer).await,
            Self::Postgres { servers } => Noughts::start(fresh, servers).await,
            Self::MillionGames => Noughts::start(million, 1).await,
            Self::Sqlite => Noughts::start(fresh, 1).await,
            Self::Released => Noughts::released(fresh).await,
            Self::BothCores => {
                let mut noughts = Noughts::start(fresh, 1).await;
                noughts.cores = meter::BOTH_CORES;
                noughts.restart().await;
                noughts
            }
        };
        Contestant::Noughts(noughts.into())
    }
}

pub async fn saturated() {
    let (names, entries, million) = prepare().await;
    let mut runs = Vec::new();
    let mut commits = Vec::new();
    for _ in 0..run_count() {
        runs.push(run_together(&entries, &million).await);
        commits.push(measure::single_row_commit(&million).await);
        eprintln!("{:.1?}", runs[runs.len() - 1]);
    }
    let rows = print_table(&names, SATURATED_COLUMNS, &runs);
    println!("\nA single-row commit: {} ms", Summary::of(commits.into_iter()));
    let bars = names.iter().zip(&rows).take(5).map(|(name, row)| (*name, row[0].median, row[2].median));
    std::fs::write("target/performance.svg", plot::bars(&bars.collect::<Vec<_>>())).unwrap();
}

pub async fn paced() {
    let (names, entries, million) = prepare().await;
    let mut runs = Vec::new();
    for _ in 0..run_count() {
        let mut run = Vec::new();
        for entry in &entries {
            let fresh = entry.fresh_database().await;
            run.push(measure::paced_and_memory(entry.start(&fresh, &million).await).await);
        }
        eprintln!("{run:.1?}");
        runs.push(run.into_iter().unzip());
    }
    let (paced, memory): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
    print_table(&names, PACED_COLUMNS, &paced);
    print_table(&names, MEMORY_COLUMNS, &memory);
}

pub fn run_count() -> usize {
    std::env::var("RUNS").map_or(5, |runs| runs.parse().unwrap())
}

/// The entries that are asked for, with their names, and the database of the one that has a million games.
async fn prepare() -> (Vec<&'static str>, Vec<Entry>, Database) {
    let only = std::env::var("ONLY").unwrap_or_default();
    let (names, entries): (Vec<_>, Vec<_>) = ENTRIES
        .into_iter()
        .filter(|&(_, entry)| entry != Entry::Released || released_binary().is_some())
        .filter(|(name, _)| only.split(',').any(|part| name.contains(part)))
        .unzip();
    let million = Database::postgres().await;
    if entries.contains(&Entry::MillionGames) {
        drop(Noughts::start(&million, 1).await);
        store_games(&million, 1_000_000, "md5((n % 10000)::text)").await;
        million.texts("VACUUM").await;
    }
    (names, entries, million)
}

async fn run_together(entries: &[Entry], million: &Database) -> Vec<[f64; 5]> {
    let mut databases = Vec::new();
    for entry in entries {
        databases.push(entry.fresh_database().await);
    }
    let mut contestants = Vec::new();
    for (entry, fresh) in entries.iter().zip(&databases) {
        contestants.push(entry.start(fresh, million).await);
    }
    measure::saturated(&contestants).await
}

/// Each run has a row of figures for each name. Gives the rows that it printed.
fn print_table<const N: usize>(
    names: &[&str],
    columns: [&str; N],
    runs: &[Vec<[f64; N]>],
) -> Vec<[Summary; N]> {
    let summarise =
        |row: usize| std::array::from_fn(|column| Summary::of(runs.iter().map(|run| run[row][column])));
    let rows: Vec<[Summary; N]> = (0..names.len()).map(summarise).collect();
    println!("\n| | {} |\n|---{}|", columns.join(" | "), "|---".repeat(N));
    for (name, row) in names.iter().zip(&rows) {
        println!("| {name} | {} |", row.each_ref().map(Summary::to_string).join(" | "));
    }
    rows
}
