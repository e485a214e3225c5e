//! Postgres behind a relay that adds latency: a crowd after a restart, and a large account's deletion.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use futures_util::stream::{self, StreamExt};

use crate::contestant::Noughts;
use crate::load::{pace, pace_until, percentile};
use crate::support::*;

const PLAYERS: usize = 1_000;
const GIVE_UP_AFTER: Duration = Duration::from_secs(60);
const STRANGERS_ROOMS: usize = 100;
const USUAL_SECONDS: u32 = 18;

pub async fn run() {
    for latency in [20, 50].map(Duration::from_millis) {
        let database = Database::postgres().await;
        let relay = Relay::to(&database).await;
        let program = Program::bare().set("DATABASE_URL", &relay.url);
        let mut noughts = Noughts::start_as(&program, &database, 1).await;
        print!("Postgres {latency:?} away: ");
        restart(&mut noughts, &relay, latency).await;
        print!("Postgres {latency:?} away: ");
        delete(&noughts, |is_far| relay.set_latency(if is_far { latency } else { Duration::ZERO })).await;
    }
    let database = Database::sqlite();
    let mut noughts = Noughts::start(&database, 1).await;
    print!("SQLite: ");
    delete(&noughts, |_| {}).await;
    print!("SQLite: ");
    kill_a_deletion(&mut noughts).await;
}

/// Everyone comes back at once, and tries again after a refusal as a page does.
async fn restart(noughts: &mut Noughts<'_>, relay: &Relay, latency: Duration) {
    let email = noughts.host.get("/me").await.unwrap()["email"].take();
    let open = async |_| {
        let host = noughts.servers[0].visitor();
        host.sign_in(email.as_str().unwrap(), PASSWORD).await.unwrap();
        Table::new(&host, 3).await
    };
    let tables: Vec<_> = stream::iter(0..PLAYERS / 2).map(open).buffer_unordered(4).collect().await;
    // Each of the sign-ins is due to be renewed, which is a write.
    noughts.database.texts("UPDATE sign_ins SET used_at = used_at - 7200000").await;
    relay.set_latency(latency);

    let (killed, opened_before) = (Instant::now(), relay.connections());
    noughts.restart().await;
    let started = killed.elapsed();
    let come_back = async |player: &Visitor, room: &Room| {
        let mut wait = Duration::from_millis(500);
        while killed.elapsed() < GIVE_UP_AFTER {
            if let Ok(socket) = player.at(&noughts.servers[0].url).connect(room).await {
                return Some(socket);
            }
            tokio::time::sleep(wait).await;
            wait = (wait * 2).min(Duration::from_secs(10));
        }
        None
    };
    let players = tables.iter().flat_map(|table| [(&table.host, &table.room), (&table.guest, &table.room)]);
    let sockets = join_all(players.map(|(player, room)| come_back(player, room))).await;
    println!(
        "{} of {PLAYERS} players back {:.1?} after the kill, of which the start took {started:.1?}; {} connections opened",
        sockets.iter().flatten().count(),
        killed.elapsed(),
        relay.connections() - opened_before - START_UP_CONNECTIONS,
    );
}

async fn large_account(noughts: &Noughts<'_>, name: &str, letters: [char; 2]) -> Visitor {
    let leaver = noughts.program.member(&noughts.servers[0], name).await;
    noughts.database.add_rooms(500, name, letters[0], true, FAR_FUTURE).await;
    noughts.database.add_rooms(50, name, letters[1], false, FAR_FUTURE).await;
    noughts.database.add_games(100_000, name).await;
    noughts.database.texts("ANALYZE").await;
    leaver
}

async fn delete(noughts: &Noughts<'_>, set_far: impl Fn(bool)) {
    set_far(false);
    let leaver = large_account(noughts, "Leaver", ['2', '3']).await;
    let mut games = noughts.open(STRANGERS_ROOMS).await;
    set_far(true);
    // The first round prepares the writer's statements.
    pace(&mut games, 9).await;
    let usual = pace(&mut games, USUAL_SECONDS).await;

    let deletion = async {
        let start = Instant::now();
        let answer = verdict(leaver.delete_account().await);
        let answered = start.elapsed();
        while noughts.database.count("accounts").await > 1 && start.elapsed() < 2 * GIVE_UP_AFTER {
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        (answer, answered, start.elapsed())
    };
    let ((answer, answered, finished), during) = pace_until(&mut games, deletion).await;

    assert_eq!(noughts.database.count("games WHERE host_name = 'Leaver'").await, 0);
    let [usual_p50, usual_most, p50, most] =
        [(&usual, 50), (&usual, 100), (&during, 50), (&during, 100)].map(|(all, at)| percentile(all, at));
    println!(
        "a deletion answered {answer} in {answered:.1?} and finished in {finished:.1?}. Strangers' moves: p50 {p50:.1} ms \
         and slowest {most:.1} ms, against {usual_p50:.1} and {usual_most:.1} usually; {:.2} times",
        most / usual_most
    );
}

async fn kill_a_deletion(noughts: &mut Noughts<'_>) {
    let leaver = large_account(noughts, "Quitter", ['4', '5']).await;
    let database = noughts.database;
    let left = async || database.count("games WHERE host_name = 'Quitter'").await;
    tokio::select! {
        _ = leaver.delete_account() => {}
        () = eventually("the deletion to reach the games", async || left().await < 100_000) => {}
    }
    noughts.servers.clear();
    let at_the_kill = left().await;
    noughts.restart().await;
    assert_eq!(verdict(leaver.at(&noughts.servers[0].url).get("/me").await), "401 signed_out");
    eventually("the deletion to finish", async || database.count("accounts").await == 1).await;
    println!("killed with {at_the_kill} games left, a deletion leaves {} after the restart", left().await);
}
