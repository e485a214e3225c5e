//! Holds what a tournament's players saw, and its final standings, against its recorded games.

use std::collections::{BTreeMap, HashMap};

use crate::checker;
use crate::player::Sighting;
use crate::support::*;

/// All that one player saw.
pub struct Seen {
    pub standings: Vec<Standings>,
    pub rooms: Vec<Sighting>,
}

/// What one state said about the tournament.
#[derive(Clone, Debug, PartialEq)]
pub struct Standings {
    pub version: u64,
    /// Who was looking, and the room of their game in play.
    pub player: Option<String>,
    pub room: Option<String>,
    /// By player.
    pub scores: BTreeMap<String, Score>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    pub points: u64,
    wins: u64,
    draws: u64,
    losses: u64,
}

#[derive(Clone)]
pub struct Stored {
    /// In milliseconds, for each player's first move.
    pub first_allowance: i64,
    pub standings: Standings,
    /// Oldest first.
    pub games: Vec<Game>,
    /// Every room that the tournament opened.
    pub rooms: checker::Stored,
}

#[derive(Clone, Debug)]
pub struct Game {
    pub id: String,
    pub players: [String; 2],
    pub winner: Option<String>,
    pub finished_at: i64,
}

impl Standings {
    pub fn of(you: &Value, tournament: &Value) -> Self {
        let score = |row: &Value| {
            let [points, wins, draws, losses] =
                ["points", "wins", "draws", "losses"].map(|field| row[field].as_u64().unwrap());
            (row["id"].as_str().unwrap().into(), Score { points, wins, draws, losses })
        };
        Self {
            version: tournament["version"].as_u64().unwrap(),
            player: you["player"].as_str().map(Into::into),
            room: you["room"].as_str().map(Into::into),
            scores: tournament["players"].as_array().unwrap().iter().map(score).collect(),
        }
    }

    /// By the player who was looking.
    pub fn games_played(&self) -> usize {
        self.player.as_ref().map_or(0, |player| self.scores[player].games())
    }
}

impl Score {
    fn of<'a>(player: &str, games: impl Iterator<Item = &'a Game>) -> Self {
        let mut score = Self::default();
        for game in games {
            match &game.winner {
                None => score.draws += 1,
                Some(winner) if winner == player => score.wins += 1,
                Some(_) => score.losses += 1,
            }
        }
        Self { points: 3 * score.wins + score.draws, ..score }
    }

    fn games(self) -> usize {
        (self.wins + self.draws + self.losses) as usize
    }
}

impl Game {
    pub fn of(game: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let sides = [&game["host"], &game["guest"]];
        let winner = sides.into_iter().find(|side| side["mark"] == game["result"]["winner"]);
        Self {
            id: text(&game["id"]),
            players: sides.map(|side| text(&side["player"])),
            winner: winner.map(|side| text(&side["player"])),
            finished_at: millis_of(&game["finished_at"]),
        }
    }
}

impl Stored {
    fn games_of(&self, player: &str) -> impl Iterator<Item = &Game> {
        self.games.iter().filter(move |game| game.players.iter().any(|id| id == player))
    }

    fn game_in(&self, room: &str) -> Option<&String> {
        self.rooms.rooms.get(room)?.game.as_ref()
    }
}

/// Gives every broken promise, those of the rooms included.
pub fn check(clients: &[Seen], stored: &Stored) -> Vec<String> {
    let rooms = clients.iter().flat_map(|seen| seen.rooms.chunk_by(|a, b| a.code == b.code));
    let mut findings = checker::check(&Vec::from_iter(rooms.map(<[_]>::to_vec)), &stored.rooms);
    for seen in clients {
        let went_back = seen.standings.windows(2).filter(|pair| pair[1].version < pair[0].version);
        findings.extend(went_back.map(|pair| format!("the tournament went back: {pair:?}")));
        findings.extend(seen.standings.iter().flat_map(|standings| check_sighting(standings, stored)));
    }

    for (player, score) in &stored.standings.scores {
        if *score != Score::of(player, stored.games_of(player)) {
            findings.push(format!("the final score of {player} is not their recorded games: {score:?}"));
        }
    }
    let unfinished = stored.rooms.rooms.values().filter(|room| room.game.is_none());
    findings.extend(unfinished.map(|room| format!("a game outlasted the tournament: {room:?}")));
    findings.extend(check_overlaps(clients, stored));
    findings
}

/// A score of so many games must be that of the player's first so many, and their room that of the next.
fn check_sighting(seen: &Standings, stored: &Stored) -> Vec<String> {
    let mut findings = Vec::new();
    for (player, score) in &seen.scores {
        if *score != Score::of(player, stored.games_of(player).take(score.games())) {
            findings.push(format!("a score that was seen for {player} is not in their games: {score:?}"));
        }
    }
    if let (Some(player), Some(room)) = (&seen.player, &seen.room) {
        let next = stored.games_of(player).nth(seen.games_played());
        if next.is_none_or(|game| Some(&game.id) != stored.game_in(room)) {
            findings.push(format!("{player} was sent to {room}, which is not their next game: {next:?}"));
        }
    }
    findings
}

/// A room's first deadline shows when it opened. One that nobody saw so early had opened by its end.
fn check_overlaps(clients: &[Seen], stored: &Stored) -> Vec<String> {
    let first_states = clients.iter().flat_map(|seen| &seen.rooms).filter(|room| room.version == 1);
    let opened_at: HashMap<_, _> = first_states
        .filter_map(|room| Some((stored.game_in(&room.code)?, room.deadline? - stored.first_allowance)))
        .collect();
    let mut findings = Vec::new();
    for player in stored.standings.scores.keys() {
        for (game, next) in stored.games_of(player).zip(stored.games_of(player).skip(1)) {
            let free_at = game.finished_at + RESULT_TIME.as_millis() as i64;
            if *opened_at.get(&next.id).unwrap_or(&next.finished_at) < free_at {
                findings.push(format!("{player} was paired before they were free: {game:?}, then {next:?}"));
            }
        }
    }
    findings
}
