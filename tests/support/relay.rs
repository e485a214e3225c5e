//! A TCP relay in front of Postgres, which can misbehave as a network does.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use url::Url;

use super::Database;

#[derive(Clone, Copy, Default)]
struct Weather {
    cuts: u64,
    down: bool,
    requests_stall: bool,
    replies_stall: bool,
    listeners_stall: bool,
}

pub struct Relay {
    /// The database's URL, by way of the relay.
    pub url: String,
    weather: watch::Sender<Weather>,
    connections: Arc<AtomicUsize>,
}

impl Relay {
    pub async fn to(database: &Database) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut url = Url::parse(&database.url).unwrap();
        let target = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap_or(5432));
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        url.set_query(Some("sslmode=disable"));
        let (weather, watched) = watch::channel(Weather::default());
        let connections = Arc::new(AtomicUsize::new(0));
        let counter = connections.clone();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                counter.fetch_add(1, Ordering::Relaxed);
                tokio::spawn(carry(client, target.clone(), watched.clone()));
            }
        });
        Self { url: url.into(), weather, connections }
    }

    /// How many have been tried so far.
    pub fn connections(&self) -> usize {
        self.connections.load(Ordering::Relaxed)
    }

    /// Closes the connections that are open now.
    pub fn cut(&self) {
        self.weather.send_modify(|weather| weather.cuts += 1);
    }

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
        self.weather.send_modify(|weather| *weather = Weather { cuts: weather.cuts, ..Weather::default() });
    }
}

async fn carry(
    mut client: TcpStream,
    target: String,
    mut weather: watch::Receiver<Weather>,
) -> io::Result<()> {
    let cuts = weather.borrow().cuts;
    let mut server = TcpStream::connect(target).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let mut greeting = [0; 512];
    let length = client.peek(&mut greeting).await?;
    let listens = String::from_utf8_lossy(&greeting[..length]).contains("noughts listener");

    let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
    let up = pump(from_client, to_server, weather.clone(), |now| now.requests_stall);
    let down = pump(from_server, to_client, weather.clone(), |now| {
        now.replies_stall || listens && now.listeners_stall
    });
    tokio::select! {
        biased;
        _ = weather.wait_for(|now| now.down || now.cuts != cuts) => Ok(()),
        ended = up => ended,
        ended = down => ended,
    }
}

async fn pump(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    mut weather: watch::Receiver<Weather>,
    stalls: impl Fn(&Weather) -> bool,
) -> io::Result<()> {
    let mut buffer = vec![0; 16 * 1024];
    loop {
        let length = from.read(&mut buffer).await?;
        if weather.wait_for(|now| !stalls(now)).await.is_err() || length == 0 {
            return Ok(());
        }
        to.write_all(&buffer[..length]).await?;
    }
}
