//! One WebSocket: commands in, whole states out.

use std::pin::pin;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde_json::Number;
use tokio::time::Instant;
use tungstenite::Message;
use tungstenite::error::ProtocolError;
use tungstenite::protocol::CloseFrame;

use super::limits::{Rate, Slot};
use super::target::Target;
use super::websocket::WebSocket;
use super::{App, Problem};
use crate::server::accounts::Watched;
use crate::server::metrics::Counted;
use crate::server::rooms::{Attachment, Command, Envelope, ServerMessage};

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
    BadFrame,
    BadText,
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
            Self::BadFrame => (1002, "not a valid frame"),
            Self::BadText => (1007, "not UTF-8"),
            Self::TooFast => (1008, "too fast"),
            Self::TooLarge => (1009, "too large"),
            Self::Restarting => (1012, "restarting"),
            Self::SeatChanged => (4403, "your seat or sign-in changed"),
            Self::RoomClosed => (4410, "room closed"),
        };
        Some(CloseFrame { code: code.into(), reason: reason.into() })
    }
}

impl From<tungstenite::Error> for End {
    fn from(error: tungstenite::Error) -> Self {
        match error {
            tungstenite::Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => Self::Gone,
            tungstenite::Error::Protocol(_) => Self::BadFrame,
            tungstenite::Error::Utf8(_) => Self::BadText,
            tungstenite::Error::Capacity(_) => Self::TooLarge,
            _ => Self::Gone,
        }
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
    request: Request,
) -> Result<Response, Problem> {
    let (accepted, upgrade) = WebSocket::accept(request).ok_or_else(|| {
        tracing::warn!(
            "a socket was asked for without an upgrade; a proxy must pass on Upgrade and Connection"
        );
        let detail =
            "This address takes only WebSockets. A proxy must pass on the Upgrade and Connection headers.";
        Problem::new(StatusCode::UPGRADE_REQUIRED, "upgrade_required", detail)
    })?;
    let slot = app.limits.sockets.take(Some(target.visitor.address))?;
    let sign_in = app.sign_ins.watch(target.visitor.sign_in.as_ref().map(|sign_in| &sign_in.token)).await?;
    let attachment = target.attach().await?;
    let held = (slot, Counted::new(&app.metrics.sockets));
    app.tasks.clone().spawn(async move {
        let Some(socket) = Box::pin(WebSocket::open(upgrade)).await else { return };
        let mut client = Client { socket, attachment, allowance: app.clock.instant(), app, _held: held };
        let Err(end) = client.converse(&sign_in).await;
        Box::pin(client.close(end)).await;
    });
    Ok(accepted)
}

struct Client {
    socket: WebSocket,
    attachment: Attachment,
    app: App,
    allowance: Instant,
    _held: (Slot, Counted),
}

impl Client {
    async fn converse(&mut self, sign_in: &Watched) -> Result<std::convert::Infallible, End> {
        let mut ended = pin!(sign_in.ended.cancelled());
        let mut ping_due = pin!(self.app.clock.sleep(PING_EVERY));
        let mut silent_pings = 0;
        self.queue(ServerMessage::Hello { you: self.attachment.seat })?;
        self.queue_state()?;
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
                    self.queue_state()?;
                }
                message = self.socket.receive() => {
                    silent_pings = 0;
                    self.receive(message?).await?;
                }
                () = &mut ping_due => {
                    if silent_pings == MAX_SILENT_PINGS {
                        return Err(End::Gone);
                    }
                    silent_pings += 1;
                    ping_due.set(self.app.clock.sleep(PING_EVERY));
                    self.socket.queue(Message::Ping(Default::default()))?;
                }
            }
        }
    }

    async fn receive(&mut self, message: Message) -> Result<(), End> {
        if self.app.config.rate_limits {
            self.allowance =
                COMMANDS.take(self.allowance, self.app.clock.instant()).map_err(|_| End::TooFast)?;
        }
        let Envelope { id, command } = match message {
            Message::Text(text) => Envelope::parse(text.as_bytes()),
            Message::Binary(_) => {
                Envelope { id: None, command: Err("Send commands as text frames.".to_owned()) }
            }
            Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => return Ok(()),
            Message::Close(_) => return Err(End::Gone),
        };
        match command {
            Err(reason) => self.refuse(id, "bad_message", &reason),
            Ok(Command::Ping) => {
                self.queue(ServerMessage::Pong)?;
                let version = self.attachment.updates.borrow().version();
                self.acknowledge(id, version)
            }
            Ok(command) => match self.attachment.command(command).await {
                Ok(snapshot) => {
                    // The state goes first, so that whoever sees `ok` has the version that it names.
                    // The answer is owed even if that state ends the socket.
                    let stays = self.queue_state();
                    self.acknowledge(id, snapshot.version()).and(stays)
                }
                Err(error) => self.refuse(id, error.code(), &error.to_string()),
            },
        }
    }

    fn acknowledge(&mut self, id: Option<Number>, version: i64) -> Result<(), End> {
        let Some(id) = &id else { return Ok(()) };
        self.queue(ServerMessage::Ok { id, version })
    }

    fn refuse(&mut self, id: Option<Number>, code: &'static str, message: &str) -> Result<(), End> {
        self.app.metrics.count_refusal(code);
        self.queue(ServerMessage::Error { id: id.as_ref(), code, message })
    }

    /// Queues the newest state, skipping any that this socket was too slow for.
    fn queue_state(&mut self) -> Result<(), End> {
        let snapshot = self.attachment.updates.borrow_and_update().clone();
        self.socket.queue(Message::Text(snapshot.frame()))?;
        if snapshot.is_closed() {
            Err(End::RoomClosed)
        } else if !self.attachment.keeps_seat_in(&snapshot) {
            Err(End::SeatChanged)
        } else {
            Ok(())
        }
    }

    /// Each turn of the loop queues a message or two, and then flushes them in one write.
    fn queue(&mut self, message: ServerMessage<'_>) -> Result<(), End> {
        Ok(self.socket.queue(Message::text(message.to_json()))?)
    }

    async fn flush(&mut self) -> Result<(), End> {
        let (clock, stopping) = (&self.app.clock, &self.app.stopping);
        // Made only if the write has to wait, which is rare.
        let patience = async { Box::pin(stopping.run_until_cancelled(clock.sleep(SEND_TIMEOUT))).await };
        tokio::select! {
            biased;
            flushed = self.socket.flush() => Ok(flushed?),
            _ = patience => Err(End::Gone),
        }
    }

    async fn close(self, end: End) {
        let Self { mut socket, attachment, .. } = self;
        drop(attachment);
        let farewell = async {
            let Some(frame) = end.close_frame() else { return socket.flush().await };
            socket.queue(Message::Close(Some(frame)))?;
            socket.flush().await?;
            // Closing with data unread would reset the connection, and might take our frame with it.
            if let End::BadFrame | End::BadText | End::TooLarge = end {
                // Nothing past that frame can be read, so the peer gets the whole timeout.
                std::future::pending::<()>().await;
            }
            while socket.receive().await.is_ok() {}
            Ok(())
        };
        _ = tokio::time::timeout(CLOSE_TIMEOUT, farewell).await;
    }
}
