//! One player's socket, in each server's own protocol.

use std::sync::atomic::{AtomicU8, Ordering};

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use tokio::net::{TcpSocket, TcpStream};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::support::json;

/// The first byte of each Colyseus message that we meet.
const JOIN: u8 = 10;
const ROOM_DATA: u8 = 13;
const STATE: u8 = 14;
const PATCH: u8 = 15;

pub enum Dialect {
    Noughts,
    Colyseus,
    Boardgame { game: String, seat: String, credentials: String },
    Relay,
}

/// The game as a player has been told it.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
pub struct Seen {
    pub round: u32,
    /// The squares, run together.
    pub moves: String,
    pub result: String,
}

pub struct Player {
    socket: WebSocketStream<TcpStream>,
    dialect: Dialect,
    pub seen: Seen,
}

/// Players come from many loopback addresses. From one, finding a free port would be most of the generator's work.
async fn dial(url: &str) -> TcpStream {
    static NEXT: AtomicU8 = AtomicU8::new(0);
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, NEXT.fetch_add(1, Ordering::Relaxed), 1], 0).into()).unwrap();
    socket.set_nodelay(true).unwrap();
    socket.connect(url.split('/').nth(2).unwrap().parse().unwrap()).await.unwrap()
}

impl Player {
    pub async fn connect(url: &str, headers: Vec<(&str, String)>, dialect: Dialect) -> Self {
        let request = ClientRequestBuilder::new(url.replacen("http", "ws", 1).parse().unwrap());
        let request =
            headers.into_iter().fold(request, |request, (name, value)| request.with_header(name, value));
        let config = WebSocketConfig::default().read_buffer_size(2048);
        let (socket, _) = client_async_with_config(request, dial(url).await, Some(config)).await.unwrap();
        let round = matches!(dialect, Dialect::Relay).into();
        let mut player = Self { socket, dialect, seen: Seen { round, ..Seen::default() } };
        player.until(|seen| seen.round > 0).await;
        player
    }

    /// Sends a move, or with no square, a wish for a rematch.
    pub async fn send(&mut self, square: Option<&str>) {
        let (kind, round, ply) =
            (square.map_or("rematch", |_| "move"), self.seen.round, self.seen.moves.len() / 2);
        let square = square.unwrap_or_default();
        let message = match &self.dialect {
            // With the guards and the id that our own client sends.
            Dialect::Noughts | Dialect::Relay => {
                format!(r#"{{"type":"{kind}","square":"{square}","round":{round},"ply":{ply},"id":{ply}}}"#)
                    .into()
            }
            Dialect::Colyseus => {
                let packed = |text: &str| [&[0xa0 | text.len() as u8], text.as_bytes()].concat();
                [vec![ROOM_DATA], packed(kind), packed(square)].concat().into()
            }
            Dialect::Boardgame { game, seat, credentials } => {
                let payload =
                    json!({"type": kind, "args": [square], "playerID": seat, "credentials": credentials});
                format!(
                    "42/game,{}",
                    json!(["update", {"type": "MAKE_MOVE", "payload": payload}, 0, game, seat])
                )
                .into()
            }
        };
        self.socket.send(message).await.unwrap();
    }

    pub async fn until(&mut self, holds: impl Fn(&Seen) -> bool) {
        while !holds(&self.seen) {
            let message = self.socket.next().await.expect("the socket is open").unwrap();
            let answer = match (&self.dialect, &message) {
                (_, Message::Ping(_)) => None,
                (Dialect::Noughts, Message::Text(text)) => self.read_noughts(text),
                (Dialect::Relay, Message::Text(text)) => self.read_relay(text),
                (Dialect::Colyseus, Message::Binary(bytes)) => self.read_colyseus(bytes),
                (Dialect::Boardgame { .. }, Message::Text(text)) => self.read_boardgame(text),
                _ => panic!("unexpected {message:?}"),
            };
            if let Some(answer) = answer {
                self.socket.send(answer).await.unwrap();
            }
        }
    }

    fn read_noughts(&mut self, text: &str) -> Option<Message> {
        #[derive(Deserialize)]
        struct Told<'a> {
            #[serde(borrow)]
            room: Option<Room<'a>>,
            code: Option<&'a str>,
        }
        #[derive(Deserialize)]
        struct Room<'a> {
            round: u32,
            #[serde(borrow)]
            moves: Vec<&'a str>,
            result: Option<serde_json::Value>,
        }
        let Told { room, code } = serde_json::from_str(text).unwrap();
        assert_eq!(code, None, "a command was refused");
        let Room { round, moves, result } = room?;
        let result = result.map_or("", |result| if result["winner"].is_null() { "draw" } else { "won" });
        self.seen = Seen { round, moves: moves.concat(), result: result.into() };
        None
    }

    /// The relay judges nothing, so the player keeps the game itself.
    fn read_relay(&mut self, text: &str) -> Option<Message> {
        #[derive(Deserialize)]
        struct Passed<'a> {
            square: &'a str,
            round: u32,
        }
        let Passed { square, round } = serde_json::from_str(text).unwrap();
        if !square.is_empty() {
            self.seen.moves += square;
            self.seen.result = if self.seen.moves.len() == 18 { "draw" } else { "" }.into();
        } else if round == self.seen.round {
            self.seen = Seen { round: round + 1, ..Seen::default() };
        }
        None
    }

    /// A state or a patch is a run of fields: each one's place in the schema, then its value.
    fn read_colyseus(&mut self, bytes: &[u8]) -> Option<Message> {
        let mut rest = match bytes {
            [JOIN, ..] => return Some(vec![JOIN].into()),
            [STATE | PATCH, rest @ ..] => rest,
            _ => panic!("unexpected {bytes:?}"),
        };
        while let Some(place) = rest.split_off_first() {
            let length = match place % 64 {
                0 => 4,
                1 | 2 => usize::from(rest.split_off_first().unwrap() % 32),
                _ => 1,
            };
            let value = rest.split_off(..length).unwrap();
            match place % 64 {
                0 => self.seen.round = u32::from_le_bytes(value.try_into().unwrap()),
                1 => self.seen.moves = str::from_utf8(value).unwrap().into(),
                2 => self.seen.result = str::from_utf8(value).unwrap().into(),
                _ => {}
            }
        }
        None
    }

    /// Socket.IO: an opening, a namespace, pings and events.
    fn read_boardgame(&mut self, text: &str) -> Option<Message> {
        let Dialect::Boardgame { game, seat, credentials } = &self.dialect else { return None };
        match text.as_bytes() {
            [b'0', ..] => Some("40/game,".into()),
            [b'2'] => Some("3".into()),
            [b'4', b'0', ..] => {
                Some(format!("42/game,{}", json!(["sync", game, seat, credentials, 2])).into())
            }
            _ => {
                let mut state = serde_json::Deserializer::from_str(text.split_once(r#""G":"#)?.1);
                self.seen = Seen::deserialize(&mut state).unwrap();
                None
            }
        }
    }
}
