//! Finding games, rooms and tournaments by a name in them, and dealing with them.

use clap::Subcommand;

use super::listing::Listing;
use super::{CliResult, say};
use crate::server::admin::Admin;
use crate::server::input::{Code, Name};

#[derive(Subcommand)]
pub enum GameCommand {
    /// List recorded games, oldest first
    List(Listing),
    /// Erase recorded games
    Delete {
        /// A game's id, or its whole link
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
}

#[derive(Subcommand)]
pub enum RoomCommand {
    /// List open rooms, but for tournaments' games
    List(Listing),
    /// Close rooms for everyone. A round in play is dropped, and finished games are kept
    Close(Codes),
}

#[derive(Subcommand)]
pub enum TournamentCommand {
    /// List tournaments. A name is looked for among titles, organisers and players
    List(Listing),
    /// Rename one player, in the standings and in their games
    Rename {
        /// Its code, or its whole link
        #[arg(value_parser = code)]
        code: Code,
        /// The player's whole name now
        #[arg(value_parser = Name::parse, allow_hyphen_values = true)]
        player: Name,
        /// Their new name
        #[arg(long, value_parser = Name::parse)]
        name: Name,
    },
    /// Delete tournaments for good. Players with accounts keep their games, without the guests' names
    Delete(Codes),
}

#[derive(clap::Args)]
pub struct Codes {
    /// A code, or a whole link
    #[arg(required = true, value_name = "CODE", value_parser = code)]
    codes: Vec<Code>,
}

/// The parts of a link's path, last first. Anything else is one part.
fn segments(link: &str) -> impl Iterator<Item = &str> {
    link.split(['?', '#']).next().unwrap_or_default().trim().trim_end_matches('/').rsplit('/')
}

fn code(text: &str) -> Result<Code, &'static str> {
    segments(text)
        .find_map(Code::parse)
        .ok_or("a code is six letters and digits, with no vowels, no 0 and no 1")
}

/// Goes on past any that `act` does not find, and then fails with `missing` and their names.
async fn each<T: ToString>(
    targets: &[T],
    done: &str,
    missing: &str,
    act: impl AsyncFn(&T) -> CliResult<bool>,
) -> CliResult {
    let mut not_found = Vec::new();
    for target in targets {
        if act(target).await? {
            // The rest are still wanted if nobody is reading.
            _ = say(format!("{done} {}.", target.to_string()));
        } else {
            not_found.push(format!("{:?}", target.to_string()));
        }
    }
    if not_found.is_empty() { Ok(()) } else { Err(format!("{missing} {}", not_found.join(", ")).into()) }
}

pub async fn games(command: GameCommand, admin: &Admin) -> CliResult {
    match command {
        GameCommand::List(listing) => {
            let games = admin.list_games(&listing.search()).await?;
            listing.print(&["id", "finished_at", "tournament", "host", "guest"], &games)
        }
        GameCommand::Delete { ids } => {
            let ids: Vec<_> = ids.iter().filter_map(|link| segments(link).next()).collect();
            each(&ids, "Deleted the game", "no game has the id", async |id| admin.delete_game(id).await).await
        }
    }
}

pub async fn rooms(command: RoomCommand, admin: &Admin) -> CliResult {
    match command {
        RoomCommand::List(listing) => {
            let rooms = admin.list_rooms(&listing.search()).await?;
            listing.print(&["code", "status", "changed_at", "host", "guest"], &rooms)
        }
        RoomCommand::Close(Codes { codes }) => {
            let close = async |code: &Code| admin.close_room(*code).await;
            each(&codes, "Closed the room", "no open room outside a tournament has the code", close).await
        }
    }
}

pub async fn tournaments(command: TournamentCommand, admin: &Admin) -> CliResult {
    const MISSING: &str = "no tournament has the code";
    match command {
        TournamentCommand::List(listing) => {
            let search = listing.search();
            let columns = ["code", "status", "created_at", "players", "organiser", "title", "found"];
            let shown = columns.len() - usize::from(search.is_for_everything());
            listing.print(&columns[..shown], &admin.list_tournaments(&search).await?)
        }
        TournamentCommand::Rename { code, player, name } => {
            if !admin.rename_player(code, &player, &name).await? {
                return Err(format!("{MISSING} {code}").into());
            }
            say(format!("Renamed that player to {}.", name.as_str()))
        }
        TournamentCommand::Delete(Codes { codes }) => {
            let delete = async |code: &Code| admin.delete_tournament(*code).await;
            each(&codes, "Deleted the tournament", MISSING, delete).await
        }
    }
}
