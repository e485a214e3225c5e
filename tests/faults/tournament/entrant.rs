//! A client that follows a tournament and plays its games, through any server, and writes down every state.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::checker::{Seen, Standings};
use crate::player::{Arena, LOOK_INTERVAL, RECONNECT_PAUSE, Sighting, random_move};
use crate::support::*;

pub struct Entrant {
    pub visitor: Visitor,
    pub tournament: Tournament,
    /// In each game, they let the clock run out after this many moves of their own.
    pub stops_after: Option<usize>,
    /// In milliseconds, for each move.
    pub max_thought: u64,
    pub arena: Arc<Arena>,
}

impl Entrant {
    pub async fn play(self, randoms: [TestRng; 2]) -> Seen {
        let (tell, told) = watch::channel(None);
        let [first, second] = randoms;
        let (standings, rooms) = tokio::join!(self.follow(tell, first), self.play_games(told, second));
        Seen { standings, rooms }
    }

    async fn follow(&self, room: watch::Sender<Option<String>>, mut random: TestRng) -> Vec<Standings> {
        let mut seen = Vec::new();
        while !self.arena.is_over.load(Relaxed) {
            let visitor = self.arena.route(&self.visitor, &mut random);
            if let Ok(socket) = self.tournament.connect(&visitor).await {
                self.stay(socket, &room, &mut seen).await;
            }
            sleep(RECONNECT_PAUSE).await;
        }
        seen
    }

    async fn stay(
        &self,
        mut socket: Socket,
        room: &watch::Sender<Option<String>>,
        seen: &mut Vec<Standings>,
    ) {
        while !self.arena.is_over.load(Relaxed) {
            let now = Standings::of(&socket.you, &socket.tournament);
            let player = now.player.as_ref().expect("a place was lost");
            let mut rows = socket.tournament["players"].as_array().unwrap().iter();
            if rows.any(|row| row["id"] == *player && row["state"] == "paused") {
                socket.send(json!({"type": "pause", "paused": false})).await;
            }
            if seen.last() != Some(&now) {
                let has_result = seen.last().is_some_and(|last| last.games_played() < now.games_played());
                self.arena.results.fetch_add(usize::from(has_result), Relaxed);
                room.send_replace(now.room.clone());
                seen.push(now);
            }
            if let Ok(Err(_)) = timeout(LOOK_INTERVAL, socket.try_next()).await {
                return;
            }
        }
    }

    async fn play_games(&self, room: watch::Receiver<Option<String>>, mut random: TestRng) -> Vec<Sighting> {
        let mut seen = Vec::new();
        while !self.arena.is_over.load(Relaxed) {
            let visitor = self.arena.route(&self.visitor, &mut random);
            let code = room.borrow().clone();
            if let Some(code) = code
                && let Ok(socket) = visitor.connect(&Room(code)).await
            {
                self.play_game(socket, &mut random, &mut seen).await;
            }
            sleep(RECONNECT_PAUSE).await;
        }
        seen
    }

    async fn play_game(&self, mut socket: Socket, random: &mut TestRng, seen: &mut Vec<Sighting>) {
        let seat = socket.you.as_str().unwrap().to_owned();
        assert_ne!(seat, "spectator", "a player was sent to someone else's game");
        let mut answered = None;
        while !self.arena.is_over.load(Relaxed) {
            let now = Sighting::of(&socket.room);
            if seen.last() != Some(&now) {
                seen.push(now.clone());
            }
            if now.game.is_some() {
                return;
            }
            if answered.replace(now.version) != Some(now.version)
                && self.stops_after != Some(now.moves.len() / 2)
                && let Some(command) = random_move(&socket.room, &seat, &now, random)
            {
                sleep(Duration::from_millis(random.next_u64() % self.max_thought)).await;
                socket.send(command).await;
            }
            match timeout(LOOK_INTERVAL, socket.try_next()).await {
                Ok(Err(_)) => return,
                Ok(Ok(message)) if message["code"] == "unavailable" => answered = None,
                _ => {}
            }
        }
    }
}
