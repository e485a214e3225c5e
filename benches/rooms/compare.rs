//! Every contestant, several times over.

use crate::contestant::{Contestant, Noughts, Peer, released_binary};
use crate::measure::{self, MEMORY_COLUMNS, PACED_COLUMNS, SATURATED_COLUMNS};
use crate::plot;
use crate::summary::Summary;
use crate::support::Database;

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Postgres {
        servers: usize,
    },
    Sqlite,
    /// The binary that `RELEASED_NOUGHTS` names, on Postgres.
    Released,
    Peer(Peer),
}

const ENTRIES: [(&str, Entry); 8] = [
    ("Noughts, Postgres", Entry::Postgres { servers: 1 }),
    ("Colyseus, saving", Entry::Peer(Peer::SavingColyseus)),
    ("Colyseus, in memory", Entry::Peer(Peer::Colyseus)),
    ("boardgame.io", Entry::Peer(Peer::Boardgame)),
    ("Bare relay", Entry::Peer(Peer::Relay)),
    ("Noughts, SQLite", Entry::Sqlite),
    ("Noughts, two servers", Entry::Postgres { servers: 2 }),
    ("The last release", Entry::Released),
];

impl Entry {
    async fn fresh_database(self) -> Database {
        if let Self::Postgres { .. } | Self::Released | Self::Peer(Peer::SavingColyseus) = self {
            let database = Database::postgres().await;
            // No contestant pays for writing out another's pages.
            database.texts("CHECKPOINT").await;
            database
        } else {
            Database::sqlite()
        }
    }

    async fn start(self, database: &Database) -> Contestant<'_> {
        let noughts = match self {
            Self::Peer(peer) => return Contestant::start(peer, database).await,
            Self::Postgres { servers } => Noughts::start(database, servers).await,
            Self::Sqlite => Noughts::start(database, 1).await,
            Self::Released => Noughts::released(database).await,
        };
        Contestant::Noughts(noughts.into())
    }
}

pub async fn saturated() {
    let (names, entries) = chosen_entries();
    let mut runs = Vec::new();
    let mut commits = Vec::new();
    for _ in 0..run_count() {
        runs.push(run_together(&entries).await);
        commits.push(measure::single_row_commit(&Database::postgres().await).await);
        eprintln!("{:.1?}", runs[runs.len() - 1]);
    }
    let rows = print_table(&names, SATURATED_COLUMNS, &runs);
    println!("\nA single-row commit: {} ms", Summary::of(commits.into_iter()));
    let bars = names.iter().zip(&rows).take(5).map(|(name, row)| (*name, row[0].median, row[2].median));
    std::fs::write("target/performance.svg", plot::bars(&bars.collect::<Vec<_>>())).unwrap();
}

pub async fn paced() {
    let (names, entries) = chosen_entries();
    let mut runs = Vec::new();
    for _ in 0..run_count() {
        let mut run = Vec::new();
        for entry in &entries {
            let fresh = entry.fresh_database().await;
            run.push(measure::paced_and_memory(entry.start(&fresh).await).await);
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

/// The entries that are asked for, with their names.
fn chosen_entries() -> (Vec<&'static str>, Vec<Entry>) {
    let only = std::env::var("ONLY").unwrap_or_default();
    ENTRIES
        .into_iter()
        .filter(|&(_, entry)| entry != Entry::Released || released_binary().is_some())
        .filter(|(name, _)| only.split(',').any(|part| name.contains(part)))
        .unzip()
}

async fn run_together(entries: &[Entry]) -> Vec<[f64; 5]> {
    let mut databases = Vec::new();
    for entry in entries {
        databases.push(entry.fresh_database().await);
    }
    let mut contestants = Vec::new();
    for (entry, fresh) in entries.iter().zip(&databases) {
        contestants.push(entry.start(fresh).await);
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
