use futures_util::{SinkExt, StreamExt};
use tokio::io::DuplexStream;
use tokio::net::{TcpSocket, TcpStream};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::Role;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{WebSocketStream, client_async};
use tokio_util::either::Either;

use super::{Answer, Refusal, Room, Value, Visitor, in_time, json};

type Stream = WebSocketStream<Either<TcpStream, DuplexStream>>;

pub struct Socket {
    pub stream: Stream,
    pub you: Value,
    pub greeted_at: Value,
    /// The newest state that has been read.
    pub room: Value,
    /// The same, on a tournament's socket.
    pub tournament: Value,
    /// The bytes of every message that has been read.
    pub received: usize,
}

impl Visitor {
    /// Connects, and reads the greeting and the first state.
    pub async fn connect(&self, room: &Room) -> Answer<Socket> {
        let mut socket = self.upgrade(&format!("/rooms/{room}/socket")).await?;
        let mut hello = socket.try_next().await.map_err(Refusal::silence)?;
        let state = socket.try_next().await.map_err(Refusal::silence)?;
        assert_eq!((&hello["type"], &state["type"]), (&json!("hello"), &json!("state")));
        socket.you = hello["you"].take();
        socket.greeted_at = hello["now"].take();
        Ok(socket)
    }

    /// Opens the socket at a path of the API, and reads nothing.
    pub async fn upgrade(&self, path: &str) -> Answer<Socket> {
        let stream = if self.polled_urls.is_empty() {
            self.open_websocket(path).await?
        } else {
            let polls = self.start_polling(path.trim_end_matches("/socket")).await?;
            WebSocketStream::from_raw_socket(Either::Right(polls), Role::Client, None).await
        };
        let [you, greeted_at, room, tournament] = Default::default();
        Ok(Socket { stream, you, greeted_at, room, tournament, received: 0 })
    }

    async fn open_websocket(&self, path: &str) -> Answer<Stream> {
        let url = format!("{}/api/v1{path}", self.url.replacen("http", "ws", 1));
        let mut request = url.into_client_request().unwrap();
        for (name, value) in self.headers() {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        // Left alone, the kernel would hold megabytes for a client that has stopped reading.
        let tcp = TcpSocket::new_v4().unwrap();
        tcp.set_recv_buffer_size(32 * 1024).and(tcp.set_nodelay(true)).unwrap();
        let address = request.uri().authority().unwrap().as_str().parse().unwrap();
        let tcp = tcp.connect(address).await.map_err(Refusal::silence)?;
        Ok(in_time("an upgrade", client_async(request, Either::Left(tcp))).await.map_err(refusal_of)?.0)
    }

    pub async fn socket(&self, room: &Room) -> Socket {
        self.connect(room).await.unwrap()
    }
}

fn refusal_of(error: Error) -> Refusal {
    let Error::Http(reply) = error else { return Refusal::silence(error) };
    Refusal::new(
        reply.status().as_u16(),
        reply.headers().clone(),
        reply.body().as_deref().unwrap_or_default(),
    )
}

impl Socket {
    pub async fn send(&mut self, message: impl ToString) {
        // A socket that has closed says so when it is next read.
        _ = self.stream.send(Message::text(message.to_string())).await;
    }

    /// The next message, or the close code: 1006 if there was none.
    pub async fn try_next(&mut self) -> Result<Value, u16> {
        loop {
            match in_time("a message", self.stream.next()).await {
                Some(Ok(Message::Text(text))) => {
                    self.received += text.len();
                    let message: Value = serde_json::from_str(&text).unwrap();
                    if message["type"] == "state" {
                        self.room = message["room"].clone();
                        self.tournament = message["tournament"].clone();
                        message.get("you").inspect(|&you| self.you = you.clone());
                    }
                    return Ok(message);
                }
                Some(Ok(Message::Close(Some(frame)))) => return Err(frame.code.into()),
                Some(Ok(_)) => {}
                Some(Err(_)) | None => return Err(1006),
            }
        }
    }

    /// The next message that is not a state.
    pub async fn reply(&mut self) -> Value {
        loop {
            let message = self.try_next().await.expect("the socket is open");
            if message["type"] != "state" {
                return message;
            }
        }
    }

    /// Sends a command, and gives `ok` or the code of its refusal.
    pub async fn ask(&mut self, mut command: Value) -> String {
        command["id"] = json!(7);
        self.send(command).await;
        let mut reply = self.reply().await;
        if reply["type"] == "pong" {
            reply = self.reply().await;
        }
        assert_eq!(reply["id"], 7);
        reply["code"].as_str().unwrap_or("ok").into()
    }

    pub async fn play(&mut self, square: &str) -> String {
        self.ask(json!({"type": "move", "square": square})).await
    }

    pub async fn until(&mut self, holds: impl Fn(&Value) -> bool) -> &Value {
        self.read_until(|socket| holds(&socket.room)).await;
        &self.room
    }

    /// Reads, and so answers pings as a browser does, until the round has ended. Gives its result.
    pub async fn result(&mut self) -> Value {
        self.until(|room| room["status"] == "finished").await["result"].clone()
    }

    pub async fn read_until(&mut self, holds: impl Fn(&Self) -> bool) {
        in_time("a state", async {
            while !holds(self) {
                if let Err(code) = self.try_next().await {
                    panic!("closed with {code} at {} {}", self.room, self.tournament);
                }
            }
        })
        .await;
    }

    pub async fn close_code(&mut self) -> u16 {
        in_time("a close", async {
            loop {
                if let Err(code) = self.try_next().await {
                    return code;
                }
            }
        })
        .await
    }
}
