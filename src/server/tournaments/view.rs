//! A tournament as clients see it. Nothing secret has a field here.

use std::cmp::Reverse;
use std::ops::Not;

use serde::Serialize;
use utoipa::ToSchema;

use super::attendance::Seat;
use super::settings::{Minutes, Names};
use super::standings::{Details, Row, Standings};
use super::state::{Status, Tournament};
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::input::{Code, Name};

const LEADERS: usize = 10;
const MAX_REMOVED: usize = 50;

/// How much of the standings is given.
#[derive(Clone, Copy, PartialEq)]
pub enum Rows {
    All,
    /// The first ten and the visitor's own, without details.
    Leaders,
}

/// A tournament, and your place in it.
#[derive(Serialize, ToSchema)]
pub struct YourTournament {
    you: You,
    tournament: TournamentView,
}

#[derive(Serialize, ToSchema)]
struct You {
    organiser: bool,
    /// Your id among the players, or null if you have not joined.
    #[schema(required)]
    player: Option<String>,
    /// The room of the game that you are playing, or null.
    #[schema(required, value_type = Option<String>)]
    room: Option<Code>,
    /// Given only when true: you cannot join, because the organiser has removed you.
    #[serde(skip_serializing_if = "Not::not")]
    #[schema(required = false)]
    removed: bool,
    /// Given only to the organiser, and only when true: the last who wanted to join was refused with `site_full`.
    #[serde(skip_serializing_if = "Not::not")]
    #[schema(required = false)]
    site_full: bool,
    /// Given only when true: the name that you asked for was taken to be rude, so you have an animal's.
    #[serde(skip_serializing_if = "Not::not")]
    #[schema(required = false)]
    name_withheld: bool,
    /// Given only when true: the organiser has chosen your name, so you cannot change it.
    #[serde(skip_serializing_if = "Not::not")]
    #[schema(required = false)]
    renamed: bool,
    /// The name that you last had in the series. Given only by `GET`, and until you join.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, value_type = Option<String>)]
    known_as: Option<Name>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Tournament)]
struct TournamentView {
    #[schema(value_type = String, example = "K7MPQ4")]
    code: Code,
    /// Rises with each saved change. A player's `state` may change without it.
    version: i64,
    #[schema(value_type = String)]
    title: Name,
    /// Given only when true: `title` is the word for a tournament in the organiser's language.
    #[serde(skip_serializing_if = "Not::not")]
    #[schema(required = false)]
    untitled: bool,
    /// Its place in its series, from 1.
    series_number: i64,
    /// The tournament that follows it in its series. Null for all but its organiser and players.
    #[schema(required)]
    next: Option<Link>,
    /// As `next`, for the later tournament that has not finished.
    #[schema(required)]
    upcoming: Option<Link>,
    status: Status,
    locked: bool,
    #[schema(format = DateTime)]
    created_at: String,
    /// When the pairing stops, or stopped. Null before the start.
    #[schema(required, format = DateTime)]
    ends_at: Option<String>,
    /// Since when the organiser has paused the pairing and the countdown, or null. Resuming puts off `ends_at`.
    #[schema(required, format = DateTime)]
    paused_at: Option<String>,
    player_count: usize,
    /// How many players are `playing`.
    playing_count: usize,
    /// How many players are `ready`.
    ready_count: usize,
    rule: TournamentRule,
    /// In rank order, and then in order of joining.
    players: Vec<Standing>,
    /// Given only to the organiser, and only if there are any: up to 50 whom `restore` can let back in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    removed: Vec<Removed>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = TournamentLink)]
struct Link {
    #[schema(value_type = String)]
    code: Code,
}

#[derive(Serialize, ToSchema)]
#[schema(as = RemovedPlayer)]
struct Removed {
    id: String,
    points: u32,
    games: usize,
}

#[derive(Serialize, ToSchema)]
struct TournamentRule {
    size: u8,
    win_length: u8,
    #[schema(value_type = u8)]
    minutes: Minutes,
    move_seconds: u16,
    names: Names,
}

#[derive(Serialize, ToSchema)]
struct Standing {
    #[serde(flatten)]
    #[schema(inline)]
    row: Row,
    /// Given only with the whole standings.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    details: Option<Details>,
}

impl YourTournament {
    pub fn new(tournament: &Tournament, standings: &Standings, visitor: &Identity, rows: Rows) -> Self {
        Self::for_seat(tournament, standings, visitor, tournament.seat_of(visitor), rows)
    }

    /// What someone who follows the tournament is sent. A player needs only the leaders.
    pub fn update(tournament: &Tournament, standings: &Standings, visitor: &Identity, seat: Seat) -> Self {
        let rows = if seat.is_none() || tournament.is_organiser(visitor) { Rows::All } else { Rows::Leaders };
        Self::for_seat(tournament, standings, visitor, seat, rows)
    }

    pub fn known_as(mut self, name: Option<Name>) -> Self {
        self.you.known_as = name;
        self
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.tournament.players.iter().map(|standing| &standing.row)
    }

    fn for_seat(
        tournament: &Tournament,
        standings: &Standings,
        visitor: &Identity,
        seat: Seat,
        rows: Rows,
    ) -> Self {
        let is_organiser = tournament.is_organiser(visitor);
        let player = seat.map(|number| &tournament.players[number]);
        let link =
            |code: Option<Code>| code.filter(|_| is_organiser || seat.is_some()).map(|code| Link { code });
        let you = You {
            organiser: is_organiser,
            player: player.map(|player| player.id.clone()),
            room: seat.and_then(|number| tournament.room_of(number)),
            removed: seat.is_none() && tournament.has_removed(visitor),
            site_full: tournament.site_full && is_organiser,
            name_withheld: player.is_some_and(|player| player.name_withheld),
            renamed: player.is_some_and(|player| player.renamed),
            known_as: None,
        };
        let count = if rows == Rows::All { usize::MAX } else { LEADERS };
        let own = seat.and_then(|number| standings.place_of(number)).filter(|&place| place >= count);
        let shown = standings.rows.iter().take(count).chain(own.map(|place| &standings.rows[place]));
        let standing = |(row, details): &(Row, Details)| Standing {
            row: row.clone(),
            details: (rows == Rows::All).then(|| details.clone()),
        };
        let settings = &tournament.settings;
        let tournament = TournamentView {
            code: tournament.code,
            version: tournament.version,
            title: settings.title.clone(),
            untitled: tournament.is_untitled,
            series_number: tournament.series.number,
            next: link(standings.later.next),
            upcoming: link(standings.later.upcoming),
            status: tournament.status,
            locked: tournament.locked,
            created_at: tournament.created_at.rfc3339_millis(),
            ends_at: tournament.ends_at.map(Timestamp::rfc3339_millis),
            paused_at: tournament.paused_at.map(Timestamp::rfc3339_millis),
            player_count: standings.rows.len(),
            playing_count: standings.playing_count,
            ready_count: standings.ready_count,
            rule: TournamentRule {
                size: settings.size.width(),
                win_length: settings.size.win_length(),
                minutes: settings.minutes,
                move_seconds: settings.allowance.seconds(),
                names: settings.names,
            },
            players: shown.map(standing).collect(),
            removed: if is_organiser { removed_from(tournament) } else { Vec::new() },
        };
        Self { you, tournament }
    }
}

/// Those with most games first, and then the last to have joined.
fn removed_from(tournament: &Tournament) -> Vec<Removed> {
    let mut players: Vec<_> = tournament.players.iter().rev().filter(|player| player.can_return()).collect();
    players.sort_by_key(|player| Reverse(player.played.len()));
    let shown = players.into_iter().take(MAX_REMOVED);
    shown
        .map(|player| Removed { id: player.id.clone(), points: player.points(), games: player.played.len() })
        .collect()
}
