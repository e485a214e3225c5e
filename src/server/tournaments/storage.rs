//! What makes a tournament [`live`](crate::server::live): its rules and its rows, as a task takes them.

use std::collections::HashMap;

use tokio::time::Instant;

use super::attendance::{Attendance, Seat};
use super::standings::Standings;
use super::state::Status;
use super::{Action, Refusal, Tournament};
use crate::server::clock::{Time, Timestamp};
use crate::server::domain::Identity;
use crate::server::input::Code;
use crate::server::live::{Editable, Event, Found, Loaded, StateMachine, Storage, edit};
use crate::server::rooms::{OPEN_LIFETIME, Room};
use crate::server::store::{RoomSet, Saved, Store, StoreError, StoreResult, Transaction};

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

pub struct TournamentStorage(pub Store);

impl Storage<Tournament> for TournamentStorage {
    async fn read(&self, codes: &[Code]) -> StoreResult<Found<Tournament>> {
        let read_at = Instant::now();
        let rows = self.0.load_tournaments(codes).await?;
        let loaded = rows.iter().map(|row| {
            let elsewhere = Attendance::from(&row.elsewhere);
            (row.code, Tournament::restore(row).map(|state| Loaded { state, elsewhere, read_at }))
        });
        Ok(loaded.collect())
    }

    async fn save(&self, previous: &Tournament, next: &Tournament) -> StoreResult<Saved> {
        let mut tx = self.0.transaction().await?;
        if write(&mut tx, previous, next).await? == Saved::Conflict {
            return Ok(Saved::Conflict);
        }
        tx.announce_tournament_elsewhere(next.code).await?;
        tx.commit().await.map(|()| Saved::Committed)
    }

    async fn unattended(&self, changed_by: Timestamp) -> StoreResult<Vec<Code>> {
        self.0.running_tournaments(changed_by).await
    }
}

impl Editable<Code> for Tournament {
    async fn lock(tx: &mut Transaction<'_>, code: Code) -> StoreResult<Vec<(Code, StoreResult<Self>)>> {
        Ok(tx.lock_tournament(code).await?.iter().map(|found| (code, Self::restore(found))).collect())
    }

    fn next_version(&self, edited: Self, now: Timestamp) -> Option<Self> {
        self.followed_by(edited, now)
    }

    async fn save(tx: &mut Transaction<'_>, changes: &[(Self, Self)]) -> StoreResult<()> {
        for (previous, next) in changes {
            if write(tx, previous, next).await? == Saved::Conflict {
                return Err(StoreError::Locked);
            }
            tx.announce_tournament(next.code);
        }
        Ok(())
    }
}

/// Writes `next` with the rooms that it opens, and with those of the players whom it changes.
async fn write(tx: &mut Transaction<'_>, previous: &Tournament, next: &Tournament) -> StoreResult<Saved> {
    let changes: Vec<_> = next.changes_since(previous).collect();
    let entrants: Vec<_> = changes.iter().map(|change| next.entrant_row(change)).collect();
    let new_rooms: Vec<_> = changes.iter().filter_map(|change| next.new_room(change)).collect();
    let reseated = changes.iter().filter(|change| change.reaches_rooms());
    let reseated: HashMap<_, _> = reseated.map(|change| (change.after.id.as_str(), change.after)).collect();

    if !tx.swap_tournament(&next.row(), &entrants).await? {
        return Ok(Saved::Conflict);
    }
    // A code that is taken counts as a conflict, and the next try draws others.
    if !new_rooms.is_empty() && !tx.insert_rooms(&new_rooms, OPEN_LIFETIME).await? {
        return Ok(Saved::Conflict);
    }
    if !reseated.is_empty() {
        let ids: Vec<_> = reseated.keys().copied().collect();
        let entrant = |id: &str| reseated.get(id).map(|player| player.entrant());
        let reseat = |rooms: &mut [Room]| rooms.iter_mut().for_each(|room| room.reseat(entrant));
        // The rooms are locked first, so that no game is recorded in between under an old name.
        edit(tx, RoomSet::OfEntrants(&ids), next.changed_at, reseat).await?;
        tx.rename_entrants_in_games(&ids).await?;
    }
    Ok(Saved::Committed)
}
