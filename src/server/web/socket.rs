//! One WebSocket: commands in, whole states out.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use futures_util::SinkExt;
use serde_json::Number;

use super::limits::{Rate, Slot};
use super::target::Target;
use super::{App, Problem};
use crate::server::accounts::Watched;
use crate::server::clock::Timestamp;
use crate::server::metrics::Counted;
use crate::server::rooms::{Action, Attachment, Command, Envelope, Identity, ServerMessage};

const MAX_MESSAGE: usize = 1024;
const COMMANDS: Rate = Rate::new(40, Duration::from_secs(2));
/// Well inside the minute after which proxies drop a quiet socket.
const PING_EVERY: Duration = Duration::from_secs(15);
/// A peer that lets this many pings go unanswered is gone.
const MAX_SILENT_PINGS: u8 = 2;
/// A peer that takes nothing for this long has stopped reading.
const SEND_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a peer has to read our close frame.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// Why a socket ends.
#[derive(Clone, Copy)]
enum End {
    Gone,
    TooFast,
    TooLarge,
    Restarting,
    SeatChanged,
    RoomClosed,
}

impl End {
    fn close_frame(self) -> Option<CloseFrame> {
        let (code, reason) = match self {
            Self::Gone => return None,
            Self::TooFast => (1008, "too fast"),
            Self::TooLarge => (1009, "too large"),
            Self::Restarting => (1012, "restarting"),
            Self::SeatChanged => (4403, "your seat or sign-in changed"),
            Self::RoomClosed => (4410, "room closed"),
        };
        Some(CloseFrame { code, reason: reason.into() })
    }
}

/// Follow a room, and send it commands.
///
/// The server sends `hello`, then `state` at once and after every change. The client sends the
/// same commands as the `commands` route takes.
#[utoipa::path(get, path = "/rooms/{code}/socket", tag = "rooms", params(("code" = String, Path)), responses(
    (status = 101, description = "The WebSocket is open"),
    (status = 404, description = "`room_not_found`"),
    (status = 409, description = "`too_many_spectators`"),
    (status = 410, description = "`room_closed`"),
    (status = 426, description = "`upgrade_required`"),
))]
pub async fn open_socket(
    State(app): State<App>,
    target: Target,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Problem> {
    let upgrade = upgrade.map_err(|_| {
        tracing::warn!(
            "a socket was asked for without an upgrade; a proxy must pass on Upgrade and Connection"
        );
        let detail =
            "This address takes only WebSockets. A proxy must pass on the Upgrade and Connection headers.";
        Problem::new(StatusCode::UPGRADE_REQUIRED, "upgrade_required", detail)
    })?;
    let slot = app.limits.sockets.take(Some(target.visitor.address)).map_err(|full| full.problem())?;
    let sign_in = app.sign_ins.watch(target.visitor.sign_in.as_ref().map(|sign_in| &sign_in.token)).await?;
    let attachment = target.attach().await?;
    let (identity, running) = (target.identity, app.tasks.token());

    // axum's own limits would give each socket a 128 KiB buffer, and take 64 MiB messages.
    let upgrade = upgrade.read_buffer_size(256).max_message_size(MAX_MESSAGE).max_frame_size(MAX_MESSAGE);
    Ok(upgrade.on_upgrade(move |socket| {
        let counted = Counted::new(&app.metrics.sockets);
        let client = Box::new(Client {
            socket,
            attachment,
            identity,
            app,
            allowance: Timestamp::default(),
            _held: (slot, counted),
        });
        async move {
            client.run(sign_in).await;
            drop(running);
        }
    }))
}

struct Client {
    socket: WebSocket,
    attachment: Attachment,
    identity: Arc<Identity>,
    app: App,
    allowance: Timestamp,
    _held: (Slot, Counted),
}

impl Client {
    async fn run(mut self: Box<Self>, sign_in: Watched) {
        let Err(end) = self.converse(&sign_in).await;
        Box::pin(self.close(end)).await;
    }

    async fn converse(&mut self, sign_in: &Watched) -> Result<std::convert::Infallible, End> {
        let mut ended = pin!(sign_in.ended.cancelled());
        let mut ping_due = pin!(self.app.clock.sleep(PING_EVERY));
        let mut silent_pings = 0;
        self.queue(ServerMessage::Hello { you: self.attachment.seat }).await?;
        self.queue_state().await?;
        loop {
            self.flush().await?;
            tokio::select! {
                biased;
                () = &mut ended => {
                    // The change that ended a sign-in may also have closed the room: 4403 leads there too.
                    return Err(if self.app.stopping.is_cancelled() { End::Restarting } else { End::SeatChanged });
                }
                changed = self.attachment.updates.changed() => {
                    changed.map_err(|_| End::Restarting)?;
                    self.queue_state().await?;
                }
                message = self.socket.recv() => {
                    silent_pings = 0;
                    self.receive(message.ok_or(End::Gone)?.map_err(end_of)?).await?;
                }
                () = &mut ping_due => {
                    if silent_pings == MAX_SILENT_PINGS {
                        return Err(End::Gone);
                    }
                    silent_pings += 1;
                    ping_due.set(self.app.clock.sleep(PING_EVERY));
                    self.feed(Message::Ping(Default::default())).await?;
                }
            }
        }
    }

    async fn receive(&mut self, message: Message) -> Result<(), End> {
        if self.app.config.rate_limits {
            self.allowance = COMMANDS.take(self.allowance, self.app.clock.now()).map_err(|_| End::TooFast)?;
        }
        let Envelope { id, command } = match message {
            Message::Text(text) => Envelope::parse(text.as_bytes()),
            Message::Binary(_) => {
                Envelope { id: None, command: Err("Send commands as text frames.".to_owned()) }
            }
            Message::Ping(_) | Message::Pong(_) => return Ok(()),
            Message::Close(_) => return Err(End::Gone),
        };
        match command {
            Err(reason) => self.refuse(id, "bad_message", &reason).await,
            Ok(Command::Ping) => {
                self.queue(ServerMessage::Pong).await?;
                let version = self.attachment.updates.borrow().version();
                self.acknowledge(id, version).await
            }
            Ok(command) => match self.attachment.room.act(&self.identity, Action::Command(command)).await {
                Ok(snapshot) => {
                    // The state goes first, so that whoever sees `ok` has the version that it names.
                    // The answer is owed even if that state ends the socket.
                    let stays = self.queue_state().await;
                    self.acknowledge(id, snapshot.version()).await.and(stays)
                }
                Err(error) => self.refuse(id, error.code(), &error.to_string()).await,
            },
        }
    }

    async fn acknowledge(&mut self, id: Option<Number>, version: i64) -> Result<(), End> {
        let Some(id) = &id else { return Ok(()) };
        self.queue(ServerMessage::Ok { id, version }).await
    }

    async fn refuse(&mut self, id: Option<Number>, code: &'static str, message: &str) -> Result<(), End> {
        self.app.metrics.count_refusal(code);
        self.queue(ServerMessage::Error { id: id.as_ref(), code, message }).await
    }

    /// Queues the newest state, skipping any that this socket was too slow for.
    async fn queue_state(&mut self) -> Result<(), End> {
        let snapshot = self.attachment.updates.borrow_and_update().clone();
        self.feed(Message::Text(snapshot.frame().try_into().expect("JSON is UTF-8"))).await?;
        if snapshot.is_closed() {
            Err(End::RoomClosed)
        } else if snapshot.seat_of(&self.identity) != self.attachment.seat {
            Err(End::SeatChanged)
        } else {
            Ok(())
        }
    }

    fn queue(&mut self, message: ServerMessage<'_>) -> impl Future<Output = Result<(), End>> + use<'_> {
        self.feed(Message::Text(message.to_json().into()))
    }

    /// Only buffers: each turn of the loop queues a message or two, and then flushes them in one write.
    async fn feed(&mut self, message: Message) -> Result<(), End> {
        self.socket.feed(message).await.map_err(end_of)
    }

    async fn flush(&mut self) -> Result<(), End> {
        let (clock, stopping) = (&self.app.clock, &self.app.stopping);
        // Made only if the write has to wait, which is rare.
        let patience = async { Box::pin(stopping.run_until_cancelled(clock.sleep(SEND_TIMEOUT))).await };
        tokio::select! {
            biased;
            flushed = self.socket.flush() => flushed.map_err(end_of),
            _ = patience => Err(End::Gone),
        }
    }

    async fn close(self: Box<Self>, end: End) {
        let Self { mut socket, attachment, .. } = *self;
        drop(attachment);
        let farewell = async {
            let Some(frame) = end.close_frame() else { return socket.flush().await };
            socket.send(Message::Close(Some(frame))).await?;
            // Closing with data unread would reset the connection, and might take our frame with it.
            while let Some(Ok(_)) = socket.recv().await {}
            if let End::TooLarge = end {
                std::future::pending::<()>().await;
            }
            Ok(())
        };
        _ = tokio::time::timeout(CLOSE_TIMEOUT, farewell).await;
    }
}

fn end_of(error: axum::Error) -> End {
    match error.into_inner().downcast_ref() {
        Some(tungstenite::Error::Capacity(_)) => End::TooLarge,
        _ => End::Gone,
    }
}
