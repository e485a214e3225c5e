use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::Subcommand;

use super::{CliResult, remark, say};
use crate::server::{Config, admin};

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
    match command {
        Command::Backup { file } => {
            admin::back_up(config, &file).await?;
            say(format!("Wrote {}.", file.display()))
        }
        Command::Copy { to } => {
            let warn = |caveat: &str| remark(format!("warning: --to {caveat}"));
            let target = admin::copy_to_postgres(config, &to, warn, show_progress).await?;
            say(format!("Copied everything to {target}. Set DATABASE_URL to it, and start the server."))
        }
    }
}

/// A terminal gets a line for each table that is rewritten as it goes, and a pipe only its last form.
fn show_progress(table: &str, copied: i64, total: i64) {
    if copied >= total {
        remark(format!("{table}: {copied} of {total}"));
    } else if io::stderr().is_terminal() {
        _ = write!(io::stderr(), "{table}: {copied} of {total}\r");
    }
}
