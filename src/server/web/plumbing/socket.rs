//! One WebSocket on anything [`live`]: commands in, whole states out.

use std::convert::Infallible;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use futures_util::SinkExt;
use futures_util::future::OptionFuture;
use tokio::time::{Instant, Sleep, sleep_until};
use tokio_util::sync::CancellationToken;
use tracing::{Instrument, Span};

use super::close::Close;
use super::envelope::{Envelope, Reply};
use super::limits::{Follower, Rate};
use super::protocol::Protocol;
use super::{App, Problem};
use crate::server::clock::Timestamp;
use crate::server::live::{Snapshot, Subscription};
use crate::server::metrics::Counted;

/// Holds several commands. The default, 128 KiB, would be most of a room's memory.
const READ_BUFFER: usize = 256;
const COMMAND_RATE: Rate = Rate::new(40, Duration::from_secs(2));
/// A peer that lets this many pings go unanswered is gone.
const MAX_SILENT_PINGS: u8 = 2;
/// A peer that takes nothing for this long has stopped reading.
const SEND_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a peer has to read our close frame.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// Accepts the upgrade. The socket ends when `ended` is cancelled or at `expires_at`, and keeps `guards` until then.
pub fn open<P: Protocol>(
    app: App,
    upgrade: WebSocketUpgrade,
    subscription: Subscription<P>,
    follower: Follower,
    ended: CancellationToken,
    expires_at: Option<Timestamp>,
    guards: impl Send + 'static,
) -> Response {
    let guards = (guards, Counted::new(&app.metrics.sockets), app.tasks.token());
    let span = Span::current();
    let upgrade =
        upgrade.read_buffer_size(READ_BUFFER).max_message_size(P::MAX_MESSAGE).max_frame_size(P::MAX_MESSAGE);
    upgrade.on_upgrade(move |socket| {
        let sent = (subscription.updates.borrow().clone(), Instant::now());
        let command_rate = app.clock.instant();
        let mut connection =
            Box::new(Connection { socket, subscription, follower, app, command_rate, sent, held_back: None });
        let serve = async move {
            let Err(close) = connection.serve(&ended, expires_at).await;
            Box::pin(connection.close(close)).await;
            drop(guards);
        };
        serve.instrument(span)
    })
}

struct Connection<P: Protocol> {
    socket: WebSocket,
    subscription: Subscription<P>,
    follower: Follower,
    app: App,
    /// What [`COMMAND_RATE`] keeps for this socket.
    command_rate: Instant,
    /// The last state that was sent, and when.
    sent: (Arc<Snapshot<P>>, Instant),
    /// Ends when a newer state, which came too soon, may be sent.
    held_back: Option<Pin<Box<Sleep>>>,
}

impl<P: Protocol> Connection<P> {
    /// Each turn of the loop queues a message or two, and then flushes them in one write.
    async fn serve(
        &mut self,
        ended: &CancellationToken,
        expires_at: Option<Timestamp>,
    ) -> Result<Infallible, Close> {
        let mut ended = pin!(ended.cancelled());
        let mut expired =
            OptionFuture::from(expires_at.map(|time| Box::pin(self.app.clock.sleep_until(time))));
        let mut ping_due = pin!(self.app.clock.sleep(P::PING_INTERVAL));
        let mut silent_pings = 0;
        let mut pinged_for = None;
        let hello =
            self.subscription.updates.borrow().state.hello(&self.subscription.visitor, self.app.clock.now());
        if let Some(hello) = hello {
            self.socket.feed(hello.into()).await?;
        }
        self.queue_state().await?;
        loop {
            self.flush().await?;
            let awaited_from = self.subscription.awaited_from().filter(|&from| pinged_for != Some(from));
            let awaited = OptionFuture::from(awaited_from.map(|from| self.app.clock.sleep_until(from)));
            tokio::select! {
                biased;
                () = &mut ended => return Err(self.why_ended()),
                Some(()) = &mut expired => return Err(Close::SEAT_CHANGED),
                changed = self.subscription.updates.changed() => {
                    changed.map_err(|_| Close::RESTARTING)?;
                    let previous = self.sent.0.clone();
                    self.queue_state_in_time().await?;
                    if let Some(timeout) = self.sent.0.state.pong_timeout(&previous.state, self.subscription.seat) {
                        silent_pings = MAX_SILENT_PINGS;
                        ping_due.set(self.app.clock.sleep(timeout));
                        self.socket.feed(Message::Ping(Default::default())).await?;
                    }
                }
                Some(()) = OptionFuture::from(self.held_back.as_mut()) => self.queue_state().await?,
                message = self.socket.recv() => {
                    silent_pings = 0;
                    self.receive(message.ok_or(Close::GONE)??).await?;
                }
                Some(()) = awaited => {
                    pinged_for = awaited_from;
                    self.socket.feed(Message::Ping(Default::default())).await?;
                }
                () = &mut ping_due => {
                    if silent_pings == MAX_SILENT_PINGS {
                        return Err(Close::GONE);
                    }
                    silent_pings += 1;
                    ping_due.set(self.app.clock.sleep(P::PING_INTERVAL));
                    self.socket.feed(Message::Ping(Default::default())).await?;
                }
            }
        }
    }

    fn why_ended(&self) -> Close {
        if self.app.stopping.is_cancelled() {
            Close::RESTARTING
        } else if self.follower.is_replaced() {
            Close::REPLACED
        } else {
            // The session has ended. That change may also have closed the room: 4403 leads there too.
            Close::SEAT_CHANGED
        }
    }

    async fn receive(&mut self, message: Message) -> Result<(), Close> {
        if self.app.config.rate_limits {
            self.command_rate = COMMAND_RATE
                .take(self.command_rate, self.app.clock.instant())
                .map_err(|_| Close::TOO_FAST)?;
        }
        self.subscription.note_heard();
        let Envelope { id, command } = match message {
            Message::Text(text) => Envelope::parse(text.as_bytes()),
            Message::Binary(_) => Envelope::refused(None, "Send commands as text frames.".to_owned()),
            Message::Ping(_) | Message::Pong(_) => return Ok(()),
            Message::Close(_) => return Err(Close::GONE),
        };
        let Subscription { handle, visitor, updates, .. } = &self.subscription;
        let action = command.map(P::action).and_then(|action| match (&action, self.follower.seat()) {
            (Some(sent), Some(seat)) => P::check_rate(sent, seat, &self.app.limits).map(|()| action),
            _ => Ok(action),
        });
        let (version, stays_open) = match action {
            Err(problem) => return self.refuse(id, problem).await,
            Ok(None) => {
                let version = updates.borrow().state.version();
                (version, self.queue_reply(Reply::Pong { now: self.app.clock.now().rfc3339_millis() }).await)
            }
            Ok(Some(action)) => match handle.act(visitor, action).await {
                // The state goes first, so that whoever sees `ok` has the version that it names.
                Ok(snapshot) => (snapshot.state.version(), self.queue_state().await),
                Err(error) => return self.refuse(id, P::problem(error)).await,
            },
        };
        if let Some(id) = id {
            self.queue_reply(Reply::Ok { id, version }).await?;
        }
        stays_open
    }

    async fn refuse(&mut self, id: Option<serde_json::Number>, problem: Problem) -> Result<(), Close> {
        self.app.metrics.count_refusal(problem.code);
        self.queue_reply(Reply::Error { id, code: problem.code, message: &problem.detail }).await
    }

    /// Queues the newest state, or holds it back to keep the protocol's pace.
    async fn queue_state_in_time(&mut self) -> Result<(), Close> {
        let (previous, sent_at) = &self.sent;
        let snapshot = self.subscription.updates.borrow().clone();
        let pace = snapshot.state.pace(&previous.state, self.subscription.seat);
        if pace.is_zero()
            || sent_at.elapsed() >= pace
            || snapshot.state.check_open(&self.subscription).is_err()
        {
            return self.queue_state().await;
        }
        self.held_back.get_or_insert_with(|| Box::pin(sleep_until(*sent_at + pace)));
        Ok(())
    }

    /// Queues the newest state, skipping any that this socket was too slow for.
    async fn queue_state(&mut self) -> Result<(), Close> {
        let snapshot = self.subscription.updates.borrow_and_update().clone();
        let stays_open = snapshot.state.check_open(&self.subscription);
        let Subscription { visitor, seat, .. } = &self.subscription;
        let message = P::message(&snapshot, visitor, *seat, stays_open == Err(Close::SEAT_CHANGED));
        self.sent = (snapshot, Instant::now());
        self.held_back = None;
        self.socket.feed(message.into()).await?;
        stays_open
    }

    async fn queue_reply(&mut self, reply: Reply<'_>) -> Result<(), Close> {
        Ok(self.socket.feed(serde_json::to_string(&reply).expect("plain values serialise").into()).await?)
    }

    async fn flush(&mut self) -> Result<(), Close> {
        let Self { socket, app, .. } = self;
        // Made only if the write has to wait, which is rare.
        let timeout =
            async { Box::pin(app.stopping.run_until_cancelled(app.clock.sleep(SEND_TIMEOUT))).await };
        tokio::select! {
            biased;
            flushed = socket.flush() => Ok(flushed?),
            _ = timeout => Err(Close::GONE),
        }
    }

    async fn close(self: Box<Self>, close: Close) {
        let Self { mut socket, subscription, follower, .. } = *self;
        drop((subscription, follower));
        let handshake = async {
            if close == Close::GONE {
                return socket.flush().await;
            }
            socket.send(Message::Close(Some(CloseFrame { code: close.0, reason: close.1.into() }))).await?;
            // Closing with data unread would reset the connection, and might take our frame with it.
            if let Close::BAD_FRAME | Close::BAD_TEXT | Close::TOO_LARGE = close {
                // Nothing past that frame can be read, so the peer gets the whole timeout.
                std::future::pending::<()>().await;
            }
            while let Some(Ok(_)) = socket.recv().await {}
            Ok(())
        };
        _ = tokio::time::timeout(CLOSE_TIMEOUT, handshake).await;
    }
}
