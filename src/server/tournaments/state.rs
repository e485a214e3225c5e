//! A tournament's rules, with no I/O: [`Tournament::step`] gives the next tournament or a refusal.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use strum::{AsRefStr, EnumString};
use utoipa::ToSchema;

use super::attendance::Attendance;
use super::countdown::MAX_PAUSE;
use super::pairing::{Queue, RESULT_TIME};
use super::player::{GameInPlay, Number, Played, Player, Score};
use super::series::{Later, Series};
use super::settings::Settings;
use super::{Command, NameChoices, Refusal};
use crate::Mark;
use crate::server::clock::{Time, Timestamp};
use crate::server::domain::{AccountId, Identity};
use crate::server::input::{Code, Name};
use crate::server::live::Event;
use crate::server::rooms::{ByMark, GameResult};
use crate::server::token::Hash;

/// Long enough for the podium to stay on a projector, which needs no session.
pub const PUBLIC_AFTER_FINISH: Duration = Duration::from_hours(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Serialize, ToSchema, AsRefStr, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = TournamentStatus)]
pub enum Status {
    Waiting,
    Playing,
    Finishing,
    Finished,
}

#[derive(Clone, Debug)]
pub enum Action {
    Command(Command),
    /// Enters a new player under this id. Before the start, it changes the name of one who has joined.
    Join {
        id: String,
        names: NameChoices,
    },
    /// Lets whoever has the token take over the place of the guest with this id.
    OfferSeat {
        player: String,
        token: Hash,
    },
    ClaimSeat(Hash),
    /// From the server: it had no room for someone who wanted to join.
    TurnAway,
    /// From the server: these rooms' games have ended. One with no result counts for nobody.
    Record(Vec<(Code, Option<GameResult>)>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tournament {
    pub(super) code: Code,
    pub(super) version: i64,
    /// `None` once they have deleted their account.
    pub(super) organiser: Option<AccountId>,
    /// No player's name may resemble it.
    pub(super) organiser_name: Name,
    pub(super) series: Series,
    pub(super) later: Later,
    pub(super) created_at: Timestamp,
    pub(super) changed_at: Timestamp,
    pub(super) settings: Settings,
    /// Worked out once, since every view has it.
    pub(super) is_untitled: bool,
    pub(super) status: Status,
    pub(super) locked: bool,
    /// Whether the last who wanted to join was turned away, because the site was full.
    pub(super) site_full: bool,
    /// Resuming moves this and `ends_at` on by the length of the pause.
    pub(super) started_at: Option<Timestamp>,
    /// When the last game may start.
    pub(super) ends_at: Option<Timestamp>,
    /// Since when the organiser has stopped the pairing and the countdown.
    pub(super) paused_at: Option<Timestamp>,
    /// When the last game had ended too.
    pub(super) finished_at: Option<Timestamp>,
    /// By number. Each is shared between versions, so that a change copies and saves only those that it touches.
    pub(super) players: Vec<Arc<Player>>,
}

impl Tournament {
    pub(super) fn new(
        code: Code,
        (organiser, name): (AccountId, &Name),
        settings: Settings,
        now: Timestamp,
    ) -> Self {
        Self {
            code,
            version: 1,
            organiser: Some(organiser),
            organiser_name: name.clone(),
            series: Series::default(),
            later: Later::default(),
            created_at: now,
            changed_at: now,
            is_untitled: settings.is_untitled(),
            settings,
            status: Status::Waiting,
            locked: false,
            site_full: false,
            started_at: None,
            ends_at: None,
            paused_at: None,
            finished_at: None,
            players: Vec::new(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn is_organiser(&self, visitor: &Identity) -> bool {
        self.organiser.is_some() && self.organiser == visitor.account
    }

    /// The earliest that the visitor can be shut out, as all but its organiser and players are soon after the finish.
    pub fn public_until(&self, visitor: &Identity, now: Timestamp) -> Result<Option<Timestamp>, Refusal> {
        if self.includes(visitor) {
            return Ok(None);
        }
        let until = self.finished_at.unwrap_or(now) + PUBLIC_AFTER_FINISH;
        if now < until { Ok(Some(until)) } else { Err(Refusal::TournamentEnded) }
    }

    /// Whether the visitor runs it or plays in it.
    pub fn includes(&self, visitor: &Identity) -> bool {
        self.is_organiser(visitor) || self.seat_of(visitor).is_some()
    }

    /// The room of the player's game in play.
    pub fn room_of(&self, player: Number) -> Option<Code> {
        Some(self.players.get(player)?.game?.room)
    }

    /// When [`Event::Deadline`] next has something to do.
    pub(super) fn next_deadline(&self, attendance: &Attendance, time: Time) -> Option<Timestamp> {
        let ends_at = self.ends_at.filter(|_| self.status == Status::Playing)?;
        if self.missed_clock_step(time).is_some() {
            return Some(time.now);
        }
        if let Some(paused_at) = self.paused_at {
            return Some(paused_at + MAX_PAUSE);
        }
        Some(Queue::new(&self.players, attendance).next_pairing().map_or(ends_at, |time| time.min(ends_at)))
    }

    /// The tournament after `event`, or `None` if that is allowed and changes nothing.
    pub(super) fn step(&self, event: &Event<Action>, time: Time) -> Result<Option<Self>, Refusal> {
        let now = time.now;
        let mut next = self.as_of(time);
        if let Event::Action(visitor, action) = event {
            match action {
                Action::Command(command) => next.execute(command, visitor, now)?,
                Action::Join { id, names } => next.join(visitor, id, names, now)?,
                Action::OfferSeat { player, token } => next.offer_seat(visitor, player, token, now)?,
                Action::ClaimSeat(token) => next.claim_seat(visitor, token, now)?,
                Action::TurnAway => next.site_full = true,
                Action::Record(games) => {
                    games.iter().for_each(|&(room, result)| next.record(room, result, now))
                }
            }
            next.settle_status(now);
        }
        Ok(self.followed_by(next, now))
    }

    /// The tournament with the games that can start now, if there are any. `new_code` is called for each one's room.
    pub(super) fn start_games(
        &self,
        attendance: &Attendance,
        time: Time,
        new_code: fn() -> Code,
    ) -> Option<Self> {
        let mut next = self.as_of(time);
        if next.status == Status::Playing && !next.is_paused() {
            for pair in Queue::new(&next.players, attendance).pair(time.now) {
                next.start_game(pair, new_code());
            }
        }
        self.followed_by(next, time.now)
    }

    /// A copy that has caught up with the time, ready to be changed.
    pub(super) fn as_of(&self, time: Time) -> Self {
        let mut next = self.clone();
        next.follow_clock(time);
        next.settle_status(time.now);
        next
    }

    /// `next` as the following version, if it differs.
    pub(super) fn followed_by(&self, next: Self, now: Timestamp) -> Option<Self> {
        (next != *self).then(|| Self { version: self.version + 1, changed_at: now, ..next })
    }

    fn execute(&mut self, command: &Command, visitor: &Identity, now: Timestamp) -> Result<(), Refusal> {
        match command {
            Command::Ping => {}
            Command::Pause { paused } => self.pause(visitor, *paused, now)?,
            Command::Leave => self.leave(visitor)?,
            _ if !self.is_organiser(visitor) => return Err(Refusal::NotAllowed),
            Command::Start => self.start(now)?,
            Command::End => self.end(now),
            Command::PauseAll { paused: true } => self.pause_all(now)?,
            Command::PauseAll { paused: false } => self.resume_all(now),
            Command::SetMinutes { minutes } => self.set_minutes(*minutes, now)?,
            Command::Lock { locked } => self.locked = self.check_not_over().map(|()| *locked)?,
            Command::Rename { player, name } => self.rename(self.find_listed(player)?, name)?,
            Command::Restore { player, name } => self.restore_player(player, name, now)?,
            Command::Remove { player } => self.remove(self.find(player)?),
            Command::RemoveMany { players } => {
                for player in players {
                    self.remove(self.find(player)?);
                }
            }
        }
        Ok(())
    }

    fn start_game(&mut self, ByMark { x, o }: ByMark<Number>, room: Code) {
        self.player_mut(x).game = Some(GameInPlay { room, opponent: o, opens: true });
        self.player_mut(o).game = Some(GameInPlay { room, opponent: x, opens: false });
    }

    /// Scoring a game ends it, so none counts twice, however often it is reported.
    fn record(&mut self, room: Code, result: Option<GameResult>, now: Timestamp) {
        for number in 0..self.players.len() {
            let Some(game) = self.players[number].game.filter(|game| game.room == room) else { continue };
            let player = self.player_mut(number);
            player.game = None;
            player.free_at = result.map_or(now, |result| result.finished_at.min(now)) + RESULT_TIME;
            let Some(result) = result else { continue };
            let mark = if game.opens { Mark::X } else { Mark::O };
            let score = match result.winner {
                None => Score::Draw,
                Some(winner) if winner == mark => Score::Win,
                Some(_) => Score::Loss,
            };
            player.played.push(Played(game.opponent, game.opens, score));
            player.paused |= result.absent == Some(mark);
        }
    }

    pub(super) fn check_not_over(&self) -> Result<(), Refusal> {
        if self.status < Status::Finishing { Ok(()) } else { Err(Refusal::TournamentOver) }
    }

    pub(super) fn player_mut(&mut self, number: Number) -> &mut Player {
        Arc::make_mut(&mut self.players[number])
    }
}
