//! The rooms that this server has in memory, and the way to the rest.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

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
use crate::server::store::{AccountId, Created, Presence, Store, StoreError, StoreResult, Writer};

const ROOMS_AN_ACCOUNT: i64 = 50;
const CLOSE_AFTER: Duration = DAY.saturating_mul(7);
const DELETE_AFTER: Duration = DAY.saturating_mul(30);
pub(super) const ROOMS_A_READ: usize = 512;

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
    quota: i64,
    live: Mutex<Live>,
}

impl Rooms {
    /// `tasks` tracks the rooms' tasks, so that a stop can wait for their saves.
    pub fn new(
        store: Store,
        clock: Clock,
        metrics: Arc<Metrics>,
        tasks: TaskTracker,
        has_quota: bool,
    ) -> Arc<Self> {
        Arc::new(Self {
            writer: Writer::start(&store, metrics.clone()),
            presence: SharedPresence::new(store.is_shared()),
            quota: if has_quota { ROOMS_AN_ACCOUNT } else { i64::MAX },
            live: Mutex::default(),
            store,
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
        match self.store.create_room(host, self.quota, make).await? {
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
        self.views(&codes, visitor).await
    }

    /// Every room that holds the account, closed ones too.
    pub async fn holding(&self, account: &AccountId) -> StoreResult<Vec<SeatedRoom>> {
        let visitor = Identity { account: Some(account.clone()), cookie: None };
        self.views(&self.store.all_rooms_of(account).await?, &visitor).await
    }

    /// Closes the rooms that have been left alone, and deletes those long closed.
    pub async fn expire(&self) -> StoreResult<()> {
        let now = self.clock.now();
        self.store.expire_rooms(now - CLOSE_AFTER, now - DELETE_AFTER, now).await
    }

    async fn views(&self, codes: &[Code], visitor: &Identity) -> StoreResult<Vec<SeatedRoom>> {
        let mut views = Vec::new();
        for codes in codes.chunks(ROOMS_A_READ) {
            let mut readings = self.read(codes).await?;
            readings.sort_by_key(|reading| std::cmp::Reverse(reading.room.changed_at));
            views.extend(readings.iter().map(|Reading { room, elsewhere, .. }| SeatedRoom {
                you: room.seating.seat_of(visitor),
                room: RoomView::new(room, self.presence.get(room.code) + *elsewhere),
            }));
        }
        Ok(views)
    }

    /// Leaves out a room that cannot be read, so that it holds up no other.
    pub(super) async fn read(&self, codes: &[Code]) -> StoreResult<Vec<Reading>> {
        let read_at = Instant::now();
        let rows = self.store.load_rooms(codes).await?;
        let readings = rows.iter().filter_map(|loaded| {
            let room = Room::restore(&loaded.room).inspect_err(|error| tracing::error!("{error}")).ok()?;
            Some(Reading { room, elsewhere: loaded.elsewhere, read_at })
        });
        Ok(readings.collect())
    }

    pub(super) async fn read_one(&self, code: Code) -> Result<Reading, RoomError> {
        let mut readings = self.read(&[code]).await.map_err(|error| {
            tracing::warn!("cannot read a room: {error}");
            RoomError::Unavailable
        })?;
        readings.pop().ok_or(RoomError::NotFound)
    }

    pub(super) fn running(&self, code: Code) -> Option<RoomHandle> {
        running(&self.live(), code)
    }

    pub(super) fn live(&self) -> MutexGuard<'_, Live> {
        self.live.lock().expect("never poisoned")
    }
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
