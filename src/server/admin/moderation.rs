//! Games, rooms and tournaments. A method that gives a `bool` says whether it found its subject.

use serde::Serialize;

use super::{Admin, AdminResult};
use crate::server::input::{Code, Name, Search};
use crate::server::live::Error;
use crate::server::rooms::moderation::{self as rooms, RoomSummary};
use crate::server::store::GameRow;
use crate::server::tournaments::Refusal;
use crate::server::tournaments::moderation::{self as tournaments, TournamentSummary};

#[derive(Serialize)]
pub struct GameSummary {
    id: String,
    finished_at: String,
    room: Option<String>,
    tournament: Option<String>,
    host: Option<String>,
    guest: Option<String>,
}

impl Admin {
    /// Those with a player whose name matches, oldest first.
    pub async fn list_games(&self, search: &Search) -> AdminResult<Vec<GameSummary>> {
        let pick = |game: GameRow| {
            let names = [&game.host_name, &game.guest_name];
            let is_wanted = names.iter().any(|name| search.matches(name.as_deref().unwrap_or_default()));
            is_wanted.then(|| GameSummary {
                id: game.id,
                finished_at: game.finished_at.rfc3339_millis(),
                room: game.room,
                tournament: game.pairing.tournament,
                host: game.host_name,
                guest: game.guest_name,
            })
        };
        let mut games = self.store.scan_games(pick).await?;
        games.sort_by(|one, other| one.finished_at.cmp(&other.finished_at));
        Ok(games)
    }

    pub async fn delete_game(&self, id: &str) -> AdminResult<bool> {
        Ok(self.store.delete_game(id).await?)
    }

    pub async fn list_rooms(&self, search: &Search) -> AdminResult<Vec<RoomSummary>> {
        Ok(rooms::list(&self.store, search).await?)
    }

    pub async fn close_room(&self, code: Code) -> AdminResult<bool> {
        Ok(rooms::close(&self.store, code, self.clock.now()).await?)
    }

    pub async fn list_tournaments(&self, search: &Search) -> AdminResult<Vec<TournamentSummary>> {
        Ok(tournaments::list(&self.store, search).await?)
    }

    pub async fn rename_player(&self, code: Code, old: &Name, new: &Name) -> AdminResult<bool> {
        match tournaments::rename_player(&self.store, code, old, new).await {
            Ok(()) => Ok(true),
            Err(Error::NotFound) => Ok(false),
            Err(Error::Refused(Refusal::PlayerNotFound)) => Err(format!(
                "no player in {code} has that whole name. `noughts tournament list PART` finds it"
            )
            .into()),
            Err(Error::Refused(refusal)) => Err(refusal.into()),
            Err(Error::Store(error)) => Err(error.into()),
        }
    }

    pub async fn delete_tournament(&self, code: Code) -> AdminResult<bool> {
        let was_there = self.store.delete_tournament(code).await? > 0;
        self.store.purge_tournaments().await?;
        Ok(was_there)
    }
}
