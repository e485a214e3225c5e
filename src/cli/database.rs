use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::Subcommand;

use super::{CliResult, remark, say};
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

pub async fn run(command: Command, config: &Config) -> CliResult {
    let store = Store::open_unchanged(config.database.must_exist()?).await?;
    let done = match command {
        Command::Backup { file } => {
            store.back_up(&file).await?;
            format!("Wrote {}.", file.display())
        }
        Command::Copy { to } => {
            let (target, caveats) = Database::parse(&to, config.postgres_password.as_deref())
                .map_err(|problem| format!("--to {problem}"))?;
            caveats.iter().for_each(|caveat| remark(format!("warning: --to {caveat}")));
            if !matches!(target, Database::Postgres(_)) {
                return Err(TransferError::NotPostgres.into());
            }
            let is_running = "the server is running. Stop it, so that no move is made after the copy";
            let _no_server = config.database.lock().or(Err(is_running))?;
            store.copy_into(&Store::open(&target).await?, show_progress).await?;
            format!("Copied everything to {target}. Set DATABASE_URL to it, and start the server.")
        }
    };
    store.close().await;
    say(done)
}

/// A terminal gets a line for each table that is rewritten as it goes, and a pipe only its last form.
fn show_progress(table: &str, copied: i64, total: i64) {
    if copied >= total {
        remark(format!("{table}: {copied} of {total}"));
    } else if io::stderr().is_terminal() {
        _ = write!(io::stderr(), "{table}: {copied} of {total}\r");
    }
}
