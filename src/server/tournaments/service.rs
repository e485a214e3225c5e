//! Making tournaments, finding them, and deleting them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use futures_util::stream::{self, Stream, StreamExt};
use serde::Serialize;
use utoipa::ToSchema;

use super::attendance::Attendance;
use super::moderation::TOURNAMENTS_PER_READ;
use super::series::Series;
use super::standings::Standings;
use super::state::Status;
use super::storage::TournamentStorage;
use super::{Rows, Settings, Tournament, YourTournament};
use crate::server::clock::Clock;
use crate::server::domain::{AccountId, Identity};
use crate::server::input::Code;
use crate::server::live::{Error, Registry, Runtime, SharedPresence};
use crate::server::metrics::Metrics;
use crate::server::rooms::Rooms;
use crate::server::store::{PresenceRow, Store, StoreError, StoreResult};
use crate::server::token::{Hash, new_id};

const MAX_UNFINISHED: i64 = 10;
const MAX_IN_SERIES: usize = 60;
const MAX_LISTED: usize = 50;

#[derive(Debug, thiserror::Error)]
pub enum CreateError {
    #[error("You have {MAX_UNFINISHED} unfinished tournaments. End or delete one first.")]
    TooManyTournaments,
    #[error("Only a tournament that has finished can be followed.")]
    NotFinished,
    #[error("This series has {MAX_IN_SERIES} tournaments. Delete one, or start a new series.")]
    SeriesFull,
    #[error("the account has been deleted")]
    NoSuchAccount,
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub enum Created {
    New(Box<YourTournament>),
    /// The tournament that was to be followed has this one after it already.
    Already(Code),
}

/// What a code leads to.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum CodeKind {
    Room,
    Tournament,
}

#[derive(Clone)]
pub struct Tournaments {
    pub registry: Arc<Registry<Tournament, TournamentStorage>>,
    pub(super) rooms: Rooms,
    pub(super) store: Store,
    pub(super) clock: Clock,
    presence: Arc<SharedPresence>,
    has_quota: bool,
}

impl Tournaments {
    pub fn new(store: &Store, rooms: Rooms, runtime: &Runtime, metrics: &Metrics, has_quota: bool) -> Self {
        let presence = runtime.presence.clone();
        let storage = TournamentStorage::new(store.clone());
        let registry = Registry::new(storage, runtime, metrics.tournaments.clone());
        Self { registry, rooms, store: store.clone(), clock: runtime.clock.clone(), presence, has_quota }
    }

    /// `follows` must be the organiser's own.
    pub async fn create(
        &self,
        organiser: &AccountId,
        settings: Settings,
        follows: Option<&Tournament>,
    ) -> Result<Created, CreateError> {
        // With the account locked, two requests cannot both follow one tournament.
        let (mut tx, name) = self.store.lock_account(organiser).await?.ok_or(CreateError::NoSuchAccount)?;
        let mut series = Series { id: new_id(), number: 1 };
        if let Some(earlier) = follows {
            let members = tx.series_members(&earlier.series.id).await?;
            if let Some(next) = members.iter().find(|member| member.series_number > earlier.series.number) {
                return Ok(Created::Already(next.code));
            }
            if earlier.status != Status::Finished {
                return Err(CreateError::NotFinished);
            }
            if members.len() >= MAX_IN_SERIES {
                return Err(CreateError::SeriesFull);
            }
            members.iter().for_each(|member| tx.announce_tournament(member.code));
            series = Series { id: earlier.series.id.clone(), number: earlier.series.number + 1 };
        }
        if self.has_quota && tx.count_unfinished_tournaments(organiser).await? >= MAX_UNFINISHED {
            return Err(CreateError::TooManyTournaments);
        }
        let new = Tournament::new(Code::generate(), (organiser.clone(), &name), settings, self.clock.now());
        let mut tournament = Tournament { series, ..new };
        while !tx.insert_tournament(&tournament.row()).await? {
            tournament.code = Code::generate();
        }
        tx.commit().await?;
        let standings = Standings::new(&tournament, &Attendance::default());
        let view = YourTournament::new(&tournament, &standings, &Identity::of_account(organiser), Rows::All);
        Ok(Created::New(Box::new(view)))
    }

    /// Nobody can reach it once this has begun. If it is cut short, [`Store::purge_tournaments`] does the rest.
    pub async fn delete(&self, code: Code) -> StoreResult<()> {
        self.store.delete_tournament(code).await?;
        self.purge().await;
        Ok(())
    }

    pub(super) async fn purge(&self) {
        if let Err(error) = self.store.purge_tournaments().await {
            tracing::warn!("cannot finish deleting a tournament yet: {error}");
        }
    }

    /// It asks the tasks, whose reads are batched, so that a flood of guesses takes one connection.
    pub async fn kind_of(&self, code: Code) -> StoreResult<Option<CodeKind>> {
        let nobody = Arc::default();
        let tournament = self.registry.handle(code);
        let room = self.rooms.registry.handle(code);
        let (tournament, room) = tokio::join!(tournament.get(&nobody), room.get(&nobody));
        if exists(tournament)? {
            return Ok(Some(CodeKind::Tournament));
        }
        Ok(exists(room)?.then_some(CodeKind::Room))
    }

    /// Whether the code is a tournament's, and its organiser or one of its players is connected from `address`.
    pub async fn is_attended_from(&self, code: Code, address: IpAddr) -> bool {
        let found = self.registry.handle(code).cached(&Arc::default()).await;
        found.is_ok_and(|snapshot| snapshot.presence.has_address(address))
    }

    /// The latest that the visitor runs or plays in, the unfinished first.
    pub async fn latest_of(&self, visitor: &Identity) -> StoreResult<Vec<YourTournament>> {
        let account = visitor.account.as_ref().map(AccountId::as_str);
        let codes = self.store.tournaments_of(account, visitor.cookie.as_ref().map(Hash::as_str)).await?;
        let Some(latest) = codes.chunks(MAX_LISTED).next() else { return Ok(Vec::new()) };
        self.views(latest, visitor, Rows::Leaders).await
    }

    /// Every one that the account runs or plays in, a page at a time.
    pub async fn all_of(
        &self,
        account: &AccountId,
    ) -> StoreResult<impl Stream<Item = StoreResult<Vec<YourTournament>>> + use<>> {
        let codes = self.store.tournaments_of(Some(account.as_str()), None).await?;
        let pages = stream::iter(codes).chunks(TOURNAMENTS_PER_READ);
        let readers = stream::repeat((self.clone(), Identity::of_account(account)));
        Ok(pages
            .zip(readers)
            .then(async |(codes, (reader, visitor))| reader.views(&codes, &visitor, Rows::All).await))
    }

    /// In the order of `codes`. It leaves out one that cannot be read, so that it hides no other.
    pub(super) async fn views(
        &self,
        codes: &[Code],
        visitor: &Identity,
        rows: Rows,
    ) -> StoreResult<Vec<YourTournament>> {
        let mut views = HashMap::new();
        for found in self.store.list_tournaments(codes).await? {
            let Ok(tournament) = Tournament::restore(&found).inspect_err(|error| tracing::error!("{error}"))
            else {
                continue;
            };
            let mut attendance = Attendance::from(&found.elsewhere);
            if let Some(PresenceRow::Tournament(here)) = self.presence.get(found.code) {
                attendance = attendance + Attendance::from(&here);
            }
            let standings = Standings::new(&tournament, &attendance);
            views.insert(found.code, YourTournament::new(&tournament, &standings, visitor, rows));
        }
        Ok(codes.iter().filter_map(|code| views.remove(code)).collect())
    }
}

/// One that is damaged exists too.
fn exists<T, R>(found: Result<T, Error<R>>) -> StoreResult<bool> {
    match found {
        Err(Error::NotFound) => Ok(false),
        Ok(_) | Err(Error::Refused(_) | Error::Store(StoreError::Corrupt(_))) => Ok(true),
        Err(Error::Store(error)) => Err(error),
    }
}
