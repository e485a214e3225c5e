//! What the operator, or a change to an account, does to tournaments from outside their tasks.

use serde::Serialize;

use super::state::Status;
use super::{Refusal, Tournament};
use crate::server::clock::{Clock, Time, Timestamp};
use crate::server::domain::{AccountId, Identity};
use crate::server::input::{Code, Likeness, Name, Search};
use crate::server::live::{Error, edit};
use crate::server::store::{Store, StoreError, StoreResult};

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
            let title = &tournament.settings.title;
            if !found.is_empty() || search.matches(title.as_str()) || search.matches(&stored.organiser_name) {
                summaries.push(TournamentSummary {
                    code: tournament.code,
                    status: tournament.status,
                    created_at: tournament.created_at.rfc3339_millis(),
                    players: tournament.listed_players().count(),
                    organiser: stored.organiser_name,
                    title: title.clone(),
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
    change(store, code, &Clock::default(), |tournament, _| {
        let found =
            tournament.listed_players().find(|(_, player)| Likeness::of(&player.name).resembles(&old));
        let (number, _) = found.ok_or(Refusal::PlayerNotFound)?;
        tournament.set_name(number, new.clone())
    })
    .await
}

/// Renames the account wherever it plays under a name of its own. Gives the tournaments that have the name already.
pub async fn rename_account(
    store: &Store,
    id: &AccountId,
    name: &Name,
    clock: &Clock,
) -> StoreResult<Vec<Code>> {
    change_all_of(store, id, clock, |tournament, _| {
        let seat = tournament.seat_of(&Identity::of_account(id)).filter(|_| !tournament.generates_names());
        seat.map_or(Ok(()), |number| tournament.set_name(number, name.clone()))
    })
    .await
}

/// Gives the place that the visitor's guest cookie holds to their account.
pub async fn adopt(store: &Store, code: Code, visitor: &Identity, clock: &Clock) -> StoreResult<()> {
    let adopt = |tournament: &mut Tournament, _| {
        tournament.adopt(visitor);
        Ok(())
    };
    match change(store, code, clock, adopt).await {
        Ok(()) | Err(Error::NotFound | Error::Refused(_) | Error::Store(StoreError::Corrupt(_))) => Ok(()),
        Err(Error::Store(error)) => Err(error),
    }
}

/// Ends the account's tournaments that nobody else could start. One in play needs no organiser.
pub async fn end_unstarted(store: &Store, id: &AccountId, clock: &Clock) -> StoreResult<()> {
    let end = |tournament: &mut Tournament, now| {
        if tournament.organiser.as_ref() == Some(id) && tournament.status == Status::Waiting {
            tournament.end(now);
        }
        Ok(())
    };
    change_all_of(store, id, clock, end).await.map(drop)
}

/// Takes a deleted account out of every tournament. Those that it ran stay for their players until they expire.
pub async fn forget_account(store: &Store, id: &AccountId, clock: &Clock) -> StoreResult<()> {
    for code in store.tournaments_naming(id).await? {
        let forget = |tournament: &mut Tournament, now| {
            tournament.forget_account(id, now);
            Ok(())
        };
        match change(store, code, clock, forget).await {
            Err(Error::Store(StoreError::Corrupt(_))) => store.erase_from_tournament(id, code).await?,
            // It is left for another call.
            Err(Error::Store(error)) if error.is_lock_timeout() => {}
            Err(Error::Store(error)) => return Err(error),
            Ok(()) | Err(Error::NotFound | Error::Refused(_)) => {}
        }
    }
    // One that has been deleted names the account until it has been cleared away.
    store.purge_tournaments().await
}

/// Gives the tournaments that refused.
async fn change_all_of(
    store: &Store,
    id: &AccountId,
    clock: &Clock,
    apply: impl Fn(&mut Tournament, Timestamp) -> Result<(), Refusal>,
) -> StoreResult<Vec<Code>> {
    let mut refused = Vec::new();
    for code in store.tournaments_of(Some(id.as_str()), None).await? {
        match change(store, code, clock, &apply).await {
            Ok(()) | Err(Error::NotFound | Error::Store(StoreError::Corrupt(_))) => {}
            Err(Error::Refused(_)) => refused.push(code),
            Err(Error::Store(error)) => return Err(error),
        }
    }
    Ok(refused)
}

/// It pairs nobody, which is left to the tournament's task.
async fn change(
    store: &Store,
    code: Code,
    clock: &Clock,
    apply: impl Fn(&mut Tournament, Timestamp) -> Result<(), Refusal>,
) -> Result<(), Error<Refusal>> {
    let mut tx = store.transaction().await?;
    let now = clock.now();
    let apply = |found: &mut [Tournament]| {
        let tournament = found.first_mut().ok_or(Error::NotFound)?;
        *tournament = tournament.as_of(Time::at(now));
        apply(tournament, now).map_err(Error::Refused)
    };
    edit(&mut tx, code, now, apply).await?.undamaged()??;
    Ok(tx.commit().await?)
}
