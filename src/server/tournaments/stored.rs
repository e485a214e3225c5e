//! A tournament as the database holds it. Every later version must go on reading this format.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::player::{Number, Player};
use super::series::{Later, Series};
use super::settings::{Minutes, Names, Settings};
use super::state::{Status, Tournament};
use crate::Size;
use crate::server::clock::{DAY, Timestamp};
use crate::server::domain::Identity;
use crate::server::input::Name;
use crate::server::language::Language;
use crate::server::rooms::{Allowance, ByMark, Pairing};
use crate::server::store::{
    EntrantRow, FoundTournament, RoomRow, SeatsRow, StoreError, StoreResult, StoredTournament, TournamentRow,
};

/// From the last change.
const UNSTARTED_LIFETIME: Duration = DAY.saturating_mul(7);
/// From the end of the pairing. It is kept longer while any other of its series is.
const FINISHED_LIFETIME: Duration = DAY.saturating_mul(90);

/// The JSON in the `settings` column.
#[derive(Serialize, Deserialize)]
struct StoredSettings {
    title: Name,
    size: u8,
    minutes: Minutes,
    move_seconds: Allowance,
    names: Names,
    #[serde(default)]
    language: String,
    locked: bool,
    #[serde(default)]
    site_full: bool,
    started_at: Option<Timestamp>,
    ends_at: Option<Timestamp>,
    paused_at: Option<Timestamp>,
    /// Format 2 did not record it, and `ends_at` stands in for it.
    finished_at: Option<Timestamp>,
}

impl Tournament {
    pub(super) fn restore(found: &FoundTournament) -> StoreResult<Self> {
        let corrupt =
            |error: &dyn Error| StoreError::Corrupt(format!("the tournament {}: {error}", found.code));
        let stored = found.stored.0.as_ref().map_err(|error| corrupt(error))?;
        Self::parse(stored).map_err(|error| corrupt(&*error))
    }

    fn parse(
        StoredTournament { row, organiser_name, entrants, next, upcoming }: &StoredTournament,
    ) -> Result<Self, Box<dyn Error>> {
        let StoredSettings {
            title,
            size,
            minutes,
            move_seconds,
            names,
            language,
            locked,
            site_full,
            started_at,
            ends_at,
            paused_at,
            finished_at,
        } = serde_json::from_str(&row.settings)?;
        let status = row.status.parse()?;
        let size = Size::new(size).ok_or("no board has that size")?;
        let language = Language::negotiate(&language).tag();
        let settings = Settings { title, size, minutes, allowance: move_seconds, names, language };
        let players: Vec<Arc<Player>> = serde_json::from_str(entrants)?;
        let opponents =
            players.iter().flat_map(|player| player.opponents().chain(player.game.map(|game| game.opponent)));
        if opponents.max().is_some_and(|number| number >= players.len()) {
            return Err("a player is missing".into());
        }
        Ok(Self {
            code: row.code,
            version: row.version,
            organiser: row.organiser_id.clone().map(Into::into),
            organiser_name: organiser_name.clone().into(),
            series: Series { id: row.series.clone(), number: row.series_number },
            later: Later { next: *next, upcoming: *upcoming },
            created_at: row.created_at,
            changed_at: row.changed_at,
            is_untitled: settings.is_untitled(),
            settings,
            status,
            locked,
            site_full,
            started_at,
            ends_at,
            paused_at,
            finished_at: finished_at.or(ends_at).filter(|_| status == Status::Finished),
            players,
        })
    }

    pub(super) fn row(&self) -> TournamentRow {
        let Self {
            code,
            version,
            created_at,
            changed_at,
            locked,
            site_full,
            started_at,
            ends_at,
            paused_at,
            finished_at,
            ..
        } = *self;
        let Settings { title, size, minutes, allowance, names, language } = self.settings.clone();
        let settings = StoredSettings {
            title,
            size: size.width(),
            minutes,
            move_seconds: allowance,
            names,
            language: language.to_owned(),
            locked,
            site_full,
            started_at,
            ends_at,
            paused_at,
            finished_at,
        };
        TournamentRow {
            code,
            organiser_id: self.organiser.as_ref().map(|id| id.as_str().to_owned()),
            version,
            status: self.status.as_ref().to_owned(),
            settings: serde_json::to_string(&settings).expect("plain values serialise"),
            series: self.series.id.clone(),
            series_number: self.series.number,
            created_at,
            changed_at,
            expires_at: ends_at.map_or(changed_at + UNSTARTED_LIFETIME, |end| end + FINISHED_LIFETIME),
        }
    }

    /// The players who differ from `previous`, each with what they were there.
    pub(super) fn changes_since<'a>(&'a self, previous: &'a Self) -> impl Iterator<Item = Change<'a>> {
        let change = |(number, player): (Number, &'a Arc<Player>)| {
            let before = previous.players.get(number);
            (before != Some(player)).then(|| Change {
                number,
                before: before.map(Arc::as_ref),
                after: player,
            })
        };
        self.players.iter().enumerate().filter_map(change)
    }

    pub(super) fn entrant_row(&self, &Change { number, after: player, .. }: &Change) -> EntrantRow {
        let (account_id, cookie) = player.entrant().identity.columns();
        EntrantRow {
            id: player.id.clone(),
            tournament: self.code,
            number,
            account_id,
            cookie,
            name: player.name.column(),
            room: player.game.filter(|game| game.opens).map(|game| game.room),
            player: serde_json::to_string(player).expect("plain values serialise"),
        }
    }

    /// The room of the game that this change starts, if it is X's.
    pub(super) fn new_room(&self, change: &Change) -> Option<(RoomRow, SeatsRow)> {
        let is_new = change.after.game != change.before.and_then(|before| before.game);
        let game = change.after.game.filter(|game| game.opens && is_new)?;
        let players = ByMark { x: change.after, o: &self.players[game.opponent] };
        let pairing = Pairing { tournament: self.code, players: players.map(|player| player.id.clone()) };
        let rule = (self.settings.size, self.settings.allowance);
        Some(pairing.open_room(game.room, rule, players.map(Player::entrant), self.changed_at))
    }
}

pub struct Change<'a> {
    number: Number,
    before: Option<&'a Player>,
    pub after: &'a Player,
}

impl Change<'_> {
    /// Whether the player has rooms, which must follow a new name or a new browser, or a removal.
    pub fn reaches_rooms(&self) -> bool {
        self.before.is_some_and(|before| before.has_rooms() && before.entrant() != self.after.entrant())
    }

    pub fn has_new_holder(&self) -> bool {
        let holder = &self.after.identity;
        *holder != Identity::default() && self.before.is_some_and(|before| before.identity != *holder)
    }
}
