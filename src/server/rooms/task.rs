//! A room's task: apply, save, then publish.
//!
//! The task's copy of the room may be behind the database, because other servers and the command
//! line write too. A save finds that out by losing its compare-and-swap. An answer that saves
//! nothing, such as a refusal, is given only from a copy that was read after the question came.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep, timeout};

use super::handle::{Message, Reading, Request};
use super::state::Room;
use super::{Action, Attachment, Command, Identity, Refusal, RoomError, RoomHandle, Rooms, Seat, Snapshot};
use crate::server::input::Code;
use crate::server::store::{Presence, Saved};
use crate::server::token::new_id;

const MAX_SPECTATORS: i64 = 500;
/// After a save with an unknown outcome, how often the room is read, and for how long at least:
/// the commit may still be on its way.
const DOUBT_POLL: Duration = Duration::from_millis(500);
const DOUBT_LASTS: Duration = Duration::from_secs(10);
/// The writer waits for no lock, so a locked room's task does: this long in all, in pauses that grow.
const LOCK_TIMEOUT: Duration = Duration::from_secs(3);
const SHORTEST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

type Inbox = mpsc::UnboundedReceiver<Box<Message>>;

/// Serves the room until no handle to it is left.
pub async fn run(rooms: Arc<Rooms>, code: Code, mut inbox: Inbox) {
    while let Some(first) = inbox.recv().await {
        if first.request.is_abandoned() {
            continue;
        }
        // Boxed here and below, so that an idle room does not carry a query's state.
        match Box::pin(rooms.read_one(code)).await {
            Ok(reading) => return Task::new(rooms, reading).serve(first, inbox).await,
            Err(error) => first.request.fail(error),
        }
    }
}

enum Attempt {
    Done,
    CopyMayBeStale,
    NotWritten,
}

struct Task {
    rooms: Arc<Rooms>,
    published: watch::Sender<Arc<Snapshot>>,
    current: Arc<Snapshot>,
    here: Presence,
    elsewhere: Presence,
    /// The copy has every change that was committed before this.
    read_at: Instant,
    doubt_until: Option<Instant>,
}

impl Task {
    fn new(rooms: Arc<Rooms>, Reading { room, elsewhere, read_at }: Reading) -> Box<Self> {
        let current = Snapshot::new(room, elsewhere);
        let published = watch::Sender::new(current.clone());
        Box::new(Self {
            rooms,
            published,
            current,
            here: Presence::default(),
            elsewhere,
            read_at,
            doubt_until: None,
        })
    }

    async fn serve(mut self: Box<Self>, first: Box<Message>, mut inbox: Inbox) {
        let mut next = Some(first);
        while let Some(message) = next {
            self.handle(message).await;
            next = self.receive(&mut inbox).await;
        }
    }

    async fn receive(&mut self, inbox: &mut Inbox) -> Option<Box<Message>> {
        while self.doubt_until.is_some_and(|until| self.read_at < until) {
            match timeout(DOUBT_POLL, inbox.recv()).await {
                Ok(message) => return message,
                Err(_) => _ = self.reload().await,
            }
        }
        inbox.recv().await
    }

    async fn handle(&mut self, message: Box<Message>) {
        let Message { request, sent_at, handle } = *message;
        match request {
            // Its sender has been told `unavailable`, and should not see it happen long after.
            _ if request.is_abandoned() => {}
            Request::Look(reply) => _ = reply.send(self.look(sent_at).await),
            Request::Act(visitor, action, reply) => {
                _ = reply.send(self.act(&visitor, &action, sent_at).await)
            }
            Request::Attach(visitor, reply) => _ = reply.send(self.attach(visitor, handle)),
            Request::Detach(seat) => self.count(seat, -1),
            Request::Adopt(reading) => self.adopt(*reading),
        }
    }

    async fn look(&mut self, sent_at: Instant) -> Result<Arc<Snapshot>, RoomError> {
        if self.read_at < sent_at {
            self.reload().await?;
        }
        if self.current.is_closed() { Err(Refusal::RoomClosed.into()) } else { Ok(self.current.clone()) }
    }

    async fn act(
        &mut self,
        visitor: &Identity,
        action: &Action,
        sent_at: Instant,
    ) -> Result<Arc<Snapshot>, RoomError> {
        loop {
            match self.try_apply(visitor, action, sent_at).await? {
                Attempt::Done => return Ok(self.current.clone()),
                Attempt::CopyMayBeStale => self.reload().await?,
                Attempt::NotWritten => Box::pin(self.wait_out_conflict(sent_at)).await?,
            }
        }
    }

    async fn try_apply(
        &mut self,
        visitor: &Identity,
        action: &Action,
        sent_at: Instant,
    ) -> Result<Attempt, RoomError> {
        let next = match self.current.room.apply(visitor, action, self.rooms.clock.now(), new_id) {
            Ok(Some(next)) => next,
            _ if self.read_at < sent_at => return Ok(Attempt::CopyMayBeStale),
            Ok(None) => return Ok(Attempt::Done),
            Err(refusal) => return Err(refusal.into()),
        };
        // Save first: a player must never see a move that a crash could take back.
        match self.rooms.writer.save(next.save_after(&self.current.room)).await {
            Saved::Committed => {
                if let Action::Command(Command::Move { .. }) = action {
                    self.rooms.metrics.moves.inc();
                }
                self.publish(next);
                Ok(Attempt::Done)
            }
            Saved::Conflict => Ok(Attempt::NotWritten),
            Saved::Unknown => {
                self.doubt_until = Some(Instant::now() + DOUBT_LASTS);
                Err(RoomError::Unavailable)
            }
        }
    }

    /// Reads the version that won. If there is none, the room is locked, and this pauses.
    async fn wait_out_conflict(&mut self, sent_at: Instant) -> Result<(), RoomError> {
        let version = self.current.version();
        self.reload().await?;
        if self.current.version() == version {
            let waited = sent_at.elapsed();
            if waited >= LOCK_TIMEOUT {
                tracing::warn!("cannot save a room: another connection to the database keeps it locked");
                return Err(RoomError::Unavailable);
            }
            sleep(waited.clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
        }
        Ok(())
    }

    fn attach(&mut self, visitor: Arc<Identity>, room: RoomHandle) -> Result<Attachment, RoomError> {
        let seat = self.current.seat_of(&visitor);
        if seat == Seat::Spectator && self.current.presence.spectators >= MAX_SPECTATORS {
            return Err(Refusal::TooManySpectators.into());
        }
        self.count(seat, 1);
        let seating = self.current.room.seating.clone();
        Ok(Attachment { seat, visitor, seating, room, updates: self.published.subscribe() })
    }

    fn count(&mut self, seat: Seat, change: i64) {
        *match seat {
            Seat::Host => &mut self.here.host,
            Seat::Guest => &mut self.here.guest,
            Seat::Spectator => &mut self.here.spectators,
        } += change;
        self.rooms.presence.set(self.current.room.code, self.here);
        self.publish(self.current.room.clone());
    }

    async fn reload(&mut self) -> Result<(), RoomError> {
        let reading = Box::pin(self.rooms.read_one(self.current.room.code)).await?;
        if reading.room.version < self.current.version() {
            // No save of ours was in flight, so the database has been put back. It is still the truth.
            tracing::warn!("a room has gone back to an older version, as after a restore or a failover");
            self.publish(reading.room.clone());
        }
        self.adopt(reading);
        Ok(())
    }

    /// Takes whatever is newer in `reading`. Readings can arrive out of order.
    fn adopt(&mut self, reading: Reading) {
        if reading.read_at > self.read_at {
            (self.elsewhere, self.read_at) = (reading.elsewhere, reading.read_at);
        }
        let is_newer = reading.room.version > self.current.version();
        self.publish(if is_newer { reading.room } else { self.current.room.clone() });
    }

    /// Tells the sockets, unless they would see no difference.
    fn publish(&mut self, room: Room) {
        let sockets = self.here + self.elsewhere;
        let presence = Presence { host: sockets.host.min(1), guest: sockets.guest.min(1), ..sockets };
        if room.version != self.current.version() || presence != self.current.presence {
            self.current = Snapshot::new(room, presence);
            self.published.send_replace(self.current.clone());
        }
    }
}

impl Drop for Task {
    /// Only a panic leaves sockets counted.
    fn drop(&mut self) {
        if self.here != Presence::default() {
            self.rooms.presence.set(self.current.room.code, Presence::default());
        }
    }
}

impl Request {
    fn is_abandoned(&self) -> bool {
        match self {
            Self::Look(reply) | Self::Act(.., reply) => reply.is_closed(),
            Self::Attach(_, reply) => reply.is_closed(),
            Self::Detach(_) | Self::Adopt(_) => false,
        }
    }

    fn fail(self, error: RoomError) {
        match self {
            Self::Look(reply) | Self::Act(.., reply) => _ = reply.send(Err(error)),
            Self::Attach(_, reply) => _ = reply.send(Err(error)),
            Self::Detach(_) | Self::Adopt(_) => {}
        }
    }
}
