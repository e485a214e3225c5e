//! The servers and their database, and what can be done to them.

use std::ops::Range;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;
use tokio::time::{sleep, timeout};

use crate::checker::{ALLOWANCE, Stored};
use crate::player::Arena;
use crate::support::*;

struct Node {
    program: Program,
    process: Process,
    /// Between the players and this server.
    network: Relay,
    /// Between this server and Postgres.
    relay: Option<Relay>,
}

pub struct Cluster {
    nodes: Vec<Node>,
    arena: Arc<Arena>,
    pub database: Database,
    /// When no time may be called.
    pub outages: Vec<Range<i64>>,
}

#[derive(Clone, Copy)]
enum Fault {
    Stop,
    KillWhileSavesWait,
    Kill,
    PostgresCrash,
    Cut,
    Stall,
    LostAnswers,
    Network(Outage),
}

/// How all the players lose their network.
#[derive(Clone, Copy, Debug)]
pub enum Outage {
    Silent,
    Reset,
}

/// A plain kill is listed twice, to come twice as often.
const SERVER_FAULTS: &[Fault] = &[Fault::Stop, Fault::KillWhileSavesWait, Fault::Kill, Fault::Kill];
const NETWORK_FAULTS: &[Fault] = &[Fault::Network(Outage::Silent), Fault::Network(Outage::Reset)];
const POSTGRES_FAULTS: &[Fault] = &[Fault::PostgresCrash, Fault::Cut, Fault::Stall, Fault::LostAnswers];

/// In milliseconds. A shorter fault of the database may pass unnoticed.
const NOTICED: i64 = 2_000;

impl Cluster {
    pub async fn start(database: Database, arena: Arc<Arena>) -> Self {
        let mut nodes = Vec::new();
        for _ in 0..if database.is_postgres() { 2 } else { 1 } {
            let relay = if database.is_postgres() { Some(Relay::to(&database).await) } else { None };
            let url = relay.as_ref().map_or(&database.url, |relay| &relay.url);
            let program = Program::bare()
                .set("DATABASE_URL", url)
                .set("NOUGHTS_RATE_LIMITS", "off")
                .set("RUST_LOG", "off");
            let process = program.serve().await;
            nodes.push(Node { network: Relay::to_server(&process.url).await, process, program, relay });
        }
        *arena.urls.lock().unwrap() = nodes.iter().map(|node| node.network.url.clone()).collect();
        Self { nodes, arena, database, outages: Vec::new() }
    }

    pub async fn host(&self) -> Visitor {
        self.nodes[0].program.member(&self.nodes[0].process, "Host").await
    }

    /// Causes one fault and mends it, and gives its name.
    pub async fn fail(&mut self, random: &mut TestRng) -> &'static str {
        let which = random.next_u32() as usize % self.nodes.len();
        // Some outlast the server's patience with its database, and some do not.
        let pause = Duration::from_millis(random.next_u64() % 4_500);
        let faults =
            [SERVER_FAULTS, NETWORK_FAULTS, if self.database.is_postgres() { POSTGRES_FAULTS } else { &[] }]
                .concat();
        let node = &mut self.nodes[which];
        let relay = || node.relay.as_ref().expect("Postgres is behind one");
        match faults[random.next_u32() as usize % faults.len()] {
            Fault::Stop => {
                node.process.terminate().await;
                self.restart(which).await;
                "stop"
            }
            Fault::KillWhileSavesWait => {
                let block = self.database.block_saves().await;
                let start = now();
                _ = timeout(pause, self.ask_for_readiness()).await;
                self.nodes[which].process.kill();
                self.note_database_outage(start);
                drop(block);
                self.restart(which).await;
                "kill while saves wait"
            }
            Fault::PostgresCrash => {
                let mut crash = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/postgres"));
                // It takes a moment to begin, and time may rightly be called in that moment.
                let start = now() + 500;
                assert!(tokio::task::block_in_place(|| crash.arg("crash").status()).unwrap().success());
                self.note_database_outage(start);
                "Postgres crash"
            }
            Fault::Cut => {
                relay().cut();
                "cut"
            }
            Fault::Stall => {
                relay().freeze();
                sleep(pause).await;
                relay().mend();
                "stall"
            }
            Fault::LostAnswers => {
                relay().stall_replies();
                sleep(pause).await;
                relay().cut();
                relay().mend();
                "lost answers"
            }
            Fault::Network(outage) => {
                self.cut_off_players(outage, 2 * pause).await;
                "players cut off"
            }
            Fault::Kill => {
                self.restart(which).await;
                "kill"
            }
        }
    }

    pub async fn cut_off_players(&mut self, outage: Outage, length: Duration) {
        for node in &self.nodes {
            match outage {
                Outage::Silent => node.network.freeze(),
                Outage::Reset => node.network.go_down(),
            }
        }
        // A player who has just answered may rightly have time called a moment later.
        let start = now() + 1_000;
        sleep(length).await;
        self.outages.push(start..now());
        self.nodes.iter().for_each(|node| node.network.mend());
    }

    /// Loses whatever SQLite is given during `meanwhile`, as a server that saves late would in a crash.
    pub async fn forget(&mut self, meanwhile: impl Future<Output = ()>) {
        let node = &mut self.nodes[0];
        node.program.run("db backup earlier.db").await.unwrap();
        meanwhile.await;
        self.database.url = format!("sqlite://{}/earlier.db", node.program.folder.path().display());
        node.program = node.program.set("DATABASE_URL", &self.database.url);
        self.restart(0).await;
    }

    /// Kills every server, and starts one.
    pub async fn start_afresh(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.process.kill());
        let killed_at = now();
        // A commit that was on its way has landed, or been dropped, before this lock is granted.
        drop(self.database.block_saves().await);
        self.outages.push(killed_at..now() + ALLOWANCE);
        self.restart(0).await;
    }

    /// Of the first server.
    pub fn url(&self) -> &str {
        &self.nodes[0].process.url
    }

    /// The host's own rooms.
    pub async fn stored(&self, host: &Visitor) -> Stored {
        let export = host.get("/me/export").await.unwrap();
        Stored::new(export["rooms"].as_array().unwrap(), export["games"].as_array().unwrap(), &self.outages)
    }

    /// As a load balancer does, until it is dropped. A server that has no players tries no other write.
    async fn ask_for_readiness(&self) {
        loop {
            sleep(Duration::from_millis(400)).await;
            for node in &self.nodes {
                _ = node.process.visitor().text("/readyz").await;
            }
        }
    }

    async fn restart(&mut self, which: usize) {
        let node = &mut self.nodes[which];
        node.process.kill();
        let killed_at = now();
        node.process = node.program.serve().await;
        node.network = Relay::to_server(&node.process.url).await;
        self.arena.urls.lock().unwrap()[which].clone_from(&node.network.url);
        if self.nodes.len() == 1 {
            self.outages.push(killed_at..killed_at + ALLOWANCE);
        }
    }

    fn note_database_outage(&mut self, start: i64) {
        self.outages.extend((now() - start > NOTICED).then(|| start..now() + ALLOWANCE));
    }
}
