//! Long polling behind the messages of a socket, so that one client can play either way.

use std::iter::Cycle;
use std::vec::IntoIter;

use futures_util::{SinkExt, StreamExt};
use tokio::io::{DuplexStream, duplex};
use tokio::sync::mpsc;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::Role;

use super::{Answer, Value, Visitor, json};

impl Visitor {
    /// The same browser behind a filter. Its sockets are really polls, which go to each of these servers in turn.
    pub fn polling(&self, urls: &[impl ToString]) -> Self {
        let mut visitor = self.clone();
        visitor.polled_urls = urls.iter().map(ToString::to_string).collect();
        visitor
    }

    /// `path` is a room's or a tournament's, and `after` an earlier answer or null.
    pub async fn poll(&self, path: &str, after: &Value) -> Answer {
        self.get(&format!("{path}/updates?after={}", after["tag"].as_str().unwrap_or_default())).await
    }

    /// Gives the client's end of a socket. It closes when a poll fails, or a command has no answer.
    pub(super) async fn start_polling(&self, path: &str) -> Answer<DuplexStream> {
        let first = self.poll(path, &Value::Null).await?;
        let (near, far) = duplex(64 * 1024);
        let (mut outgoing, mut incoming) =
            WebSocketStream::from_raw_socket(far, Role::Server, None).await.split();
        let (tell, mut told) = mpsc::unbounded_channel::<Value>();
        if first["room"].is_object() {
            tell.send(json!({"type": "hello", "you": first["you"], "now": first["now"]})).unwrap();
        }
        let servers =
            || self.polled_urls.iter().map(|url| self.at(url)).collect::<Vec<_>>().into_iter().cycle();
        let states = follow(servers(), path.to_owned(), first, tell.clone());
        let mut servers = servers();
        let path = format!("{path}/commands");
        let commands = async move {
            while let Some(Ok(Message::Text(text))) = incoming.next().await {
                let command: Value = serde_json::from_str(&text).unwrap();
                _ = match servers.next().unwrap().post(&path, command.clone()).await {
                    Ok(_) => tell.send(json!({"type": "ok", "id": command["id"]})),
                    Err(refusal) if refusal.status == 0 => return,
                    Err(refusal) => {
                        tell.send(json!({"type": "error", "id": command["id"], "code": refusal.code}))
                    }
                };
            }
        };
        let deliveries = async move {
            while let Some(message) = told.recv().await {
                _ = outgoing.send(Message::text(message.to_string())).await;
            }
        };
        tokio::spawn(async {
            tokio::select! { biased; () = deliveries => {}, () = states => {}, () = commands => {} }
        });
        Ok(near)
    }
}

async fn follow(
    servers: Cycle<IntoIter<Visitor>>,
    path: String,
    mut update: Value,
    tell: mpsc::UnboundedSender<Value>,
) {
    for server in servers {
        update["type"] = json!("state");
        _ = tell.send(update.clone());
        let Ok(next) = server.poll(&path, &update).await else { return };
        update = next;
    }
}
