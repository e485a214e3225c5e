//! What makes a tournament [`live`](crate::server::live): its rules and its rows, as a task takes them.

use std::collections::HashMap;

use tokio::time::Instant;

use super::attendance::{Attendance, Attendee};
use super::copies::Copies;
use super::player::Player;
use super::standings::Standings;
use super::state::Status;
use super::{Action, Refusal, Tournament};
use crate::server::clock::{Time, Timestamp};
use crate::server::domain::Identity;
use crate::server::input::Code;
use crate::server::live::{Arrival, Editable, Event, Found, Loaded, StateMachine, Storage, edit};
use crate::server::rooms::{OPEN_LIFETIME, Room};
use crate::server::store::{
    Entrants, FoundTournament, RoomRow, RoomSet, Saved, SeatsRow, Store, StoreError, StoreResult,
    TournamentSwap, Transaction,
};

/// Each is sent the whole standings.
const MAX_SPECTATORS: i64 = 50;

impl StateMachine for Tournament {
    type Action = Action;
    type Refusal = Refusal;
    type Seat = Attendee;
    type Presence = Attendance;
    type View = Standings;

    /// A whole class can join or pause in one save.
    const BATCH: usize = 1_000;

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

    fn apply(&self, event: &Event<Action>, time: Time) -> Result<Option<Self>, Refusal> {
        self.step(event, time)
    }

    /// Games start last, so that no event of the same save changes a player whose room is not there yet.
    fn settle(&self, attendance: &Attendance, time: Time) -> Option<Self> {
        self.start_games(attendance, time, Code::generate)
    }

    fn admit(
        &self,
        visitor: &Identity,
        Arrival { address, is_watching }: Arrival,
        attendance: &Attendance,
    ) -> Result<Attendee, Refusal> {
        let address = self.includes(visitor).then_some(address);
        if address.is_none() && attendance.spectators >= MAX_SPECTATORS {
            return Err(Refusal::TooManySpectators);
        }
        Ok(Attendee { seat: self.seat_of(visitor).filter(|_| !is_watching), address, is_watching })
    }

    fn count_connections(attendance: &mut Attendance, attendee: Attendee, change: i64) {
        attendance.count(attendee, change);
    }

    fn view(&self, attendance: &Attendance) -> Standings {
        Standings::new(self, attendance)
    }
}

pub struct TournamentStorage {
    store: Store,
    copies: Copies,
}

impl TournamentStorage {
    pub fn new(store: Store) -> Self {
        Self { store, copies: Copies::default() }
    }
}

impl Storage<Tournament> for TournamentStorage {
    /// The players hold the whole history, so they are read only if the version has changed.
    async fn read(&self, codes: &[Code]) -> StoreResult<Found<Tournament>> {
        let read_at = Instant::now();
        let loaded = |row: &FoundTournament, state: Tournament| {
            self.copies.keep(&state);
            Loaded { state, elsewhere: Attendance::from(&row.elsewhere), read_at }
        };
        let mut found = HashMap::new();

        let known: Vec<_> = codes.iter().copied().filter(|&code| self.copies.has(code)).collect();
        for row in self.store.load_tournaments(&known, Entrants::Omit).await? {
            if let Some(state) = Tournament::restore(&row).ok().and_then(|read| self.copies.complete(read)) {
                found.insert(row.code, Ok(loaded(&row, state)));
            }
        }
        let others: Vec<_> = codes.iter().copied().filter(|code| !found.contains_key(code)).collect();
        for row in self.store.load_tournaments(&others, Entrants::Read).await? {
            found.insert(row.code, Tournament::restore(&row).map(|state| loaded(&row, state)));
        }
        Ok(found)
    }

    async fn save(&self, previous: &Tournament, next: &Tournament) -> StoreResult<Saved> {
        let writes = Writes::new(previous, next);
        let saved = if writes.new_rooms.is_empty() && writes.reseated.is_empty() {
            self.store.swap_tournament(&writes.swap).await?
        } else {
            let mut tx = self.store.transaction().await?;
            let saved = writes.run(&mut tx).await?;
            if saved == Saved::Committed {
                tx.commit().await?;
            }
            saved
        };
        if saved == Saved::Committed {
            self.copies.keep(next);
        }
        Ok(saved)
    }

    async fn unattended(&self, changed_by: Timestamp) -> StoreResult<Vec<Code>> {
        self.store.running_tournaments(changed_by).await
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
            if Writes::new(previous, next).run(tx).await? == Saved::Conflict {
                return Err(StoreError::Locked);
            }
            tx.announce_tournament(next.code);
        }
        Ok(())
    }
}

/// A tournament's next version, with the rooms that it opens and the players whose rooms it changes.
struct Writes<'a> {
    swap: TournamentSwap,
    new_rooms: Vec<(RoomRow, SeatsRow)>,
    reseated: HashMap<&'a str, &'a Player>,
    /// The ids of those among them who have a new holder.
    moved: Vec<&'a str>,
}

impl<'a> Writes<'a> {
    fn new(previous: &'a Tournament, next: &'a Tournament) -> Self {
        let changes: Vec<_> = next.changes_since(previous).collect();
        let entrants = changes.iter().map(|change| next.entrant_row(change)).collect();
        let reseated = changes.iter().filter(|change| change.reaches_rooms());
        Self {
            swap: TournamentSwap { from_version: previous.version, row: next.row(), entrants },
            new_rooms: changes.iter().filter_map(|change| next.new_room(change)).collect(),
            moved: reseated
                .clone()
                .filter(|change| change.has_new_holder())
                .map(|change| &*change.after.id)
                .collect(),
            reseated: reseated.map(|change| (change.after.id.as_str(), change.after)).collect(),
        }
    }

    /// After a conflict, `tx` must be rolled back.
    async fn run(&self, tx: &mut Transaction<'_>) -> StoreResult<Saved> {
        if tx.swap_tournament(&self.swap).await? == Saved::Conflict {
            return Ok(Saved::Conflict);
        }
        // A code that is taken counts as a conflict, and the next try draws others.
        if !self.new_rooms.is_empty() && !tx.insert_rooms(&self.new_rooms, OPEN_LIFETIME).await? {
            return Ok(Saved::Conflict);
        }
        if !self.reseated.is_empty() {
            let ids: Vec<_> = self.reseated.keys().copied().collect();
            let entrant = |id: &str| self.reseated.get(id).map(|player| player.entrant());
            let reseat = |rooms: &mut [Room]| rooms.iter_mut().for_each(|room| room.reseat(entrant));
            // The rooms are locked first, so that no game is recorded in between under an old name.
            edit(tx, RoomSet::OfEntrants(&ids), self.swap.row.changed_at, reseat).await?;
            tx.rename_entrants_in_games(&ids).await?;
        }
        if !self.moved.is_empty() {
            tx.hand_over_entrants_games(&self.moved).await?;
        }
        Ok(Saved::Committed)
    }
}
