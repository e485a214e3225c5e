//! One player of a tournament, with a socket to it and another to each game. Any refusal or close is a panic.

use std::time::Duration;

use noughts::Size;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use tokio::time::sleep;

use crate::support::*;

const MOVE_INTERVAL: Duration = Duration::from_secs(1);

/// What a player was sent, from the start of the tournament to its finish.
pub struct Record {
    pub bytes: usize,
    pub games: Vec<Played>,
}

pub struct Played {
    /// Of the recorded game.
    pub id: String,
    /// When the room's first state arrived.
    pub had_at: i64,
    pub moves_sent: usize,
    /// The longest from sending a move to seeing it, in milliseconds.
    pub slowest_move: i64,
    pub was_told_of_outage: bool,
    bytes: usize,
}

/// Reads the tournament's socket until it has finished, and plays any game that it names.
pub async fn follow(visitor: Visitor, mut socket: Socket, seed: usize) -> Record {
    let (mut games, mut last_room, mut before_start) = (Vec::new(), Value::Null, 0);
    while socket.tournament["status"] != "finished" {
        if socket.tournament["status"] == "waiting" {
            before_start = socket.received;
        }
        if let Some(code) = socket.you["room"].as_str().filter(|&code| last_room != code) {
            let ends_at = millis_of(&socket.tournament["ends_at"]);
            let words = [seed, games.len(), 0, 0].map(|word| (word as u64).to_le_bytes());
            let random = TestRng::from_seed(RngAlgorithm::ChaCha, words.as_flattened());
            games.push(tokio::spawn(play(visitor.clone(), Room(code.into()), ends_at, random)));
            last_room = code.into();
        }
        next_state(&mut socket).await;
    }
    let games = futures_util::future::try_join_all(games).await.unwrap();
    let in_rooms: usize = games.iter().map(|game| game.bytes).sum();
    Record { bytes: socket.received - before_start + in_rooms, games }
}

/// Moves at random, and resigns once the tournament's time is up, so that the load ends together.
async fn play(visitor: Visitor, room: Room, ends_at: i64, mut random: TestRng) -> Played {
    let mut socket = visitor.socket(&room).await;
    let (had_at, seat) = (now(), socket.you.as_str().unwrap().to_owned());
    let (mut answered, mut moves_sent) = (None, 0);
    let (mut sent_at, mut slowest_move, mut was_told_of_outage) = (None, 0, false);
    while socket.room["result"].is_null() {
        let moves: Vec<String> = serde_json::from_value(socket.room["moves"].clone()).unwrap();
        let ply = moves.len();
        if socket.room["turn"] == socket.room[&seat]["mark"] && answered.replace(ply) != Some(ply) {
            // In step, the games would share their commits, as real ones do not.
            let part = if ply == 0 { random.next_u32() % 1_000 } else { 1_000 };
            sleep(MOVE_INTERVAL * part / 1_000).await;
            let size = Size::new(socket.room["rule"]["size"].as_u64().unwrap() as u8).unwrap();
            let squares = size.squares().map(|square| square.to_string());
            let free: Vec<_> = squares.filter(|name| !moves.contains(name)).collect();
            let square = &free[random.next_u32() as usize % free.len()];
            let kind = if now() < ends_at { "move" } else { "resign" };
            moves_sent += usize::from(kind == "move");
            socket.send(json!({"type": kind, "square": square, "round": 1, "ply": ply, "id": ply})).await;
            sent_at = Some(now());
        }
        next_state(&mut socket).await;
        slowest_move = slowest_move.max(sent_at.take().map_or(0, |at| now() - at));
        was_told_of_outage |= socket.room["deadline_extended"] == true;
    }
    assert_ne!(socket.room["result"]["cause"], "timeout");
    let id = socket.room["result"]["game"].as_str().unwrap().to_owned();
    Played { id, had_at, moves_sent, slowest_move, was_told_of_outage, bytes: socket.received }
}

async fn next_state(socket: &mut Socket) {
    loop {
        let message = socket.try_next().await.expect("the socket is open");
        if message["type"] == "state" {
            return;
        }
        assert_eq!(message["type"], "ok", "{message}");
    }
}
