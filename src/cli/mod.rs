//! The command line.

mod database;
mod help;
mod listing;
mod moderation;
mod probes;
mod review;
mod serve;
mod solve;
mod status;
mod user;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tokio::runtime::{Builder, Runtime};

use crate::server::admin::Admin;
use crate::server::{Config, Settings};

/// An error's text is all that the user is told, so each says what to do.
type CliResult<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A tic-tac-toe site that anyone can host. With no command, it serves.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Site(SiteCommand),
    /// Give the exact value of every square: D draws, and W5 wins or L4 loses in that many plies
    Solve(solve::Arguments),
    /// Explain each mistake in a game, and give both sides' accuracy
    Review(review::Arguments),
}

/// The commands that the settings apply to.
#[derive(Subcommand)]
enum SiteCommand {
    /// Bring the database up to date, and serve the site
    Serve,
    /// Look after accounts. Changes reach a running server within seconds
    #[command(subcommand)]
    User(user::Command),
    /// Look after recorded games
    #[command(subcommand)]
    Game(moderation::GameCommand),
    /// Look after open rooms
    #[command(subcommand)]
    Room(moderation::RoomCommand),
    /// Look after tournaments
    #[command(subcommand)]
    Tournament(moderation::TournamentCommand),
    /// Show the version, the database, the mail queue, and how much the site is used
    Status {
        /// Print a line of JSON
        #[arg(long)]
        json: bool,
    },
    /// Check the mail settings
    #[command(subcommand)]
    Mail(probes::MailCommand),
    /// Back up a SQLite database, or move it to Postgres
    #[command(subcommand)]
    Db(database::Command),
    /// Exit with 0 if the server on this machine is ready
    Healthcheck,
}

pub fn run() -> ExitCode {
    let matches = help::with_focused_help(Arguments::command()).get_matches();
    let Arguments { command, settings } =
        Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let result = match command.unwrap_or(Command::Site(SiteCommand::Serve)) {
        Command::Site(command) => dispatch(command, settings),
        Command::Solve(arguments) => solve::run(arguments),
        Command::Review(arguments) => review::run(arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has seen enough.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            remark(format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn dispatch(command: SiteCommand, settings: Settings) -> CliResult {
    let config = Config::new(settings)?;
    // The server logs them, and the health check runs too often to repeat them.
    if !matches!(command, SiteCommand::Serve | SiteCommand::Healthcheck) {
        config.warnings.iter().for_each(|warning| remark(format!("warning: {warning}")));
    }
    let runtime = runtime()?;
    let result = runtime.block_on(async {
        match command {
            SiteCommand::Serve => serve::run(config).await,
            SiteCommand::User(command) => user::run(command, &config).await,
            SiteCommand::Game(command) => {
                with_admin(&config, async |admin| moderation::games(command, admin).await).await
            }
            SiteCommand::Room(command) => {
                with_admin(&config, async |admin| moderation::rooms(command, admin).await).await
            }
            SiteCommand::Tournament(command) => {
                with_admin(&config, async |admin| moderation::tournaments(command, admin).await).await
            }
            SiteCommand::Status { json } => {
                with_admin(&config, async |admin| status::run(json, admin, &config).await).await
            }
            SiteCommand::Mail(command) => probes::test_mail(command, &config).await,
            SiteCommand::Db(command) => database::run(command, &config).await,
            SiteCommand::Healthcheck => probes::check_health(&config).await,
        }
    });
    // What is left, such as a name look-up that hangs, is not worth waiting for.
    runtime.shutdown_background();
    result
}

/// With one core there is no work to share out, and the scheduler that cannot share it costs less.
fn runtime() -> io::Result<Runtime> {
    if std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) {
        return Runtime::new();
    }
    // Long enough to tell the players of a whole batch before looking for more input.
    Builder::new_current_thread().event_interval(1024).enable_all().build()
}

/// Does `work` on the database that a server has already made.
async fn with_admin(config: &Config, work: impl AsyncFnOnce(&Admin) -> CliResult) -> CliResult {
    config.database.must_exist()?;
    let admin = Admin::open(config).await?;
    let result = work(&admin).await;
    admin.close().await;
    result
}

/// Prints a result. Unlike `println!`, this does not panic on a closed pipe.
fn say(text: impl Display) -> CliResult {
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Prints what is not a result.
fn remark(text: impl Display) {
    _ = writeln!(io::stderr(), "{text}");
}
