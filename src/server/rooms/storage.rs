//! What makes a room [`live`](crate::server::live): its rules and its rows, as a task takes them.

use std::sync::Arc;

use prometheus_client::metrics::counter::Counter;
use tokio::time::Instant;

use super::offer_service::release_partner;
use super::presence::Presence;
use super::view::RoomView;
use super::{Action, Refusal, Room, RoomMessage};
use crate::Mark;
use crate::server::clock::{Time, Timestamp};
use crate::server::domain::Identity;
use crate::server::input::Code;
use crate::server::live::{Arrival, Editable, Event, Found, Health, Loaded, StateMachine, Storage};
use crate::server::readiness::Readiness;
use crate::server::store::{RoomSet, Saved, Store, StoreResult, Transaction, Writer};
use crate::server::token::new_id;

const MAX_SPECTATORS: i64 = 500;

impl StateMachine for Room {
    type Action = Action;
    type Refusal = Refusal;
    /// `None` for a spectator.
    type Seat = Option<Mark>;
    type Presence = Presence;
    /// The `state` message.
    type View = String;

    /// Each move is judged by when it arrived, so requests keep their order.
    const BATCH: usize = 1;

    fn version(&self) -> i64 {
        self.version
    }

    fn deadline(&self, _: &Presence, time: Time) -> Option<Timestamp> {
        self.next_deadline(time)
    }

    fn awaits(&self, visitor: &Identity) -> Option<Timestamp> {
        self.overdue_from().filter(|_| self.mark_of(visitor).is_some())
    }

    fn runs_unattended(&self) -> bool {
        self.deadline.is_some()
    }

    fn apply(&self, event: &Event<Action>, time: Time) -> Result<Option<Self>, Refusal> {
        self.step(event, time, new_id)
    }

    fn admit(&self, visitor: &Identity, _: Arrival, presence: &Presence) -> Result<Option<Mark>, Refusal> {
        match self.mark_of(visitor) {
            None if presence.spectators >= MAX_SPECTATORS => Err(Refusal::TooManySpectators),
            seat => Ok(seat),
        }
    }

    fn count_connections(presence: &mut Presence, seat: Option<Mark>, change: i64) {
        match seat {
            Some(mark) => presence.players[mark] += change,
            None => presence.spectators += change,
        }
    }

    fn view(&self, presence: &Presence) -> String {
        RoomMessage::State { room: RoomView::new(self, *presence) }.to_json()
    }
}

pub struct RoomStorage {
    pub store: Store,
    pub writer: Writer,
    pub health: Arc<Health>,
    pub readiness: Readiness,
    pub moves: Counter,
    pub games: Counter,
}

impl Storage<Room> for RoomStorage {
    async fn read(&self, codes: &[Code]) -> StoreResult<Found<Room>> {
        let read_at = Instant::now();
        let rows = self.store.load_rooms(codes).await?;
        let loaded = rows.iter().map(|row| {
            let room = Room::restore(&row.room);
            (row.room.code, room.map(|state| Loaded { state, elsewhere: row.elsewhere.into(), read_at }))
        });
        Ok(loaded.collect())
    }

    async fn save(&self, previous: &Room, next: &Room) -> StoreResult<Saved> {
        let save = next.save_after(previous);
        let ends_a_game = save.game.is_some();
        let saved = self.health.watch_commit(self.writer.save(save)).await?;
        if saved == Saved::Committed && ends_a_game {
            self.games.inc();
        }
        if saved == Saved::Committed && next.game.moves().len() > previous.game.moves().len() {
            self.moves.inc();
        }
        if saved == Saved::Committed && previous.partner().is_some() && next.partner().is_none() {
            Box::pin(release_partner(&self.store, previous, next.changed_at)).await;
        }
        Ok(saved)
    }

    async fn unattended(&self, changed_by: Timestamp) -> StoreResult<Vec<Code>> {
        self.store.rooms_with_clock_running(changed_by).await
    }

    async fn check(&self) -> StoreResult<()> {
        self.readiness.check().await
    }
}

impl Editable<RoomSet<'_>> for Room {
    async fn lock(
        tx: &mut Transaction<'_>,
        rooms: RoomSet<'_>,
    ) -> StoreResult<Vec<(Code, StoreResult<Self>)>> {
        Ok(tx.lock_rooms(rooms).await?.iter().map(|found| (found.code, Self::restore(found))).collect())
    }

    /// A change that leaves the status alone, such as a new name, is no sign of life, and does not put off the expiry.
    fn next_version(&self, edited: Self, now: Timestamp) -> Option<Self> {
        let changed_at = if edited.status() == self.status() { edited.changed_at } else { now };
        self.followed_by(edited, changed_at)
    }

    async fn save(tx: &mut Transaction<'_>, changes: &[(Self, Self)]) -> StoreResult<()> {
        let saves: Vec<_> = changes.iter().map(|(previous, next)| next.save_after(previous)).collect();
        tx.save_rooms(&saves).await
    }
}
