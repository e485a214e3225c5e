//! The accept loop: what `axum::serve` does, plus timeouts, caps and a clean stop.

use std::io::{self, IoSlice, Write};
use std::net::{IpAddr, SocketAddr};
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Router;
use axum::http::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tower::ServiceExt;

use super::App;
use super::address::{is_trusted, network_of};
use super::limits::Slot;
use super::prefix::without_prefix;

/// For a request's headers, and again for its body.
pub const READ_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// Bounds what the kernel holds for a client that has stopped reading.
const SEND_BUFFER: u32 = 64 * 1024;
/// How long a connection may stay with a reply unread, or serve one request after another.
const LONGEST_CONNECTION: Duration = Duration::from_mins(5);

/// The address at the other end of a request's connection.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    #[cfg(unix)]
    socket.set_reuseaddr(true)?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    // Deep enough for every player to come back at once after a restart.
    socket.listen(4096)
}

pub async fn serve(listener: TcpListener, router: Router, app: App) {
    while let Some(accepted) = app.stopping.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, peer)) => {
                let peer = peer.ip().to_canonical();
                let client = (!is_trusted(peer, &app.config.trusted_proxies)).then(|| network_of(peer));
                match app.limits.connections.take(client) {
                    Ok(slot) => drop(app.tasks.spawn(converse(
                        Held { stream, _slot: slot },
                        peer,
                        router.clone(),
                        app.clone(),
                    ))),
                    Err(problem) => {
                        problem.limit.inspect(|limit| app.limits.warn(limit, peer));
                        app.metrics.count_refusal(problem.code);
                        _ = stream
                            .into_std()
                            .and_then(|mut stream| stream.write_all(problem.to_raw_response().as_bytes()));
                    }
                }
            }
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        }
    }
}

async fn converse(held: Held, peer: IpAddr, router: Router, app: App) {
    // Nagle's algorithm would hold a move back until the last one was acknowledged.
    _ = held.stream.set_nodelay(true);
    let prefix = app.config.public_url.as_ref().map_or("", |url| url.prefix());
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(Peer(peer));
        if let Some(uri) = without_prefix(request.uri(), prefix) {
            *request.uri_mut() = uri;
        }
        router.clone().oneshot(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(READ_TIMEOUT).max_buf_size(MAX_HEADER_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(held), service).with_upgrades());
    tokio::select! {
        _ = &mut connection => return,
        () = app.stopping.cancelled() => {}
        () = app.clock.sleep(LONGEST_CONNECTION) => {}
    }
    connection.as_mut().graceful_shutdown();
    _ = tokio::time::timeout(READ_TIMEOUT * 6, connection).await;
}

/// A connection that keeps its place under the caps until it closes, even once it is a WebSocket.
pub struct Held {
    pub stream: TcpStream,
    _slot: Slot,
}

impl AsyncRead for Held {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Held {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
