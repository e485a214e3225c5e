//! A client that plays at random, reconnects to any server by socket or by polling, and writes down every state.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use noughts::Size;
use proptest::prelude::Rng;
use proptest::test_runner::TestRng;
use tokio::time::{sleep, timeout};

use crate::support::*;

pub const RECONNECT_PAUSE: Duration = Duration::from_millis(50);
/// How often a client whose socket is quiet looks whether the run is over.
pub const LOOK_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Arena {
    pub urls: Mutex<Vec<String>>,
    pub is_over: AtomicBool,
    moves: AtomicUsize,
    /// How often a player of the tournament has seen a new result of their own in its standings.
    pub results: AtomicUsize,
}

impl Arena {
    pub async fn wait_for_moves(&self, count: usize) {
        let goal = self.moves.load(Relaxed) + count;
        eventually("play to go on", async || self.moves.load(Relaxed) >= goal).await;
    }

    pub async fn wait_for_results(&self, count: usize) {
        let goal = self.results.load(Relaxed) + count;
        eventually("the tournament to go on", async || self.results.load(Relaxed) >= goal).await;
    }

    /// The visitor at any server. One time in three they poll, and then each request goes to the next server.
    pub fn route(&self, visitor: &Visitor, random: &mut TestRng) -> Visitor {
        let urls = self.urls.lock().unwrap();
        let visitor = visitor.at(&urls[random.next_u32() as usize % urls.len()]);
        if random.next_u32().is_multiple_of(3) { visitor.polling(&urls) } else { visitor }
    }
}

/// What one state said about the game.
#[derive(Clone, Debug, PartialEq)]
pub struct Sighting {
    pub code: String,
    pub version: u64,
    pub round: u64,
    pub moves: Vec<String>,
    pub game: Option<String>,
    /// The wins of both, and the draws.
    pub rounds_scored: u64,
    pub deadline: Option<i64>,
}

impl Sighting {
    pub fn of(room: &Value) -> Self {
        Self {
            code: room["code"].as_str().unwrap().into(),
            version: room["version"].as_u64().unwrap(),
            round: room["round"].as_u64().unwrap(),
            moves: serde_json::from_value(room["moves"].clone()).unwrap(),
            game: room["result"]["game"].as_str().map(Into::into),
            rounds_scored: [&room["host"]["wins"], &room["guest"]["wins"], &room["draws"]]
                .iter()
                .flat_map(|count| count.as_u64())
                .sum(),
            deadline: room["deadline"].is_string().then(|| millis_of(&room["deadline"])),
        }
    }
}

pub async fn play(
    player: Visitor,
    room: Room,
    arena: std::sync::Arc<Arena>,
    mut random: TestRng,
) -> Vec<Sighting> {
    let mut seen = Vec::new();
    while !arena.is_over.load(Relaxed) {
        if let Ok(socket) = arena.route(&player, &mut random).connect(&room).await {
            stay(socket, &arena, &mut random, &mut seen).await;
        }
        sleep(RECONNECT_PAUSE).await;
    }
    seen
}

async fn stay(mut socket: Socket, arena: &Arena, random: &mut TestRng, seen: &mut Vec<Sighting>) {
    let seat = socket.you.as_str().unwrap().to_owned();
    assert_ne!(seat, "spectator", "a seat was lost");
    let mut answered = None;
    while !arena.is_over.load(Relaxed) {
        let now = Sighting::of(&socket.room);
        if seen.last() != Some(&now) {
            let is_theirs = socket.room["turn"] == socket.room[&seat]["mark"] && !now.moves.is_empty();
            arena.moves.fetch_add(usize::from(is_theirs), Relaxed);
            seen.push(now.clone());
        }
        if answered.replace(now.version) != Some(now.version)
            && let Some(command) = next_command(&socket.room, &seat, &now, random)
        {
            socket.send(command).await;
        }
        match timeout(LOOK_INTERVAL, socket.try_next()).await {
            Ok(Err(_)) => return,
            Ok(Ok(message)) if message["code"] == "unavailable" => answered = None,
            _ => {}
        }
    }
}

fn next_command(room: &Value, seat: &str, now: &Sighting, random: &mut TestRng) -> Option<Value> {
    if now.game.is_some() {
        return (room[seat]["rematch"] == false).then(|| json!({"type": "rematch", "round": now.round}));
    }
    // A few turns are let run out. Which ones depends on the room alone, so that reconnecting changes nothing.
    if now.deadline.is_some() && now.round % 3 == 1 && now.moves.len() == 3 {
        return None;
    }
    random_move(room, seat, now, random)
}

/// Now and then it is a resignation. `None` if it is not the seat's turn.
pub fn random_move(room: &Value, seat: &str, now: &Sighting, random: &mut TestRng) -> Option<Value> {
    let size = Size::new(room["rule"]["size"].as_u64()? as u8)?;
    let free: Vec<_> =
        size.squares().map(|square| square.to_string()).filter(|name| !now.moves.contains(name)).collect();
    let kind = if random.next_u32().is_multiple_of(100) { "resign" } else { "move" };
    let square = &free[random.next_u32() as usize % free.len()];
    (room["turn"] == room[seat]["mark"])
        .then(|| json!({"type": kind, "square": square, "round": now.round, "ply": now.moves.len()}))
}
