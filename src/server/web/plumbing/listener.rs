//! The accept loop: what `axum::serve` does, plus timeouts, caps and a clean stop.

use std::convert::Infallible;
use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, Request};
use axum::response::Response;
use futures_util::TryFutureExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio_util::sync::CancellationToken;
use tower::{Service, ServiceExt};

use super::App;
use super::address::{client_of, is_trusted, network_of};
use super::limits::{Place, Slot};

/// For a request's headers, and again for its body.
pub const READ_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 32 * 1024;
/// Bounds what the kernel holds for a client that has stopped reading.
const SEND_BUFFER: u32 = 64 * 1024;
/// How long a connection may stay with a reply unread, or serve one request after another.
const MAX_CONNECTION_AGE: Duration = Duration::from_mins(5);
/// From this age a reply says that it is the last, so that the connection does not close just as a proxy reuses it.
const RETIREMENT_AGE: Duration = Duration::from_mins(4);

/// Where a request came from. Every request has one among its extensions.
#[derive(Clone)]
pub struct Client {
    /// Its network, after any trusted proxies.
    pub address: IpAddr,
    /// Its connection's place under the caps, which a WebSocket goes on holding.
    pub slot: Arc<Slot>,
    /// Its connection's place among those of its address. A trusted proxy's has none.
    place: Option<Arc<Place<IpAddr>>>,
}

impl Client {
    /// Lets the connection stay until this request is answered, however many others its address opens.
    pub fn keep_connection(&self) {
        self.place.as_deref().inspect(|place| place.leave());
    }

    /// The connection that has been idle for longest is the first to make way.
    fn note_activity(&self) {
        self.place.as_deref().inspect(|place| place.renew());
    }
}

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    #[cfg(unix)]
    socket.set_reuseaddr(true)?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    // Deep enough for every player to come back at once after a restart.
    socket.listen(4096)
}

pub async fn serve<S>(listener: TcpListener, site: S, app: App)
where
    S: Service<Request<Incoming>, Response = Response, Error = Infallible, Future: Send>
        + Clone
        + Send
        + 'static,
{
    while let Some(accepted) = app.stopping.run_until_cancelled(listener.accept()).await {
        let Ok((stream, peer)) =
            accepted.inspect_err(|error| tracing::warn!("cannot accept a connection: {error}"))
        else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let peer = peer.ip().to_canonical();
        match app.limits.connections.take() {
            Ok(slot) => _ = app.tasks.spawn(serve_connection(stream, peer, slot, site.clone(), app.clone())),
            Err(problem) => {
                problem.record(&app, peer);
                let response = problem.to_raw_response();
                _ = stream.into_std().and_then(|mut stream| stream.write_all(response.as_bytes()));
            }
        }
    }
}

async fn serve_connection<S>(stream: TcpStream, peer: IpAddr, slot: Slot, site: S, app: App)
where
    S: Service<Request<Incoming>, Response = Response, Error = Infallible> + Clone,
{
    // Nagle's algorithm would hold a move back until the last one was acknowledged.
    _ = stream.set_nodelay(true);
    let proxies = &app.config.trusted_proxies;
    let clock = &app.clock;
    let retires_at = clock.instant() + RETIREMENT_AGE;
    let replaced = CancellationToken::new();
    let place = (!is_trusted(peer, proxies)).then(|| app.limits.connect(network_of(peer), replaced.clone()));
    let own = Client { address: peer, slot: slot.into(), place: place.map(Arc::new) };
    let service = service_fn(move |mut request: Request<Incoming>| {
        let forwarded = request.headers().get_all("x-forwarded-for").iter().map(HeaderValue::as_bytes);
        let client = Client { address: client_of(peer, forwarded, proxies), ..own.clone() };
        client.note_activity();
        request.extensions_mut().insert(client.clone());
        site.clone().oneshot(request).map_ok(move |mut response| {
            client.note_activity();
            if clock.instant() >= retires_at {
                response.headers_mut().entry(CONNECTION).or_insert(HeaderValue::from_static("close"));
            }
            response
        })
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(READ_TIMEOUT).max_buf_size(MAX_HEADER_BYTES);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    tokio::select! {
        _ = &mut connection => return,
        () = replaced.cancelled() => return app.limits.warn("connections", network_of(peer)),
        () = app.stopping.cancelled() => {}
        () = app.clock.sleep(MAX_CONNECTION_AGE) => {}
    }
    connection.as_mut().graceful_shutdown();
    _ = tokio::time::timeout(READ_TIMEOUT * 6, replaced.run_until_cancelled(connection)).await;
}
