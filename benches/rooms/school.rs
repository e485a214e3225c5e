//! A school's conditions: a distant Postgres, a filter that forces polling, a long history, and a slow disk.

use std::time::{Duration, Instant};

use futures_util::future::{join_all, try_join_all};
use tokio::time::sleep;

use crate::contestant::Noughts;
use crate::entrant::follow;
use crate::load::percentile;
use crate::meter;
use crate::support::*;

/// To Postgres, and from the players to the server.
const LATENCY: Duration = Duration::from_millis(50);

pub async fn run() {
    let database = Database::postgres().await;
    let relay = Relay::to(&database).await;
    let noughts = Noughts::start_as(&Program::bare().set("DATABASE_URL", &relay.url), &database, 1).await;
    relay.set_latency(LATENCY);
    join_and_command(&noughts).await;
    compare_transports(&noughts).await;

    let [few, many] = [read_history(20).await, read_history(200).await];
    println!("with ten times the games a GET takes {:.2} times the CPU", many / few);
    play_on_a_slow_disk().await;
}

/// In milliseconds.
async fn timed(work: impl Future) -> f64 {
    let start = Instant::now();
    work.await;
    start.elapsed().as_secs_f64() * 1e3
}

fn sorted(mut times: Vec<f64>) -> Vec<f64> {
    times.sort_by(f64::total_cmp);
    times
}

async fn join_and_command(noughts: &Noughts<'_>) {
    let cup = Tournament::create(&noughts.host, json!({})).await;
    let mut organiser = cup.connect(&cup.organiser).await.unwrap();
    let join = async |number: u32| {
        sleep(number * 50 * MILLISECOND).await;
        let pupil = cup.stranger();
        cup.look(&pupil).await.unwrap();
        let time = timed(async { cup.join(&pupil, &format!("Pupil {number}")).await.unwrap() }).await;
        (time, cup.connect(&pupil).await.unwrap())
    };
    let (times, sockets): (Vec<_>, Vec<_>) = join_all((0..100).map(join)).await.into_iter().unzip();
    let times = sorted(times);
    let [p50, p95, most] = [50, 95, 100].map(|percent| percentile(&times, percent));
    println!(
        "100 joins in 5 s, Postgres {LATENCY:?} away: p50 {p50:.0} ms, p95 {p95:.0} ms, slowest {most:.0} ms"
    );
    drop(sockets);

    let mut times = Vec::new();
    for turn in 0..21 {
        organiser.ask(json!({"type": "ping"})).await;
        sleep(SECOND / 2).await;
        let lock = json!({"type": "lock", "locked": turn % 2 == 0});
        times.push(timed(async { cup.command(lock).await.unwrap() }).await);
    }
    let round_trips = percentile(&sorted(times), 50) / LATENCY.as_millis() as f64;
    println!("one command of the organiser's over HTTP: {round_trips:.1} round trips");
}

async fn compare_transports(noughts: &Noughts<'_>) {
    let network = Relay::to_server(&noughts.servers[0].url).await;
    network.set_latency(LATENCY);
    for (transport, polled) in [("sockets", vec![]), ("polling", vec![&network.url])] {
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..3 {
            let Table { room, host, guest } = Table::new(&noughts.host, 3).await.at(&network.url);
            let mut players =
                [host.polling(&polled).socket(&room).await, guest.polling(&polled).socket(&room).await];
            for (ply, square) in DRAW.split(' ').enumerate() {
                sleep(SECOND / 2).await;
                players[ply % 2].send(json!({"type": "move", "square": square})).await;
                let seen = players[1 - ply % 2].until(|room| room["moves"][ply] == square);
                times[ply % 2].push(timed(seen).await);
            }
        }
        let [host, guest] = times.map(|times| percentile(&sorted(times), 50));
        println!(
            "a move reaches the opponent by {transport}: {guest:.0} ms from a guest, {host:.0} ms from an account"
        );
    }
}

/// Gives the CPU of a GET, with Postgres's, for 500 players with this many games each.
async fn read_history(games: usize) -> f64 {
    const GETS: usize = 1_000;
    let database = Database::postgres().await;
    let mut noughts = Noughts::start(&database, 1).await;
    let cup = Tournament::create(&noughts.host, json!({})).await;
    database.add_entrants(500, &cup.code, false).await;
    let played = json!((0..games).map(|game| json!([game, game % 2 == 0, "win"])).collect::<Vec<_>>());
    database
        .texts(&format!(
            r#"UPDATE entrants SET player = replace(player, '"played":[]', '"played":{played}')"#
        ))
        .await;
    // Hashing a password has left memory behind.
    noughts.restart().await;
    let cup = cup.at(&noughts.servers[0].url);
    let _organiser = cup.connect(&cup.organiser).await.unwrap();

    let cpu = || meter::cpu(&noughts.ids()) + meter::cpu(&meter::postgres());
    let before = cpu();
    for _ in 0..GETS {
        cup.stranger().text(&format!("/api/v1{}", cup.path(""))).await.unwrap();
    }
    let each = (cpu() - before) / GETS as f64;
    let peak = meter::peak_kib(&noughts.ids()) / 1024.0;
    println!(
        "500 players with {games} games each: {each:.0} µs of CPU a GET; the server's peak memory {peak:.1} MiB"
    );
    each
}

/// Six classes of 30 play for a minute on SQLite. strace adds 60 ms to each fsync.
async fn play_on_a_slow_disk() {
    let database = Database::sqlite();
    let program = Program::on(&database);
    let delay = "-e trace=fsync,fdatasync -e inject=fsync,fdatasync:delay_exit=60ms";
    let server =
        program.serve_after(&format!("exec strace -Dfqq --seccomp-bpf -o /dev/null {delay} \"$0\"")).await;
    let teacher = program.member(&server, "Teacher").await;
    let (mut cups, mut players) = (Vec::new(), Vec::new());
    for _ in 0..6 {
        let cup = Tournament::create(&teacher, json!({"minutes": 1, "names": "generated"})).await;
        for player in join_all((0..30).map(async |_| cup.enter(&cup.stranger(), "").await)).await {
            players.push(tokio::spawn(follow(player.visitor, player.socket, players.len())));
        }
        cups.push(cup);
    }
    join_all(cups.iter().map(|cup| cup.order("start"))).await;

    let games: Vec<_> =
        try_join_all(players).await.unwrap().into_iter().flat_map(|record| record.games).collect();
    let slowest = games.iter().map(|game| game.slowest_move).max().unwrap();
    let told = games.iter().filter(|game| game.was_told_of_outage).count().div_ceil(2);
    println!(
        "a slow disk: {} games, of which {told} were told of an outage; slowest move {slowest} ms",
        games.len() / 2
    );
}
