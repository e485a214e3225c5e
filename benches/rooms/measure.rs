//! The measurements of a comparison.

use std::time::{Duration, Instant};

use sqlx::{Connection, PgConnection};

use crate::contestant::Contestant;
use crate::load::{Game, pace, pace_at, percentile, saturate};
use crate::meter;
use crate::summary::Summary;
use crate::support::Database;

const IDLE_ROOMS: usize = 2_000;
const PACED_ROOMS: usize = 1_000;
const SATURATED_ROOMS: usize = 200;
/// Long enough for Node's compiler to settle.
const WARM_UP: Duration = Duration::from_secs(3);
/// Taking turns puts a shared machine's slow spells on everyone. Shorter ones would be hard on Node.
const TURN_SECONDS: u32 = 4;
const TURNS: usize = 2;
/// One whole round.
const PACED_SECONDS: u32 = 9;

pub const SATURATED_COLUMNS: [&str; 5] = [
    "CPU µs a move",
    "of which server",
    "of which Postgres",
    "Moves a second",
    "CPU µs a move at half that rate",
];
pub const PACED_COLUMNS: [&str; 4] =
    ["Paced CPU µs a move", "of which Postgres", "Paced p50, ms", "Paced p99, ms"];
pub const MEMORY_COLUMNS: [&str; 4] =
    ["At rest, MiB", "After a password, MiB", "Idle room, KiB", "Postgres, MiB"];

/// What some play has cost. CPU is in microseconds.
#[derive(Clone, Copy, Default)]
struct Spent {
    server: f64,
    postgres: f64,
    seconds: f64,
    moves: f64,
}

impl Spent {
    fn cpu_a_move(&self) -> f64 {
        (self.server + self.postgres) / self.moves
    }

    /// Adds the cost of `play`, which gives its number of moves.
    async fn add(&mut self, contestant: &Contestant<'_>, play: impl Future<Output = usize>) {
        let cpu = || (meter::cpu(&contestant.ids()), meter::cpu(&contestant.postgres_ids()));
        let (before, start) = (cpu(), Instant::now());
        self.moves += play.await as f64;
        self.seconds += start.elapsed().as_secs_f64();
        let after = cpu();
        self.server += after.0 - before.0;
        self.postgres += after.1 - before.1;
    }
}

/// A contestant and its games.
type Lane<'a> = (&'a Contestant<'a>, Vec<Game>);

/// Saturates each contestant in turn, and then gives each half as many moves a second as it managed.
pub async fn saturated(contestants: &[Contestant<'_>]) -> Vec<[f64; 5]> {
    let mut lanes = Vec::new();
    for contestant in contestants {
        lanes.push((contestant, contestant.open(SATURATED_ROOMS).await));
    }
    for place in 0..lanes.len() {
        keep_alive(&mut lanes).await;
        saturate(&mut lanes[place].1, SATURATED_ROOMS, WARM_UP).await;
    }
    let turn = Duration::from_secs(TURN_SECONDS.into());
    let full =
        take_turns(&mut lanes, TURNS, async |_, games| saturate(games, SATURATED_ROOMS, turn).await).await;
    let rate = |place: usize| full[place].moves / full[place].seconds;
    let at_half =
        async |place, games: &mut _| pace_at(rate(place) as u32 / 2, games, TURN_SECONDS).await.len();
    let half = take_turns(&mut lanes, 1, at_half).await;

    for (contestant, games) in &lanes {
        contestant.check_totals(games).await;
    }
    let figures = full.iter().zip(&half).enumerate().map(|(place, (full, half))| {
        [
            full.cpu_a_move(),
            full.server / full.moves,
            full.postgres / full.moves,
            rate(place),
            half.cpu_a_move(),
        ]
    });
    figures.collect()
}

/// `play` is given a contestant's place and games, and gives its number of moves.
async fn take_turns(
    lanes: &mut [Lane<'_>],
    turns: usize,
    play: impl AsyncFn(usize, &mut Vec<Game>) -> usize,
) -> Vec<Spent> {
    let mut spent = vec![Spent::default(); lanes.len()];
    let postgres_before = meter::cpu(&meter::postgres());
    for _ in 0..turns {
        for (place, spent) in spent.iter_mut().enumerate() {
            keep_alive(lanes).await;
            let (contestant, games) = &mut lanes[place];
            spent.add(contestant, play(place, games)).await;
        }
    }
    // Postgres goes on tidying up in the others' turns. Every move that it stored pays a share of that.
    let mut users: Vec<_> = spent.iter_mut().filter(|spent| spent.postgres > 0.0).collect();
    let counted: f64 = users.iter().map(|spent| spent.postgres).sum();
    let uncounted = meter::cpu(&meter::postgres()) - postgres_before - counted;
    let share = uncounted / users.iter().map(|spent| spent.moves).sum::<f64>();
    users.iter_mut().for_each(|spent| spent.postgres += share * spent.moves);
    spent
}

/// Makes one move in each room. Only a room that plays answers its pings.
async fn keep_alive(lanes: &mut [Lane<'_>]) {
    for (_, games) in lanes {
        saturate(games, SATURATED_ROOMS, Duration::ZERO).await;
    }
}

/// The paced figures and the memory of a contestant that has just started, and runs alone.
pub async fn paced_and_memory(mut contestant: Contestant<'_>) -> ([f64; 4], [f64; 4]) {
    // The allocator keeps what a password's hash has used, and rooms would seem to cost nothing until they fill it.
    let mut after_password = 0.0;
    if let Contestant::Noughts(noughts) = &mut contestant {
        after_password = settled_kib(&noughts.ids()).await;
        noughts.restart().await;
    }
    let at_rest = settled_kib(&contestant.ids()).await;
    let mut games = contestant.open(IDLE_ROOMS).await;
    let idle_room = (meter::resident_kib(&contestant.ids()) - at_rest) / IDLE_ROOMS as f64;
    let postgres = meter::proportional_kib(&contestant.postgres_ids());
    let memory = [at_rest / 1024.0, after_password / 1024.0, idle_room, postgres / 1024.0];

    let idle = games.split_off(PACED_ROOMS);
    saturate(&mut games, SATURATED_ROOMS, WARM_UP).await;
    let (mut spent, mut delays) = (Spent::default(), Vec::new());
    let play = async {
        delays = pace(&mut games, PACED_SECONDS).await;
        delays.len()
    };
    spent.add(&contestant, play).await;
    games.extend(idle);
    contestant.check_totals(&games).await;

    (
        [spent.cpu_a_move(), spent.postgres / spent.moves, percentile(&delays, 50), percentile(&delays, 99)],
        memory,
    )
}

async fn settled_kib(processes: &[u32]) -> f64 {
    tokio::time::sleep(Duration::from_secs(1)).await;
    meter::resident_kib(processes)
}

/// The median time to update one small row and commit it, in milliseconds.
pub async fn single_row_commit(database: &Database) -> f64 {
    let mut connection = PgConnection::connect(&database.url).await.unwrap();
    let create = "CREATE TABLE probe (id INT PRIMARY KEY, version INT, state TEXT); INSERT INTO probe VALUES (1, 0, repeat('x', 288))";
    sqlx::raw_sql(create).execute(&mut connection).await.unwrap();
    let mut times = Vec::new();
    for _ in 0..2_000 {
        let start = Instant::now();
        sqlx::query("UPDATE probe SET version = version + 1 WHERE id = 1")
            .execute(&mut connection)
            .await
            .unwrap();
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    sqlx::raw_sql("DROP TABLE probe").execute(&mut connection).await.unwrap();
    Summary::of(times.into_iter()).median
}
