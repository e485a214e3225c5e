//! Finding games, rooms and tournaments by a name in them, and dealing with them.

use clap::Subcommand;
use serde::Serialize;

use super::listing::Listing;
use super::{CliResult, say};
use crate::server::input::{Code, Name};
use crate::server::store::{GameRow, Store};
use crate::server::{Clock, live, rooms, tournaments};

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

#[derive(Serialize)]
struct GameSummary {
    id: String,
    finished_at: String,
    room: Option<String>,
    tournament: Option<String>,
    host: Option<String>,
    guest: Option<String>,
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

pub async fn games(command: GameCommand, store: &Store) -> CliResult {
    match command {
        GameCommand::List(listing) => {
            let search = listing.search();
            let pick =
                |GameRow { id, room, host_name: host, guest_name: guest, finished_at, pairing, .. }| {
                    let is_wanted = [&host, &guest]
                        .iter()
                        .any(|name| search.matches(name.as_deref().unwrap_or_default()));
                    let (finished_at, tournament) = (finished_at.rfc3339_millis(), pairing.tournament);
                    is_wanted.then_some(GameSummary { id, finished_at, room, tournament, host, guest })
                };
            let mut games = store.scan_games(pick).await?;
            games.sort_by(|one, other| one.finished_at.cmp(&other.finished_at));
            listing.print(&["id", "finished_at", "tournament", "host", "guest"], &games)
        }
        GameCommand::Delete { ids } => {
            let ids: Vec<_> = ids.iter().filter_map(|link| segments(link).next()).collect();
            each(&ids, "Deleted the game", "no game has the id", async |id| Ok(store.delete_game(id).await?))
                .await
        }
    }
}

pub async fn rooms(command: RoomCommand, store: &Store) -> CliResult {
    match command {
        RoomCommand::List(listing) => {
            let rooms = rooms::moderation::list(store, &listing.search()).await?;
            listing.print(&["code", "status", "changed_at", "host", "guest"], &rooms)
        }
        RoomCommand::Close(Codes { codes }) => {
            let close =
                async |code: &Code| Ok(rooms::moderation::close(store, *code, Clock::default().now()).await?);
            each(&codes, "Closed the room", "no open room outside a tournament has the code", close).await
        }
    }
}

pub async fn tournaments(command: TournamentCommand, store: &Store) -> CliResult {
    const MISSING: &str = "no tournament has the code";
    match command {
        TournamentCommand::List(listing) => {
            let search = listing.search();
            let columns = ["code", "status", "created_at", "players", "organiser", "title", "found"];
            let shown = columns.len() - usize::from(search.is_for_everything());
            listing.print(&columns[..shown], &tournaments::moderation::list(store, &search).await?)
        }
        TournamentCommand::Rename { code, player, name } => {
            match tournaments::moderation::rename_player(store, code, &player, &name).await {
                Ok(()) => say(format!("Renamed that player to {}.", name.as_str())),
                Err(live::Error::NotFound) => Err(format!("{MISSING} {code}").into()),
                Err(live::Error::Refused(tournaments::Refusal::PlayerNotFound)) => Err(format!(
                    "no player in {code} has that whole name. `noughts tournament list PART` finds it"
                )
                .into()),
                Err(live::Error::Refused(refusal)) => Err(refusal.into()),
                Err(live::Error::Store(error)) => Err(error.into()),
            }
        }
        TournamentCommand::Delete(Codes { codes }) => {
            let delete = async |code: &Code| Ok(store.delete_tournament(*code).await? > 0);
            let deleted = each(&codes, "Deleted the tournament", MISSING, delete).await;
            store.purge_tournaments().await?;
            deleted
        }
    }
}
