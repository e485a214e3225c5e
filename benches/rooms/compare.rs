//! Every contestant, several times over.

use crate::contestant::{Contestant, Noughts, Peer, store_games};
use crate::measure::{self, MEMORY_COLUMNS, PACED_COLUMNS, SATURATED_COLUMNS};
use crate::plot;
use crate::summary::Summary;
use crate::support::{Database, Program};

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Postgres {
        servers: usize,
    },
    MillionGames,
    Sqlite,
    /// The binary that `RELEASED_NOUGHTS` names, on Postgres.
    Released,
    Peer(Peer),
}

const ENTRIES: [(&str, Entry); 8] = [
    ("Noughts, Postgres", Entry::Postgres { servers: 1 }),
    ("Noughts, SQLite", Entry::Sqlite),
    ("Colyseus", Entry::Peer(Peer::Colyseus)),
    ("boardgame.io", Entry::Peer(Peer::Boardgame)),
    ("Bare relay", Entry::Peer(Peer::Relay)),
    ("Noughts, a million games stored", Entry::MillionGames),
    ("Noughts, two servers", Entry::Postgres { servers: 2 }),
    ("The last release", Entry::Released),
];

impl Entry {
    async fn fresh_database(self) -> Database {
        if let Self::Postgres { .. } | Self::Released = self {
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
            Self::Released => {
                let program = Program::on(fresh).with_binary(std::env::var("RELEASED_NOUGHTS").unwrap());
                Noughts::start_as(&program, fresh, 1).await
            }
        };
        Contestant::Noughts(noughts.into())
    }
}

pub async fn run() {
    let runs = std::env::var("RUNS").map_or(5, |runs| runs.parse().unwrap());
    let only = std::env::var("ONLY").unwrap_or_default();
    let (names, entries): (Vec<_>, Vec<_>) = ENTRIES
        .into_iter()
        .filter(|&(_, entry)| entry != Entry::Released || std::env::var("RELEASED_NOUGHTS").is_ok())
        .filter(|(name, _)| only.split(',').any(|part| name.contains(part)))
        .unzip();
    let million = Database::postgres().await;
    if entries.contains(&Entry::MillionGames) {
        drop(Noughts::start(&million, 1).await);
        store_games(&million, 1_000_000, "md5((n % 10000)::text)").await;
        million.texts("VACUUM").await;
    }

    let (mut saturated, mut paced, mut memory, mut commits) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for run in 1..=runs {
        let together = run_together(&entries, &million).await;
        commits.push(measure::single_row_commit(&million).await);
        let mut alone = Vec::new();
        for entry in &entries {
            let fresh = entry.fresh_database().await;
            alone.push(measure::paced_and_memory(entry.start(&fresh, &million).await).await);
        }
        for ((name, together), alone) in names.iter().zip(&together).zip(&alone) {
            eprintln!("run {run}, {name}: {together:.2?} {alone:.2?}");
        }
        saturated.push(together);
        paced.push(alone.iter().map(|figures| figures.0).collect());
        memory.push(alone.iter().map(|figures| figures.1).collect());
    }

    let saturated = print_table(&names, SATURATED_COLUMNS, &saturated);
    print_table(&names, PACED_COLUMNS, &paced);
    print_table(&names, MEMORY_COLUMNS, &memory);
    println!("\nA single-row commit: {} ms", Summary::of(commits.into_iter()));
    let bars = names.iter().zip(&saturated).take(5).map(|(name, row)| (*name, row[0].median, row[2].median));
    std::fs::write("target/performance.svg", plot::bars(&bars.collect::<Vec<_>>())).unwrap();
}

async fn run_together(entries: &[Entry], million: &Database) -> Vec<[f64; 4]> {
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
