//! Making rooms, and finding them.

use std::cmp::Reverse;
use std::sync::Arc;

use futures_util::stream::{self, Stream, StreamExt};

use super::by_mark::ByMark;
use super::expiry::OPEN_LIFETIME;
use super::offer_service::release_partner;
use super::presence::Presence;
use super::seats::{Player, Seating};
use super::storage::RoomStorage;
use super::{Allowance, Refusal, Room, SeatedRoom, Starter};
use crate::Size;
use crate::server::clock::Clock;
use crate::server::domain::{AccountId, Identity};
use crate::server::input::Code;
use crate::server::live::{Registry, Runtime, SharedPresence, edit};
use crate::server::metrics::Metrics;
use crate::server::readiness::Readiness;
use crate::server::store::{KEYS_PER_READ, PresenceRow, RoomSet, Store, StoreError, StoreResult, Writer};
use crate::server::token::Hash;

const MAX_OPEN_ROOMS: i64 = 50;
/// An owner's older closed rooms go early, which bounds the work of deleting or exporting an account.
const MAX_CLOSED_ROOMS: i64 = 500;

#[derive(Debug, thiserror::Error)]
pub enum CreateError {
    #[error("You have {MAX_OPEN_ROOMS} open rooms. Close one first.")]
    TooManyRooms,
    #[error("the account has been deleted")]
    NoSuchAccount,
    #[error("the room to follow is not open")]
    NothingToFollow,
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Store(#[from] StoreError),
}

#[derive(Clone, Copy)]
pub struct NewRoom {
    pub size: Size,
    pub starter: Starter,
    pub allowance: Option<Allowance>,
    /// A finished room of the owner's, whose O is offered this one.
    pub follows: Option<Code>,
}

#[derive(Clone)]
pub struct Rooms {
    pub registry: Arc<Registry<Room, RoomStorage>>,
    presence: Arc<SharedPresence>,
    pub(super) store: Store,
    pub(super) clock: Clock,
    has_quota: bool,
}

impl Rooms {
    pub fn new(
        store: &Store,
        writer: Writer,
        readiness: Readiness,
        runtime: &Runtime,
        metrics: &Metrics,
        has_quota: bool,
    ) -> Self {
        let presence = runtime.presence.clone();
        let storage = RoomStorage {
            store: store.clone(),
            writer,
            health: runtime.health.clone(),
            readiness,
            moves: metrics.moves.clone(),
            games: metrics.games.clone(),
        };
        let registry = Registry::new(storage, runtime, metrics.rooms.clone());
        Self { registry, presence, store: store.clone(), clock: runtime.clock.clone(), has_quota }
    }

    /// Opens a room that the account owns, and in which it plays X.
    pub async fn create(&self, owner: &AccountId, new: NewRoom) -> Result<SeatedRoom, CreateError> {
        loop {
            if let Some(room) = self.try_create(owner, new).await? {
                return Ok(SeatedRoom::new(&room, Presence::default(), &Identity::of_account(owner)));
            }
        }
    }

    /// `None` if the code that it drew is taken.
    async fn try_create(&self, owner: &AccountId, new: NewRoom) -> Result<Option<Room>, CreateError> {
        let (mut tx, name) = self.store.lock_account(owner).await?.ok_or(CreateError::NoSuchAccount)?;
        if self.has_quota {
            if tx.count_open_rooms(owner).await? >= MAX_OPEN_ROOMS {
                return Err(CreateError::TooManyRooms);
            }
            tx.trim_closed_rooms(owner, MAX_CLOSED_ROOMS).await?;
        }
        let identity = Identity::of_account(owner);
        let players = ByMark { x: Some(Player::new(identity.clone(), name)), o: None };
        let seating = Seating::new(Some(owner.clone()), new.starter, new.allowance, players);
        let now = self.clock.now();
        let mut room = Room::new(Code::generate(), new.size, seating, now);
        let mut followed = None;
        if let Some(code) = new.follows {
            let offer = |rooms: &mut [Room]| -> Result<Room, CreateError> {
                let old = rooms.first_mut().ok_or(CreateError::NothingToFollow)?;
                let before = old.clone();
                old.offer(&mut room, &identity)?;
                Ok(before)
            };
            followed = Some(edit(&mut tx, RoomSet::Open(&[code]), now, offer).await?.undamaged()??);
        }
        if !tx.insert_rooms(&[(room.room_row(), room.seats_row())], OPEN_LIFETIME).await? {
            return Ok(None);
        }
        tx.commit().await?;
        if let Some(followed) = &followed {
            // This offer has taken the place of any earlier one.
            release_partner(&self.store, followed, now).await;
        }
        Ok(Some(room))
    }

    /// After a seat link has been used, gives the visitor the seat's earlier games.
    pub async fn hand_over_games(&self, room: &Room, visitor: &Identity) -> StoreResult<()> {
        match room.seating.earlier_holder(visitor).zip(visitor.cookie.as_ref()) {
            Some((from, to)) if from != to => self.store.hand_over_games(room.code, from, to).await,
            _ => Ok(()),
        }
    }

    /// The open rooms in which `visitor` holds a seat, last changed first.
    pub async fn open_rooms_of(&self, visitor: &Identity) -> StoreResult<Vec<SeatedRoom>> {
        let account = visitor.account.as_ref().map(AccountId::as_str);
        let codes = self.store.open_rooms_of(account, visitor.cookie.as_ref().map(Hash::as_str)).await?;
        let mut views = Vec::new();
        for codes in codes.chunks(KEYS_PER_READ) {
            views.extend(self.views(codes, visitor).await?);
        }
        Ok(views)
    }

    /// Every room that holds the account, closed ones too, a page at a time.
    pub async fn all_rooms_of(
        &self,
        account: &AccountId,
    ) -> StoreResult<impl Stream<Item = StoreResult<Vec<SeatedRoom>>> + use<>> {
        let pages = stream::iter(self.store.all_rooms_of(account).await?).chunks(KEYS_PER_READ);
        let readers = stream::repeat((self.clone(), Identity::of_account(account)));
        Ok(pages.zip(readers).then(async |(codes, (rooms, visitor))| rooms.views(&codes, &visitor).await))
    }

    fn presence_here(&self, code: Code) -> Presence {
        if let Some(PresenceRow::Room(row)) = self.presence.get(code) {
            row.into()
        } else {
            Presence::default()
        }
    }

    /// Leaves out a room that cannot be read, so that it hides no other.
    async fn views(&self, codes: &[Code], visitor: &Identity) -> StoreResult<Vec<SeatedRoom>> {
        let mut rooms = Vec::new();
        for row in self.store.list_rooms(codes).await? {
            match Room::restore(&row.room) {
                Ok(room) => rooms.push((room, self.presence_here(row.room.code) + row.elsewhere.into())),
                Err(error) => tracing::error!("{error}"),
            }
        }
        rooms.sort_by_key(|(room, _)| (Reverse(room.changed_at), room.code));
        Ok(rooms.iter().map(|(room, presence)| SeatedRoom::new(room, *presence, visitor)).collect())
    }
}
