//! A TCP relay in front of Postgres or a server, which can misbehave as a network does.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until};
use url::Url;

use super::Database;

/// A server opens these to check for a pooler, and closes them before it opens any other.
pub const START_UP_CONNECTIONS: usize = 2;

#[derive(Clone, Copy, Default)]
struct Weather {
    cuts: u64,
    silences: u64,
    down: bool,
    requests_stall: bool,
    replies_stall: bool,
    listeners_stall: bool,
    latency: Duration,
}

#[derive(Default)]
struct Counts {
    connections: AtomicUsize,
    round_trips: AtomicUsize,
}

/// How Postgres ends each answer.
const READY_FOR_QUERY: &[u8] = b"Z\0\0\0\x05";

pub struct Relay {
    /// The database's URL or the server's, by way of the relay.
    pub url: String,
    weather: watch::Sender<Weather>,
    counts: Arc<Counts>,
    accepting: JoinHandle<()>,
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.accepting.abort();
    }
}

impl Relay {
    pub async fn to(database: &Database) -> Self {
        let mut url = Url::parse(&database.url).unwrap();
        url.set_query(Some("sslmode=disable"));
        Self::start(url).await
    }

    /// The players' network.
    pub async fn to_server(url: &str) -> Self {
        Self::start(Url::parse(url).unwrap()).await
    }

    async fn start(mut url: Url) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let target = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap_or(5432));
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let (weather, watched) = watch::channel(Weather::default());
        let counts = Arc::<Counts>::default();
        let counter = counts.clone();
        let accepting = tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                counter.connections.fetch_add(1, Ordering::Relaxed);
                tokio::spawn(carry(client, target.clone(), watched.clone(), counter.clone()));
            }
        });
        Self { url: url.as_str().trim_end_matches('/').into(), weather, counts, accepting }
    }

    /// How many have been tried so far.
    pub fn connections(&self) -> usize {
        self.counts.connections.load(Ordering::Relaxed)
    }

    /// How many answers Postgres has given so far, apart from those to a listener.
    pub fn round_trips(&self) -> usize {
        self.counts.round_trips.load(Ordering::Relaxed)
    }

    /// Adds this to every round trip from now on.
    pub fn set_latency(&self, latency: Duration) {
        self.weather.send_modify(|weather| weather.latency = latency);
    }

    /// Closes the connections that are open now.
    pub fn cut(&self) {
        self.weather.send_modify(|weather| weather.cuts += 1);
    }

    /// The connections that are open now never answer again, as when a firewall forgets them.
    pub fn silence(&self) {
        self.weather.send_modify(|weather| weather.silences += 1);
    }

    /// Resets the connections that are open, and every new one.
    pub fn go_down(&self) {
        self.weather.send_modify(|weather| weather.down = true);
    }

    pub fn freeze(&self) {
        self.weather.send_modify(|weather| (weather.requests_stall, weather.replies_stall) = (true, true));
    }

    pub fn stall_replies(&self) {
        self.weather.send_modify(|weather| weather.replies_stall = true);
    }

    /// Leaves the LISTEN connections open and silent.
    pub fn stall_listeners(&self) {
        self.weather.send_modify(|weather| weather.listeners_stall = true);
    }

    pub fn mend(&self) {
        self.weather.send_modify(|weather| {
            *weather = Weather { cuts: weather.cuts, silences: weather.silences, ..Weather::default() }
        });
    }
}

async fn carry(
    mut client: TcpStream,
    target: String,
    mut weather: watch::Receiver<Weather>,
    counts: Arc<Counts>,
) -> io::Result<()> {
    let Weather { cuts, silences, .. } = *weather.borrow();
    let mut server = TcpStream::connect(target).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let mut greeting = [0; 512];
    let length = client.peek(&mut greeting).await?;
    let listens = String::from_utf8_lossy(&greeting[..length]).contains("noughts listener");

    let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
    let up = pump(from_client, to_server, weather.clone(), |now| now.requests_stall, |_| Duration::ZERO);
    let current = weather.clone();
    let stalls =
        |now: &Weather| now.replies_stall || now.silences != silences || listens && now.listeners_stall;
    let down = pump(from_server, to_client, weather.clone(), stalls, |bytes| {
        let answers = bytes.windows(READY_FOR_QUERY.len()).filter(|&bytes| bytes == READY_FOR_QUERY);
        counts.round_trips.fetch_add(if listens { 0 } else { answers.count() }, Ordering::Relaxed);
        current.borrow().latency
    });
    let ended = tokio::select! {
        biased;
        _ = weather.wait_for(|now| now.down || now.cuts != cuts) => Ok(()),
        ended = up => ended,
        ended = down => ended,
    };
    if weather.borrow().down {
        client.set_zero_linger().and(server.set_zero_linger())?;
    }
    ended
}

/// `delay` is shown all that is read, and says how long it takes to arrive.
async fn pump(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    mut weather: watch::Receiver<Weather>,
    stalls: impl Fn(&Weather) -> bool,
    delay: impl Fn(&[u8]) -> Duration,
) -> io::Result<()> {
    let (wire, mut in_flight) = mpsc::unbounded_channel();
    let read = async move {
        let mut buffer = vec![0; 16 * 1024];
        loop {
            let length = from.read(&mut buffer).await.unwrap_or(0);
            _ = wire.send((Instant::now() + delay(&buffer[..length]), buffer[..length].to_vec()));
            if length == 0 {
                return Ok(());
            }
        }
    };
    let write = async {
        while let Some((due, bytes)) = in_flight.recv().await {
            if due > Instant::now() {
                sleep_until(due).await;
            }
            if weather.wait_for(|now| !stalls(now)).await.is_err() {
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
            to.write_all(&bytes).await?;
        }
        Ok(())
    };
    tokio::try_join!(read, write).map(drop)
}
