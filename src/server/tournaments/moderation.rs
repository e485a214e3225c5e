//! What the operator, or a change to an account, does to tournaments from outside their tasks.

use std::time::Duration;

use serde::Serialize;

use super::attendance::Attendance;
use super::state::Status;
use super::storage::save;
use super::{Action, Command, Refusal, Tournament};
use crate::server::clock::{Clock, Timestamp};
use crate::server::identity::Identity;
use crate::server::input::{Code, Likeness, Name, Search};
use crate::server::live::{Error, Event};
use crate::server::store::{AccountId, Audience, Saved, Store, StoreError, StoreResult};

/// One in play can change between being read and being saved.
const ATTEMPTS: usize = 50;
const RETRY_INTERVAL: Duration = Duration::from_millis(20);
/// Each may have 500 players.
pub(super) const TOURNAMENTS_PER_READ: usize = 10;

#[derive(Serialize)]
pub struct TournamentSummary {
    code: Code,
    status: Status,
    created_at: String,
    players: usize,
    organiser: String,
    title: Name,
    /// The players' names that the search matches.
    found: Vec<Name>,
}

/// Those whose title, organiser or any player matches, oldest first.
pub async fn list(store: &Store, search: &Search) -> StoreResult<Vec<TournamentSummary>> {
    let mut summaries = Vec::new();
    for codes in store.tournament_codes().await?.chunks(TOURNAMENTS_PER_READ) {
        for row in store.list_tournaments(codes).await? {
            let (Ok(tournament), Ok(stored)) = (Tournament::restore(&row), row.stored.0) else { continue };
            let names = tournament.listed_players().map(|(_, player)| player.name.clone());
            let found: Vec<_> =
                names.filter(|name| !search.is_for_everything() && search.matches(name.as_str())).collect();
            let (title, organiser) = (tournament.settings.title.clone(), stored.organiser_name);
            if !found.is_empty() || search.matches(title.as_str()) || search.matches(&organiser) {
                let Tournament { code, status, created_at, .. } = tournament;
                let (created_at, players) =
                    (created_at.rfc3339_millis(), tournament.listed_players().count());
                summaries.push(TournamentSummary {
                    code,
                    status,
                    created_at,
                    players,
                    organiser,
                    title,
                    found,
                });
            }
        }
    }
    summaries.sort_by(|one, other| one.created_at.cmp(&other.created_at));
    Ok(summaries)
}

/// Renames the player whose name looks like `old`, in the standings and in their rooms and games.
pub async fn rename_player(store: &Store, code: Code, old: &Name, new: &Name) -> Result<(), Error<Refusal>> {
    let old = Likeness::of(old);
    command(store, code, |tournament| {
        let (_, player) = tournament
            .listed_players()
            .find(|(_, player)| player.likeness.resembles(&old))
            .ok_or(Refusal::PlayerNotFound)?;
        Ok(Some(Command::Rename { player: player.id.clone(), name: new.as_str().to_owned() }))
    })
    .await
}

/// Renames the account wherever it plays under a name of its own. Gives the tournaments that have the name already.
pub async fn rename_account(store: &Store, id: &AccountId, name: &Name) -> StoreResult<Vec<Code>> {
    command_all_of(store, id, |tournament| {
        let number =
            tournament.seat_of(&Identity::of_account(id)).filter(|_| !tournament.generates_names())?;
        Some(Command::Rename {
            player: tournament.players[number].id.clone(),
            name: name.as_str().to_owned(),
        })
    })
    .await
}

/// Ends the account's tournaments that nobody else could start. One in play needs no organiser.
pub async fn end_unstarted(store: &Store, id: &AccountId) -> StoreResult<()> {
    let end = |tournament: &Tournament| {
        (tournament.organiser == *id && tournament.status == Status::Waiting).then_some(Command::End)
    };
    command_all_of(store, id, end).await.map(drop)
}

/// Gives the tournaments that refused.
async fn command_all_of(
    store: &Store,
    id: &AccountId,
    choose: impl Fn(&Tournament) -> Option<Command>,
) -> StoreResult<Vec<Code>> {
    let mut refused = Vec::new();
    for code in store.tournaments_of(Some(id.as_str()), None).await? {
        match command(store, code, |tournament| Ok(choose(tournament))).await {
            Ok(()) | Err(Error::NotFound | Error::Store(StoreError::Corrupt(_))) => {}
            Err(Error::Refused(_)) => refused.push(code),
            Err(Error::Store(error)) => return Err(error),
        }
    }
    Ok(refused)
}

/// Carries out a command as the organiser. Nobody counts as present, so it pairs nobody.
async fn command(
    store: &Store,
    code: Code,
    choose: impl Fn(&Tournament) -> Result<Option<Command>, Refusal>,
) -> Result<(), Error<Refusal>> {
    for _ in 0..ATTEMPTS {
        let tournament =
            Tournament::restore(&store.list_tournaments(&[code]).await?.pop().ok_or(Error::NotFound)?)?;
        let Some(command) = choose(&tournament).map_err(Error::Refused)? else { return Ok(()) };
        let event =
            Event::Action(Identity::of_account(&tournament.organiser).into(), Action::Command(command));
        let next = tournament.step(&event, &Attendance::default(), Clock::default().now(), Code::generate);
        let Some(next) = next.map_err(Error::Refused)? else { return Ok(()) };
        if save(store, &tournament, &next, Audience::Everyone).await? == Saved::Committed {
            return Ok(());
        }
        tokio::time::sleep(RETRY_INTERVAL).await;
    }
    Err(StoreError::Locked.into())
}

/// Deletes the tournaments that a deleted account runs, and removes it from those that it plays in.
/// One that changes meanwhile is left for another call.
pub async fn forget_account(store: &Store, id: &AccountId, now: Timestamp) -> StoreResult<()> {
    store.delete_tournaments_of(id).await?;
    for code in store.tournaments_of(Some(id.as_str()), None).await? {
        let Some(found) = store.list_tournaments(&[code]).await?.pop() else { continue };
        let Ok(tournament) = Tournament::restore(&found) else {
            // Nobody can open it, and there is no other way to get the name out of it.
            tracing::warn!("deleting an unreadable tournament that a deleted account played in");
            store.delete_tournament(code).await?;
            continue;
        };
        let mut next = tournament.clone();
        if let Some(number) = tournament.seat_of(&Identity::of_account(id)) {
            next.remove(number);
            next.player_mut(number).identity = Identity::default();
        }
        if let Some(next) = tournament.followed_by(next, now) {
            save(store, &tournament, &next, Audience::Everyone).await?;
        }
    }
    store.purge_tournaments().await
}
