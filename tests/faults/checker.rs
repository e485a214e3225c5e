//! Holds what the clients saw against what is stored.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::player::Sighting;
use crate::support::{Value, millis_of};

/// Of the clocked rooms and the tournament, in milliseconds.
pub const ALLOWANCE: i64 = 3_000;
const GRACE: i64 = 1_000;

#[derive(Clone)]
pub struct Stored {
    pub rooms: HashMap<String, Sighting>,
    /// The moves of each recorded game, by its id.
    pub games: HashMap<String, Vec<String>>,
    /// When time was called in each game that ended so, by its id.
    pub timeouts: HashMap<String, i64>,
    /// When no time may be called: while the players had no network, or the site was down, and for an allowance after that.
    pub outages: Vec<Range<i64>>,
}

impl Stored {
    /// From rooms and games as the API gives them.
    pub fn new(rooms: &[Value], games: &[Value], outages: &[Range<i64>]) -> Self {
        let id = |game: &Value| game["id"].as_str().unwrap().to_owned();
        let moves = |game: &Value| serde_json::from_value(game["moves"].clone()).unwrap();
        let rooms = rooms.iter().map(|seated| Sighting::of(&seated["room"]));
        let timeouts = games.iter().filter(|game| game["result"]["cause"] == "timeout");
        Self {
            rooms: rooms.map(|room| (room.code.clone(), room)).collect(),
            games: games.iter().map(|game| (id(game), moves(game))).collect(),
            timeouts: timeouts.map(|game| (id(game), millis_of(&game["finished_at"]))).collect(),
            outages: outages.to_vec(),
        }
    }

    pub fn moves(&self) -> usize {
        let unfinished = self.rooms.values().filter(|room| room.game.is_none()).map(|room| &room.moves);
        self.games.values().chain(unfinished).map(Vec::len).sum()
    }
}

/// Gives every broken promise.
pub fn check(clients: &[Vec<Sighting>], stored: &Stored) -> Vec<String> {
    let mut findings = Vec::new();
    for pair in
        clients.iter().flat_map(|seen| seen.windows(2)).filter(|pair| pair[1].version < pair[0].version)
    {
        findings.push(format!("a version went back: {pair:?}"));
    }

    let all = || clients.iter().flatten().chain(stored.rooms.values());
    let (mut by_version, mut endings) = (HashMap::new(), HashMap::new());
    for seen in all() {
        if *by_version.entry((&seen.code, seen.version)).or_insert(seen) != seen {
            findings.push(format!("one version differs between two sightings: {seen:?}"));
        }
        if let Some(game) = &seen.game {
            if *endings.entry((&seen.code, seen.round)).or_insert(game) != game {
                findings.push(format!("one round has two results: {seen:?}"));
            }
            if stored.games.get(game) != Some(&seen.moves) {
                findings.push(format!("a result is missing: {seen:?}"));
            }
        }
    }

    // Both players must see a result to ask for the next round, so every past round has a known game.
    for seen in all() {
        let Some(room) = stored.rooms.get(&seen.code) else {
            findings.push(format!("a room is missing: {seen:?}"));
            continue;
        };
        let past = endings.get(&(&seen.code, seen.round)).and_then(|game| stored.games.get(*game));
        let kept = if seen.round == room.round { Some(&room.moves) } else { past };
        if seen.version > room.version || !kept.is_some_and(|moves| moves.starts_with(&seen.moves)) {
            findings.push(format!("a move is missing: {seen:?}"));
        }
        if seen.rounds_scored != seen.round - u64::from(seen.game.is_none()) {
            findings.push(format!("the score is not the rounds played: {seen:?}"));
        }
    }

    for seen in all() {
        let Some(&game) = endings.get(&(&seen.code, seen.round)) else { continue };
        // A tournament allows longer for each player's first move, so the next deadline may be sooner.
        if seen.moves.len() < 2 && stored.games.get(game) != Some(&seen.moves) {
            continue;
        }
        let called_at = stored.timeouts.get(game);
        if called_at.zip(seen.deadline).is_some_and(|(&called_at, deadline)| called_at < deadline + GRACE) {
            findings.push(format!("time was called early, at {called_at:?}: {seen:?}"));
        }
    }
    for (game, called_at) in &stored.timeouts {
        let spoilt = stored.outages.iter().filter(|outage| outage.contains(called_at));
        findings.extend(
            spoilt.map(|outage| format!("{game} was lost on time at {called_at}, by the outage {outage:?}")),
        );
    }

    let known: HashSet<_> = endings.into_values().collect();
    let extra = stored.games.keys().filter(|game| !known.contains(game));
    findings.extend(extra.map(|game| format!("a round is recorded twice, as {game}")));
    findings
}
