//! What makes a tournament [`live`](crate::server::live): its rules and its rows, as a task takes them.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::time::Instant;

use super::attendance::{Attendance, Seat};
use super::standings::Standings;
use super::state::Status;
use super::{Action, Refusal, Tournament};
use crate::server::clock::{Time, Timestamp};
use crate::server::identity::Identity;
use crate::server::input::Code;
use crate::server::live::{Event, Found, Loaded, SharedPresence, StateMachine, Storage};
use crate::server::rooms::{ROOM_LIFETIME, reseat};
use crate::server::store::{Audience, Saved, Store, StoreResult};

/// Each is sent the whole standings.
const MAX_SPECTATORS: i64 = 50;

impl StateMachine for Tournament {
    type Action = Action;
    type Refusal = Refusal;
    type Seat = Seat;
    type Presence = Attendance;
    type View = Standings;

    fn version(&self) -> i64 {
        self.version
    }

    /// An outage does not put off the end, which the class has planned around.
    fn deadline(&self, attendance: &Attendance, time: Time) -> Option<Timestamp> {
        self.next_deadline(attendance, time)
    }

    fn runs_unattended(&self) -> bool {
        matches!(self.status, Status::Playing | Status::Finishing)
    }

    fn apply(
        &self,
        event: &Event<Action>,
        attendance: &Attendance,
        time: Time,
    ) -> Result<Option<Self>, Refusal> {
        self.step(event, attendance, time, Code::generate)
    }

    fn admit(&self, visitor: &Identity, attendance: &Attendance) -> Result<Seat, Refusal> {
        match self.seat_of(visitor) {
            None if attendance.spectators >= MAX_SPECTATORS && !self.is_organiser(visitor) => {
                Err(Refusal::TooManySpectators)
            }
            seat => Ok(seat),
        }
    }

    fn count_sockets(attendance: &mut Attendance, seat: Seat, change: i64) {
        attendance.count(seat, change);
    }

    fn view(&self, attendance: &Attendance) -> Standings {
        Standings::new(self, attendance)
    }
}

pub struct TournamentStorage {
    pub store: Store,
    pub presence: Arc<SharedPresence>,
}

impl Storage<Tournament> for TournamentStorage {
    async fn read(&self, codes: &[Code]) -> StoreResult<Found<Tournament>> {
        let read_at = Instant::now();
        let rows = self.store.load_tournaments(codes).await?;
        let loaded = rows.iter().map(|row| {
            let elsewhere = Attendance::from(&row.elsewhere);
            (row.code, Tournament::restore(row).map(|state| Loaded { state, elsewhere, read_at }))
        });
        Ok(loaded.collect())
    }

    async fn save(&self, previous: &Tournament, next: &Tournament, _: &Attendance) -> StoreResult<Saved> {
        save(&self.store, previous, next, Audience::OtherServers).await
    }

    async fn unattended(&self, changed_by: Timestamp) -> StoreResult<Vec<Code>> {
        self.store.running_tournaments(changed_by).await
    }

    fn set_presence(&self, code: Code, here: &Attendance) {
        self.presence.set(code, here.into());
    }
}

/// Writes `next` in one transaction with the rooms that it opens, and with those of the players whom it changes.
pub async fn save(
    store: &Store,
    previous: &Tournament,
    next: &Tournament,
    audience: Audience,
) -> StoreResult<Saved> {
    let changes: Vec<_> = next.changes_since(previous).collect();
    let entrants: Vec<_> = changes.iter().map(|change| next.entrant_row(change)).collect();
    let new_rooms: Vec<_> = changes.iter().filter_map(|change| next.new_room(change)).collect();
    let reseated = changes.iter().filter(|change| change.reaches_rooms());
    let reseated: HashMap<_, _> = reseated.map(|change| (change.after.id.as_str(), change.after)).collect();

    let mut tx = store.transaction().await?;
    if !tx.swap_tournament(&next.row(), &entrants).await? {
        return Ok(Saved::Conflict);
    }
    // A code that is taken counts as a conflict, and the next try draws others.
    if !new_rooms.is_empty() && !tx.insert(&new_rooms, ROOM_LIFETIME.open).await? {
        return Ok(Saved::Conflict);
    }
    let mut saves = Vec::new();
    if !reseated.is_empty() {
        let rooms = tx.rename_entrants(&Vec::from_iter(reseated.keys().copied())).await?;
        let entrant = |id: &str| reseated.get(id).map(|player| player.entrant());
        saves.extend(rooms.iter().filter_map(|room| reseat(room, entrant, next.changed_at)));
    }
    tx.announce_tournament(next.code, audience).await?;
    Ok(if tx.commit_all(&saves).await? { Saved::Committed } else { Saved::Conflict })
}
