use std::fmt;

use super::{Socket, Value, Visitor, json};

/// On 3×3, for whoever opens.
pub const X_WINS: &str = "a1 a2 b1 b2 c1";
pub const DRAW: &str = "a1 b2 c3 b1 b3 a3 c1 c2 a2";
/// Every line holds both marks, and one square is left.
pub const NO_LINES: &str = "a1 b1 b2 a2 c2 c1 a3 c3";

/// A room's code.
#[derive(Clone, Debug)]
pub struct Room(pub String);

impl Room {
    pub fn of(seated: &Value) -> Self {
        Self(seated["room"]["code"].as_str().unwrap().into())
    }

    /// Under the API's prefix.
    pub fn path(&self) -> String {
        format!("/rooms/{self}")
    }
}

/// One of the API's times, in milliseconds since 1970.
pub fn millis_of(time: &Value) -> i64 {
    let time =
        time::OffsetDateTime::parse(time.as_str().unwrap(), &time::format_description::well_known::Rfc3339);
    (time.unwrap().unix_timestamp_nanos() / 1_000_000) as i64
}

impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A room with both seats taken.
#[derive(Clone)]
pub struct Table {
    pub room: Room,
    pub host: Visitor,
    pub guest: Visitor,
}

impl Table {
    pub async fn new(host: &Visitor, size: u8) -> Self {
        Self::seat(host, host.create_room(size).await, Visitor::default().at(&host.url)).await
    }

    /// A 3×3 room with a move clock.
    pub async fn clocked(host: &Visitor, seconds: u64) -> Self {
        let created =
            host.post("/rooms", json!({"size": 3, "starter": "host", "move_seconds": seconds})).await;
        Self::seat(host, Room::of(&created.unwrap()), Visitor::default().at(&host.url)).await
    }

    pub async fn seat(host: &Visitor, room: Room, guest: Visitor) -> Self {
        guest.join(&room, "Guest").await.unwrap();
        Self { room, host: host.clone(), guest }
    }

    /// The same browsers, at another address.
    pub fn at(&self, url: &str) -> Self {
        Self { room: self.room.clone(), host: self.host.at(url), guest: self.guest.at(url) }
    }

    pub async fn guest_socket(&self) -> Socket {
        self.guest.socket(&self.room).await
    }

    pub async fn state(&self) -> Value {
        self.host.look(&self.room).await.unwrap()["room"].take()
    }

    /// Plays each square for whoever is to move, and gives the room.
    pub async fn play(&self, squares: &str) -> Value {
        let mut state = self.state().await;
        for square in squares.split(' ') {
            let mover = if state["turn"] == "x" { &self.host } else { &self.guest };
            state = mover.play(&self.room, square).await.unwrap()["room"].take();
        }
        state
    }

    /// Plays to the end, and gives the API's path to the recorded game.
    pub async fn finish(&self, squares: &str) -> String {
        format!("/games/{}", self.play(squares).await["result"]["game"].as_str().unwrap())
    }

    pub async fn rematch(&self) -> Value {
        self.host.order(&self.room, "rematch").await.unwrap();
        self.guest.order(&self.room, "rematch").await.unwrap()["room"].take()
    }
}

pub fn seat_token(link: &Value) -> &str {
    link["url"].as_str().unwrap().split_once("#seat=").unwrap().1
}

pub fn game_id(path: &str) -> &str {
    path.strip_prefix("/games/").unwrap()
}
