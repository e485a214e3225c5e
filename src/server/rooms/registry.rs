//! The rooms that this server has in memory, and the way to the rest.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use futures_util::stream::{self, Stream, StreamExt};
use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_util::task::TaskTracker;

use super::handle::{Message, Reading};
use super::presence::SharedPresence;
use super::seats::Seating;
use super::state::Room;
use super::{Identity, RoomError, RoomHandle, RoomView, Seat, SeatedRoom, Starter, task};
use crate::Size;
use crate::server::clock::{Clock, DAY};
use crate::server::input::{Code, Name};
use crate::server::metrics::{Counted, Metrics};
use crate::server::store::{
    AccountId, Created, KEYS_PER_READ, Loader, Presence, RoomLife, RoomWithPresence, Store, StoreError,
    StoreResult, Writer,
};

const ROOMS_AN_ACCOUNT: i64 = 50;
const ROOM_LIFE: RoomLife = RoomLife { open: DAY.saturating_mul(7), closed: DAY.saturating_mul(30) };

type Live = HashMap<Code, mpsc::WeakUnboundedSender<Box<Message>>>;

#[derive(Debug, thiserror::Error)]
pub enum CreateError {
    #[error("You have {ROOMS_AN_ACCOUNT} open rooms. Close one first.")]
    TooManyRooms,
    #[error("the account has been deleted")]
    NoSuchAccount,
    #[error(transparent)]
    Store(#[from] StoreError),
}

pub struct Rooms {
    pub(super) store: Store,
    pub(super) writer: Writer,
    pub(super) clock: Clock,
    pub(super) metrics: Arc<Metrics>,
    pub(super) presence: SharedPresence,
    tasks: TaskTracker,
    loader: Loader<Code, Result<Reading, RoomError>>,
    quota: Option<i64>,
    live: Mutex<Live>,
}

impl Rooms {
    /// `tasks` tracks the rooms' tasks, so that a stop can wait for their saves.
    pub fn new(
        store: Store,
        writer: Writer,
        clock: Clock,
        metrics: Arc<Metrics>,
        tasks: TaskTracker,
        has_quota: bool,
    ) -> Arc<Self> {
        Arc::new(Self {
            loader: loader(&store),
            presence: SharedPresence::new(store.is_shared()),
            quota: has_quota.then_some(ROOMS_AN_ACCOUNT),
            live: Mutex::default(),
            store,
            writer,
            clock,
            metrics,
            tasks,
        })
    }

    pub async fn create(
        &self,
        host: &AccountId,
        size: Size,
        starter: Starter,
    ) -> Result<SeatedRoom, CreateError> {
        let now = self.clock.now();
        let make = |name: &Name| {
            let room =
                Room::new(Code::generate(), size, Seating::new(starter, host.clone(), name.clone()), now);
            (room.to_row(), room.seating.to_row())
        };
        match self.store.create_room(host, self.quota, ROOM_LIFE, make).await? {
            Created::Room(stored) => Ok(SeatedRoom {
                you: Seat::Host,
                room: RoomView::new(&Room::restore(&stored)?, Presence::default()),
            }),
            Created::OverQuota => Err(CreateError::TooManyRooms),
            Created::NoSuchHost => Err(CreateError::NoSuchAccount),
        }
    }

    /// The room's task, started if need be. Whether the room exists shows in the first answer.
    pub fn open(self: &Arc<Self>, code: Code) -> RoomHandle {
        let mut live = self.live();
        if let Some(handle) = running(&live, code) {
            return handle;
        }
        let (sender, inbox) = mpsc::unbounded_channel();
        live.insert(code, sender.downgrade());
        drop(live);

        let registration =
            Registration { rooms: self.clone(), code, _counted: Counted::new(&self.metrics.rooms) };
        self.tasks.spawn(async move {
            task::run(registration.rooms.clone(), code, inbox).await;
            drop(registration);
        });
        RoomHandle(sender)
    }

    /// The open rooms in which `visitor` holds a seat, last changed first.
    pub async fn seated(&self, visitor: &Identity) -> StoreResult<Vec<SeatedRoom>> {
        let codes = self.store.open_rooms_of(visitor.account.as_ref(), visitor.cookie.as_ref()).await?;
        let mut views = Vec::new();
        for codes in codes.chunks(KEYS_PER_READ) {
            views.extend(self.views(codes, visitor).await?);
        }
        Ok(views)
    }

    /// Every room that holds the account, closed ones too, a page at a time.
    pub async fn holding(
        self: &Arc<Self>,
        account: &AccountId,
    ) -> StoreResult<impl Stream<Item = StoreResult<Vec<SeatedRoom>>> + use<>> {
        let codes = self.store.all_rooms_of(account).await?;
        let (rooms, visitor) = (self.clone(), Identity { account: Some(account.clone()), cookie: None });
        Ok(stream::iter(codes).chunks(KEYS_PER_READ).then(move |codes| {
            let (rooms, visitor) = (rooms.clone(), visitor.clone());
            async move { rooms.views(&codes, &visitor).await }
        }))
    }

    /// Closes the rooms that have been left alone, and deletes those long closed.
    pub async fn expire(&self) -> StoreResult<u64> {
        self.store.expire_rooms(ROOM_LIFE, self.clock.now()).await
    }

    /// Leaves out a room that cannot be read, so that it holds up no other.
    async fn views(&self, codes: &[Code], visitor: &Identity) -> StoreResult<Vec<SeatedRoom>> {
        let rows = self.store.list_rooms(codes).await?;
        let mut rooms: Vec<_> =
            rows.iter().filter_map(|row| Some((restore(row).ok()?, row.elsewhere))).collect();
        rooms.sort_by_key(|(room, _)| (Reverse(room.changed_at), room.code));
        let views = rooms.iter().map(|(room, elsewhere)| SeatedRoom {
            you: room.seating.seat_of(visitor),
            room: RoomView::new(room, self.presence.get(room.code) + *elsewhere),
        });
        Ok(views.collect())
    }

    /// Reads the room, together with any others that are wanted just now.
    pub(super) async fn read_one(&self, code: Code) -> Result<Reading, RoomError> {
        let found = self.loader.load(code).await.map_err(|_| RoomError::Unavailable)?;
        found.unwrap_or(Err(RoomError::NotFound))
    }

    pub(super) fn running(&self, code: Code) -> Option<RoomHandle> {
        running(&self.live(), code)
    }

    pub(super) fn live(&self) -> MutexGuard<'_, Live> {
        self.live.lock().expect("never poisoned")
    }
}

fn loader(store: &Store) -> Loader<Code, Result<Reading, RoomError>> {
    let store = store.clone();
    Loader::start(move |codes| {
        let store = store.clone();
        async move {
            let readings = read(&store, &codes).await;
            readings.inspect_err(|error| tracing::warn!(rooms = codes.len(), "cannot read: {error}"))
        }
    })
}

/// Those of `codes` that exist.
pub(super) async fn read(
    store: &Store,
    codes: &[Code],
) -> StoreResult<HashMap<Code, Result<Reading, RoomError>>> {
    let read_at = Instant::now();
    let rows = store.load_rooms(codes).await?;
    let reading = |row| restore(row).map(|room| Reading { room, elsewhere: row.elsewhere, read_at });
    Ok(rows.iter().map(|row| (row.room.code, reading(row))).collect())
}

fn restore(row: &RoomWithPresence) -> Result<Room, RoomError> {
    row.room.stored().and_then(Room::restore).map_err(|error| {
        // Nobody can enter this room, so its code is no longer a secret.
        tracing::error!(room = %row.room.code, "{error}");
        RoomError::Unreadable
    })
}

fn running(live: &Live, code: Code) -> Option<RoomHandle> {
    live.get(&code)?.upgrade().filter(|sender| !sender.is_closed()).map(RoomHandle)
}

/// Takes a room out of the registry when its task ends, by a panic or otherwise.
struct Registration {
    rooms: Arc<Rooms>,
    code: Code,
    _counted: Counted,
}

impl Drop for Registration {
    fn drop(&mut self) {
        let mut live = self.rooms.live();
        // A successor may have started already.
        if running(&live, self.code).is_none() {
            live.remove(&self.code);
        }
    }
}
