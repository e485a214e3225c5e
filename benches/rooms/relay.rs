//! The floor: axum passing each message to both sockets of a room, with no rules and no storage.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Path, State};
use axum::routing::get;
use axum::serve::ListenerExt;
use tokio::sync::broadcast::{self, Receiver, Sender};

type Rooms = Arc<Mutex<HashMap<u64, Sender<Message>>>>;

#[tokio::main]
pub async fn serve(port: &str) {
    let open = async |State(rooms): State<Rooms>, Path(room), upgrade: WebSocketUpgrade| {
        let room = rooms.lock().unwrap().entry(room).or_insert_with(|| broadcast::channel(4).0).clone();
        let inbox = room.subscribe();
        upgrade.read_buffer_size(1024).on_upgrade(|socket| async { _ = pass_on(socket, room, inbox).await })
    };
    let listener = tokio::net::TcpListener::bind(format!("127.0.0.1:{port}")).await.unwrap();
    let listener = listener.tap_io(|stream| stream.set_nodelay(true).unwrap());
    axum::serve(listener, axum::Router::new().route("/{room}", get(open)).with_state(Rooms::default()))
        .await
        .unwrap();
}

async fn pass_on(mut socket: WebSocket, room: Sender<Message>, mut inbox: Receiver<Message>) -> Option<()> {
    loop {
        tokio::select! {
            message = socket.recv() => room.send(message?.ok()?).map(drop).ok()?,
            message = inbox.recv() => socket.send(message.ok()?).await.ok()?,
        }
    }
}
