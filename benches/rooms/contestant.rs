//! Starting each server, and opening rooms on it.

use std::process::{Child, Command, Stdio};

use futures_util::future::join_all;
use futures_util::stream::{self, StreamExt};
use tokio::net::{TcpListener, TcpStream};

use crate::load::Game;
use crate::meter::{self, GENERATOR_CORE, SERVER_CORE};
use crate::support::*;
use crate::wire::{Dialect, Player};

/// How many rooms are being opened, or players joining, at any moment.
pub const AT_ONCE: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    Colyseus,
    SavingColyseus,
    Boardgame,
    Relay,
}

pub enum Contestant<'a> {
    Noughts(Box<Noughts<'a>>),
    Peer { peer: Peer, url: String, process: Child, database: &'a Database },
}

pub struct Noughts<'a> {
    pub program: Program,
    /// With two, the host is on the first and the guest on the second.
    pub servers: Vec<Process>,
    pub host: Visitor,
    pub database: &'a Database,
    /// How many servers to start, since a caller may have killed them.
    count: usize,
}

impl<'a> Noughts<'a> {
    pub async fn start(database: &'a Database, count: usize) -> Self {
        Self::start_as(&Program::on(database), database, count).await
    }

    /// The binary that `RELEASED_NOUGHTS` names.
    pub async fn released(database: &'a Database) -> Self {
        let binary = released_binary().expect("RELEASED_NOUGHTS is set");
        Self::start_as(&Program::on(database).with_binary(binary), database, 1).await
    }

    pub async fn start_as(program: &Program, database: &'a Database, count: usize) -> Self {
        let program = program.set("NOUGHTS_RATE_LIMITS", "off");
        let servers = Self::serve(&program, count).await;
        let name = format!("Host{}", database.count("accounts").await);
        let host = program.member(&servers[0], &name).await;
        Self { host, program, servers, database, count }
    }

    /// Kills the servers, and starts as many again.
    pub async fn restart(&mut self) {
        self.servers.clear();
        self.servers = Self::serve(&self.program, self.count).await;
        self.host = self.host.at(&self.servers[0].url);
    }

    async fn serve(program: &Program, count: usize) -> Vec<Process> {
        meter::move_to(SERVER_CORE);
        let servers = join_all((0..count).map(|_| program.serve())).await;
        meter::move_to(GENERATOR_CORE);
        servers
    }

    pub fn ids(&self) -> Vec<u32> {
        self.servers.iter().map(Process::id).collect()
    }

    /// The sockets come last, because nothing answers their pings until they play.
    pub async fn open(&self, rooms: usize) -> Vec<Game> {
        self.connect_all(self.tables(rooms).await).await
    }

    pub async fn tables(&self, rooms: usize) -> Vec<Table> {
        stream::iter(0..rooms).map(|_| Table::new(&self.host, 3)).buffer_unordered(AT_ONCE).collect().await
    }

    pub async fn connect_all(&self, tables: impl IntoIterator<Item = Table>) -> Vec<Game> {
        stream::iter(tables).map(|table| self.connect(table)).buffer_unordered(AT_ONCE).collect().await
    }

    pub async fn connect(&self, table: Table) -> Game {
        let connect = async |player: &Visitor, server: &Process| {
            let url = format!("{}/api/v1/rooms/{}/socket", server.url, table.room);
            Player::connect(&url, player.headers(), Dialect::Noughts).await
        };
        let host = connect(&table.host, &self.servers[0]).await;
        let guest = connect(&table.guest, &self.servers[self.servers.len() - 1]).await;
        Game { players: [host, guest], table: Some(table) }
    }

    /// Every join, move and rematch is one version, and every round one game.
    pub async fn check_totals(&self, games: &[Game]) {
        let (moves, rounds): (usize, usize) =
            (games.iter().map(Game::moves_made).sum(), games.iter().map(Game::rounds_finished).sum());
        let own = "WHERE host_id = (SELECT id FROM accounts ORDER BY created_at DESC LIMIT 1)";
        let versions = self
            .database
            .texts(&format!("SELECT CAST(SUM(version) AS TEXT) FROM rooms JOIN seats USING (code) {own}"))
            .await;
        assert_eq!(versions, [(2 * games.len() + moves + 2 * rounds).to_string()]);
        assert_eq!(
            self.database.count(&format!("games {own} AND notation = '3x-{}'", DRAW.replace(' ', "-"))).await,
            rounds
        );
    }
}

impl<'a> Contestant<'a> {
    /// Only the saving Colyseus uses `database`.
    pub async fn start(peer: Peer, database: &'a Database) -> Self {
        let address = TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap();
        let (program, first) = match peer {
            Peer::Colyseus | Peer::SavingColyseus => ("node".into(), "benches/rooms/peers/colyseus.js"),
            Peer::Boardgame => ("node".into(), "benches/rooms/peers/boardgame.js"),
            Peer::Relay => (std::env::current_exe().unwrap(), "relay"),
        };
        let mut command = Command::new("taskset");
        command.args(["-c", SERVER_CORE]).arg(program).args([first, &address.port().to_string()]);
        command.args((peer == Peer::SavingColyseus).then_some(&database.url));
        let process = command.env("NODE_ENV", "production").stdout(Stdio::null()).spawn().unwrap();
        let contestant = Self::Peer { peer, url: format!("http://{address}"), process, database };
        eventually("a peer to listen", async || TcpStream::connect(address).await.is_ok()).await;
        contestant
    }

    pub fn ids(&self) -> Vec<u32> {
        match self {
            Self::Noughts(noughts) => noughts.ids(),
            Self::Peer { process, .. } => vec![process.id()],
        }
    }

    /// None for a contestant that does not use Postgres.
    pub fn postgres_ids(&self) -> Vec<u32> {
        match self {
            Self::Noughts(noughts) if noughts.database.is_postgres() => meter::postgres(),
            Self::Peer { peer: Peer::SavingColyseus, .. } => meter::postgres(),
            _ => Vec::new(),
        }
    }

    /// Checks that those who save have saved every move and rematch.
    pub async fn check_totals(&self, games: &[Game]) {
        match self {
            Self::Noughts(noughts) => noughts.check_totals(games).await,
            Self::Peer { peer: Peer::SavingColyseus, database, .. } => {
                let saves: usize =
                    games.iter().map(|game| game.moves_made() + 2 * game.rounds_finished()).sum();
                let stored = async || database.texts("SELECT CAST(SUM(saves) AS TEXT) FROM rooms").await;
                eventually("every save", async || stored().await == [saves.to_string()]).await;
            }
            Self::Peer { .. } => {}
        }
    }

    pub async fn open(&self, rooms: usize) -> Vec<Game> {
        match self {
            Self::Noughts(noughts) => noughts.open(rooms).await,
            Self::Peer { peer, url, .. } => {
                let open = async |number| Game { players: open_on(*peer, url, number).await, table: None };
                stream::iter(0..rooms).map(open).buffer_unordered(AT_ONCE).collect().await
            }
        }
    }
}

impl Drop for Contestant<'_> {
    fn drop(&mut self) {
        if let Self::Peer { process, .. } = self {
            process.kill().and_then(|()| process.wait()).unwrap();
        }
    }
}

pub fn released_binary() -> Option<String> {
    std::env::var("RELEASED_NOUGHTS").ok()
}

async fn open_on(peer: Peer, url: &str, number: usize) -> [Player; 2] {
    let post = async |path: String, body: Value| -> Value {
        let request = Visitor::default().at(url).request(&format!("POST {path}"));
        request.json(&body).send().await.unwrap().json().await.unwrap()
    };
    let text = |reply: &Value, field: &str| reply[field].as_str().unwrap().to_owned();
    let connect =
        async |path: String, dialect| Player::connect(&format!("{url}{path}"), Vec::new(), dialect).await;
    match peer {
        Peer::Relay => [
            connect(format!("/{number}"), Dialect::Relay).await,
            connect(format!("/{number}"), Dialect::Relay).await,
        ],
        Peer::Colyseus | Peer::SavingColyseus => {
            let sit = async |seat: &Value| {
                let [process, room, session] =
                    ["processId", "roomId", "sessionId"].map(|field| text(seat, field));
                connect(format!("/{process}/{room}?sessionId={session}"), Dialect::Colyseus).await
            };
            let first = post("/matchmake/create/game".into(), json!({})).await;
            [
                sit(&first).await,
                sit(&post(format!("/matchmake/joinById/{}", text(&first, "roomId")), json!({})).await).await,
            ]
        }
        Peer::Boardgame => {
            let game = text(&post("/games/game/create".into(), json!({"numPlayers": 2})).await, "matchID");
            let sit = async |seat: &str| {
                let joined = post(
                    format!("/games/game/{game}/join"),
                    json!({"playerID": seat, "playerName": "Player"}),
                )
                .await;
                let dialect = Dialect::Boardgame {
                    game: game.clone(),
                    seat: seat.into(),
                    credentials: text(&joined, "playerCredentials"),
                };
                connect("/socket.io/?EIO=4&transport=websocket".into(), dialect).await
            };
            [sit("0").await, sit("1").await]
        }
    }
}

/// Stores `count` finished games for the host that `host` selects.
pub async fn store_games(database: &Database, count: usize, host: &str) {
    let target = "games (id, host_id, host_name, guest_name, starter, notation, winner, cause, finished_at)";
    let values = format!(
        "{}, {host}, 'Host', 'Guest', 'host', '3x-a1-a2-b1-b2-c1', 'x', 'line', n",
        database.new_id()
    );
    database.add_rows(count, target, &values).await;
    database.texts("ANALYZE").await;
}
