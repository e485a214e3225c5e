use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Subcommand;

use super::{CliResult, existing_store};
use crate::server::Config;
use crate::server::store::{Database, Store, TransferError};

#[derive(Subcommand)]
pub enum Command {
    /// Write a snapshot of the SQLite database to a new file, while the server runs too
    ///
    /// The data is copied as it is, so the version that wrote it can open the backup. To restore it, stop the server and put the file in an empty data folder as noughts.db.
    Backup { file: PathBuf },
    /// Copy all data from the SQLite database into an empty Postgres
    ///
    /// Stop the server first, so that no move is made after the copy. The SQLite file is not changed.
    Copy {
        /// The Postgres to fill. PGPASSWORD is honoured
        #[arg(long, value_name = "URL")]
        to: String,
    },
}

#[derive(Subcommand)]
pub enum GameCommand {
    /// Erase one recorded game
    Delete {
        /// The game's id, or its whole link
        id: String,
    },
}

pub async fn run(command: Command, config: &Config) -> CliResult {
    let store = Store::open_unchanged(config.database.must_exist()?).await?;
    match command {
        Command::Backup { file } => {
            store.back_up(&file).await?;
            println!("Wrote {}.", file.display());
        }
        Command::Copy { to } => {
            let target = Database::parse(&to, config.postgres_password.as_deref())
                .map_err(|problem| format!("--to {problem}"))?;
            if !matches!(target, Database::Postgres(_)) {
                return Err(TransferError::NotPostgres.into());
            }
            let is_running = "the server is running. Stop it, so that no move is made after the copy";
            let _no_server = config.database.lock().or(Err(is_running))?;
            store.copy_into(&Store::open(&target).await?, show_progress).await?;
            println!("Copied everything to {target}. Set DATABASE_URL to it, and start the server.");
        }
    }
    store.close().await;
    Ok(())
}

fn show_progress(table: &str, copied: i64, total: i64) {
    // A terminal gets one line for each table, rewritten as it goes.
    let end = if copied < total && std::io::stderr().is_terminal() { '\r' } else { '\n' };
    if copied > 0 || total == 0 {
        eprint!("{table}: {copied} of {total}{end}");
    }
}

pub async fn run_game(GameCommand::Delete { id }: GameCommand, config: &Config) -> CliResult {
    let id = id.rsplit('/').next().unwrap_or_default();
    if !existing_store(config).await?.delete_game(id).await? {
        return Err(format!("no game has the id {id:?}").into());
    }
    println!("Deleted the game {id}.");
    Ok(())
}
