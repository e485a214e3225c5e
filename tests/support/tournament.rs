use std::time::Duration;

use super::{Answer, Refusal, Room, Site, Socket, Table, Value, Visitor, eventually, json};

/// How long a result is on show before its players are paired again.
pub const RESULT_TIME: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Tournament {
    pub code: String,
    pub organiser: Visitor,
}

/// Someone who has joined a tournament, and has its socket open.
pub struct Player {
    pub id: String,
    pub visitor: Visitor,
    pub socket: Socket,
}

impl Site {
    /// A tournament of Teacher's on 3×3, with the longest move clock. The site's clock is held from here on.
    pub async fn tournament(&self) -> Tournament {
        self.tournament_with(json!({"size": 3, "move_seconds": 120})).await
    }

    pub async fn tournament_with(&self, settings: Value) -> Tournament {
        let organiser = self.member("Teacher").await;
        self.clock.hold();
        Tournament::create(&organiser, settings).await
    }

    /// Moves the clock on. The players' sockets first show that they are alive, as a browser's would.
    pub async fn pass(&self, time: Duration, players: impl IntoIterator<Item = &mut Player>) {
        for player in players {
            assert_eq!(player.socket.ask(json!({"type": "ping"})).await, "ok");
        }
        self.clock.advance(time);
    }
}

impl Tournament {
    pub async fn create(organiser: &Visitor, settings: Value) -> Self {
        let created = organiser.post("/tournaments", settings).await.unwrap();
        Self { code: created["tournament"]["code"].as_str().unwrap().into(), organiser: organiser.clone() }
    }

    /// Ends this one, and gives the next of its series.
    pub async fn again(&self) -> Self {
        self.order("end").await;
        Self::create(&self.organiser, json!({"follows": self.code})).await
    }

    /// The codes of its series.
    pub async fn series(&self) -> Vec<String> {
        let series = self.organiser.get(&self.path("/series")).await.unwrap();
        let all = series["tournaments"].as_array().unwrap();
        all.iter().map(|each| each["tournament"]["code"].as_str().unwrap().into()).collect()
    }

    /// The same tournament and organiser, at another address.
    pub fn at(&self, url: &str) -> Self {
        Self { code: self.code.clone(), organiser: self.organiser.at(url) }
    }

    /// Under the API's prefix. `rest` is empty, or such as `/games`.
    pub fn path(&self, rest: &str) -> String {
        format!("/tournaments/{}{rest}", self.code)
    }

    /// A new browser.
    pub fn stranger(&self) -> Visitor {
        Visitor::default().at(&self.organiser.url)
    }

    pub async fn look(&self, visitor: &Visitor) -> Answer {
        visitor.get(&self.path("")).await
    }

    pub async fn state(&self) -> Value {
        self.look(&self.organiser).await.unwrap()["tournament"].take()
    }

    /// Asks until the tournament is as described.
    pub async fn until(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        let mut state = Value::Null;
        eventually(what, async || {
            state = self.state().await;
            holds(&state)
        })
        .await;
        state
    }

    /// Waits for every game that has begun to be counted.
    pub async fn settled(&self) -> Value {
        self.until("the games to be counted", |state| state["playing_count"] == 0).await
    }

    pub async fn join(&self, visitor: &Visitor, name: &str) -> Answer {
        visitor.post(&self.path("/join"), json!({"name": name})).await
    }

    /// Joins a guest who opens no socket, and gives their id.
    pub async fn add(&self, name: &str) -> String {
        self.join(&self.stranger(), name).await.unwrap()["you"]["player"].as_str().unwrap().into()
    }

    /// Opens a socket, and reads the first state.
    pub async fn connect(&self, visitor: &Visitor) -> Answer<Socket> {
        let mut socket = visitor.upgrade(&self.path("/socket")).await?;
        assert_eq!(socket.try_next().await.map_err(Refusal::silence)?["type"], "state");
        Ok(socket)
    }

    pub async fn enter(&self, visitor: &Visitor, name: &str) -> Player {
        let id = self.join(visitor, name).await.unwrap()["you"]["player"].as_str().unwrap().into();
        Player { id, visitor: visitor.clone(), socket: self.connect(visitor).await.unwrap() }
    }

    /// Guests, who join in this order. At the start, the first opens against the second, and so on.
    pub async fn guests<const N: usize>(&self, names: [&str; N]) -> [Player; N] {
        let mut players = Vec::new();
        for name in names {
            players.push(self.enter(&self.stranger(), name).await);
        }
        players.try_into().ok().unwrap()
    }

    pub async fn command(&self, command: Value) -> Answer {
        self.organiser.post(&self.path("/commands"), command).await
    }

    /// Sends a command of the organiser's that needs nothing but its type, and gives the tournament.
    pub async fn order(&self, kind: &str) -> Value {
        self.command(json!({"type": kind})).await.unwrap()["tournament"].take()
    }

    pub async fn delete(&self) -> Answer {
        self.organiser.call(&format!("DELETE {}", self.path("")), Value::Null).await
    }

    /// The newest page of its finished games.
    pub async fn games(&self) -> Vec<Value> {
        serde_json::from_value(self.organiser.get(&self.path("/games")).await.unwrap()["games"].take())
            .unwrap()
    }

    /// Every page of its finished games, oldest first.
    pub async fn all_games(&self) -> Vec<Value> {
        let (mut games, mut next) = (Vec::new(), json!(""));
        while let Some(before) = next.as_str() {
            let mut page = self.organiser.get(&self.path(&format!("/games?before={before}"))).await.unwrap();
            games.append(page["games"].as_array_mut().unwrap());
            next = page["next"].take();
        }
        games.reverse();
        games
    }

    /// Waits for these two to be playing each other, with these marks.
    pub async fn table(&self, x: &Player, o: &Player) -> Table {
        let room_of = |state: &Value, player: &Player| row_of(state, &player.id)["details"]["room"].clone();
        let state = self.until("a pairing", |state| room_of(state, x).is_string()).await;
        assert_eq!(room_of(&state, x), room_of(&state, o), "{state}");
        let room = Room(room_of(&state, x).as_str().unwrap().into());
        assert_eq!(x.visitor.look(&room).await.unwrap()["you"], "host");
        Table { room, host: x.visitor.clone(), guest: o.visitor.clone() }
    }
}

impl Player {
    /// Waits for the socket to name a room.
    pub async fn room(&mut self) -> Room {
        self.socket.read_until(|socket| socket.you["room"].is_string()).await;
        Room(self.socket.you["room"].as_str().unwrap().into())
    }

    pub async fn pause(&mut self, paused: bool) {
        assert_eq!(self.socket.ask(json!({"type": "pause", "paused": paused})).await, "ok");
    }
}

/// One field of each row of the standings.
pub fn column(tournament: &Value, field: &str) -> Value {
    tournament["players"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

/// Null if the player is not listed.
pub fn row_of<'a>(tournament: &'a Value, id: &str) -> &'a Value {
    tournament["players"].as_array().unwrap().iter().find(|row| row["id"] == id).unwrap_or(&Value::Null)
}
