//! tungstenite's framing, straight on the TCP stream.
//!
//! axum's socket can be split between two tasks, and pays for that in every poll. Ours has one task.

use std::future::poll_fn;
use std::io::{self, ErrorKind, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};

use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tungstenite::handshake::server::create_response_with_body;
use tungstenite::protocol::{Role, WebSocketConfig, WebSocketContext};
use tungstenite::{Error, Message};

use super::listener::Held;

const MAX_MESSAGE: usize = 1024;
/// Holds several commands. The default, 128 KiB, would be most of a room's memory.
const READ_BUFFER: usize = 256;

pub struct WebSocket {
    connection: Held,
    frames: WebSocketContext,
    /// Whether every whole message that has been read has also been given out.
    is_drained: bool,
}

impl WebSocket {
    /// The reply that accepts `request`, and what to [`open`](Self::open) once it is sent.
    /// `None` if the request does not ask for a WebSocket.
    pub fn accept(mut request: Request) -> Option<(Response, OnUpgrade)> {
        create_response_with_body(&request, Body::empty).ok().zip(request.extensions_mut().remove())
    }

    pub async fn open(upgrade: OnUpgrade) -> Option<Self> {
        let parts = upgrade.await.ok()?.downcast::<TokioIo<Held>>().expect("the listener made it");
        let limits = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER)
            .max_message_size(Some(MAX_MESSAGE))
            .max_frame_size(Some(MAX_MESSAGE));
        let frames =
            WebSocketContext::from_partially_read(parts.read_buf.to_vec(), Role::Server, Some(limits));
        Some(Self { connection: parts.io.into_inner(), frames, is_drained: false })
    }

    /// Nothing is lost if this is dropped before it ends.
    pub fn receive(&mut self) -> impl Future<Output = Result<Message, Error>> {
        poll_fn(|context| {
            if self.is_drained {
                ready!(self.connection.stream.poll_read_ready(context))?;
            }
            let message = poll_of(self.frames.read(&mut Polled(&mut self.connection.stream, context)));
            self.is_drained = message.is_pending();
            message
        })
    }

    /// Buffers `message` for the next [`flush`](Self::flush).
    pub fn queue(&mut self, message: Message) -> Result<(), Error> {
        let mut stream = Polled(&mut self.connection.stream, &mut Context::from_waker(Waker::noop()));
        match poll_of(self.frames.write(&mut stream, message)) {
            Poll::Ready(queued) => queued,
            Poll::Pending => Ok(()),
        }
    }

    pub fn flush(&mut self) -> impl Future<Output = Result<(), Error>> {
        poll_fn(|context| poll_of(self.frames.flush(&mut Polled(&mut self.connection.stream, context))))
    }
}

fn poll_of<T>(result: Result<T, Error>) -> Poll<Result<T, Error>> {
    match result {
        Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Poll::Pending,
        result => Poll::Ready(result),
    }
}

fn result_of<T>(poll: Poll<io::Result<T>>) -> io::Result<T> {
    match poll {
        Poll::Ready(result) => result,
        Poll::Pending => Err(ErrorKind::WouldBlock.into()),
    }
}

/// A stream as tungstenite takes it: where it would block, it says so, and the task will be woken.
struct Polled<'a, 'b>(&'a mut TcpStream, &'a mut Context<'b>);

impl Read for Polled<'_, '_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(bytes);
        result_of(Pin::new(&mut *self.0).poll_read(self.1, &mut buffer)).map(|()| buffer.filled().len())
    }
}

impl Write for Polled<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        result_of(Pin::new(&mut *self.0).poll_write(self.1, bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
