//! Making rooms, and finding them.

use std::cmp::Reverse;
use std::sync::Arc;

use futures_util::stream::{self, Stream, StreamExt};
use tokio_util::task::TaskTracker;

use super::by_mark::ByMark;
use super::expiry::ROOM_LIFETIME;
use super::presence::SharedPresence;
use super::seats::{Player, Seating};
use super::storage::RoomStorage;
use super::{Room, SeatedRoom, Starter};
use crate::Size;
use crate::server::clock::Clock;
use crate::server::identity::Identity;
use crate::server::input::Code;
use crate::server::live::Registry;
use crate::server::metrics::Metrics;
use crate::server::store::{AccountId, KEYS_PER_READ, Presence, Store, StoreError, StoreResult, Writer};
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
    #[error(transparent)]
    Store(#[from] StoreError),
}

type CreateResult = Result<SeatedRoom, CreateError>;

#[derive(Clone)]
pub struct Rooms {
    pub registry: Arc<Registry<Room, RoomStorage>>,
    pub presence: Arc<SharedPresence>,
    store: Store,
    clock: Clock,
    has_quota: bool,
}

impl Rooms {
    pub fn new(
        store: &Store,
        writer: Writer,
        clock: &Clock,
        metrics: &Metrics,
        tasks: &TaskTracker,
        has_quota: bool,
    ) -> Self {
        let presence = Arc::new(SharedPresence::new(store.clone(), clock.clone()));
        let moves = metrics.moves.clone();
        let storage = RoomStorage { store: store.clone(), writer, presence: presence.clone(), moves };
        let registry = Registry::new(storage, clock.clone(), tasks.clone(), metrics.rooms.clone());
        Self { registry, presence, store: store.clone(), clock: clock.clone(), has_quota }
    }

    /// Opens a room that the account owns, and in which it plays X.
    pub async fn create(&self, owner: &AccountId, size: Size, starter: Starter) -> CreateResult {
        let (mut tx, name) = self.store.lock_account(owner).await?.ok_or(CreateError::NoSuchAccount)?;
        if self.has_quota {
            if tx.count_open_rooms(owner).await? >= MAX_OPEN_ROOMS {
                return Err(CreateError::TooManyRooms);
            }
            tx.trim_closed_rooms(owner, MAX_CLOSED_ROOMS).await?;
        }
        let identity = Identity::of_account(owner);
        let players = ByMark { x: Some(Player::new(identity.clone(), name)), o: None };
        let seating = Seating::new(Some(owner.clone()), starter, players);
        let mut room = Room::new(Code::generate(), size, seating, self.clock.now());
        while !tx.insert(&room.room_row(), &room.seats_row(), ROOM_LIFETIME.open).await? {
            room.code = Code::generate();
        }
        tx.commit(&[]).await?;
        Ok(SeatedRoom::new(&room, Presence::default(), &identity))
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

    /// Leaves out a room that cannot be read, so that it hides no other.
    async fn views(&self, codes: &[Code], visitor: &Identity) -> StoreResult<Vec<SeatedRoom>> {
        let mut rooms = Vec::new();
        for row in self.store.list_rooms(codes).await? {
            match Room::restore(&row.room) {
                Ok(room) => rooms.push((room, self.presence.get(row.room.code) + row.elsewhere)),
                Err(error) => tracing::error!("{error}"),
            }
        }
        rooms.sort_by_key(|(room, _)| (Reverse(room.changed_at), room.code));
        Ok(rooms.iter().map(|(room, presence)| SeatedRoom::new(room, *presence, visitor)).collect())
    }
}
