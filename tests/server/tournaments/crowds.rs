//! Hundreds at once, behind one address, with the default limits.

use futures_util::future::join_all;
use futures_util::stream::{self, StreamExt};
use tokio::net::TcpStream;
use tokio::time::sleep;

use crate::support::*;

/// Runs `work` for each item, for a few at a time, and gives the results in order.
async fn together<I: IntoIterator, T>(items: I, work: impl AsyncFn(I::Item) -> T) -> Vec<T> {
    stream::iter(items).map(|item| work(item)).buffered(10).collect().await
}

/// Takes every place that the address has for spectators and for idle connections, and never lets up.
async fn make_trouble(cup: &Tournament, pupil: &Visitor, rooms: [Room; 2], has_begun: impl FnOnce()) {
    let guess = async || verdict(pupil.get("/codes/222222").await);
    let stranger = cup.stranger();
    let mut sockets = together(0..600, async |number| stranger.socket(&rooms[number % 2]).await).await;
    assert_eq!(verdict(stranger.connect(&rooms[0]).await), "429 rate_limited");
    let address = &stranger.url["http://".len()..];
    let mut idle = together(0..2_100, async |_| TcpStream::connect(address).await.unwrap()).await;
    while guess().await != "429 rate_limited" {}
    has_begun();
    let keep_watching =
        join_all(sockets.iter_mut().map(async |socket| while socket.stream.next().await.is_some() {}));
    let keep_asking = async {
        for turn in 0.. {
            guess().await;
            _ = pupil.post(&cup.path("/commands"), json!({"type": "pause", "paused": turn % 2 == 0})).await;
            for closed_by_now in idle.iter_mut().skip(turn % 70 * 30).take(30) {
                *closed_by_now = TcpStream::connect(address).await.unwrap();
            }
            sleep(100 * MILLISECOND).await;
        }
    };
    tokio::join!(keep_watching, keep_asking);
}

/// Plays one game, reading the tournament all the while. Any refusal or lost connection is a panic.
async fn play_one_game(mut player: Player) {
    // The wait for everyone else to join has no deadline of its own.
    while player.socket.tournament["status"] == "waiting" {
        player.socket.try_next().await.unwrap();
    }
    let room = player.room().await;
    let game = async {
        let mut board = player.visitor.socket(&room).await;
        let own = usize::from(board.you == "guest");
        for (ply, square) in X_WINS.split(' ').enumerate().filter(|(ply, _)| ply % 2 == own) {
            board.until(|room| room["moves"].as_array().unwrap().len() == ply).await;
            assert_eq!(board.play(square).await, "ok");
        }
        assert_eq!(board.result().await["cause"], "line");
    };
    tokio::join!(game, player.socket.read_until(|socket| socket.tournament["status"] == "finished"));
}

async fn five_hundred_play_while_a_pupil_makes_trouble(are_sockets_blocked: bool) {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let site = Site::with(&["--trusted-proxies=none"]).await;
    let cup = site.tournament().await;
    let _organiser = cup.connect(&cup.organiser).await.unwrap();
    let troublemaker = cup.stranger();
    let id = cup.join(&troublemaker, "Mallory").await.unwrap()["you"]["player"].take();
    let rooms = [cup.organiser.create_room(3).await, cup.organiser.create_room(3).await];
    let (has_begun, begun) = tokio::sync::oneshot::channel();

    let lesson = async {
        begun.await.unwrap();
        #[expect(clippy::async_yields_async, reason = "the games are awaited after the start")]
        let enter = async |name: String| {
            let pupil =
                if are_sockets_blocked { cup.stranger().polling(&[&site.url]) } else { cup.stranger() };
            pupil.get(&format!("/codes/{}", cup.code)).await.unwrap();
            tokio::spawn(play_one_game(cup.enter(&pupil, &name).await))
        };
        let mut players = together(1..500, async |number| enter(format!("Pupil {number}")).await).await;
        cup.command(json!({"type": "remove", "player": id})).await.unwrap();
        players.push(enter("Pupil 500".into()).await);
        assert_eq!(cup.order("start").await["playing_count"], 500);
        cup.order("end").await;
        join_all(players).await.into_iter().for_each(Result::unwrap);
    };
    tokio::select! {
        () = lesson => {}
        () = make_trouble(&cup, &troublemaker, rooms, || has_begun.send(()).unwrap()) => unreachable!("it has no end"),
    }

    assert_eq!(column(&cup.state().await, "points"), json!([[3; 250], [0; 250]].concat()));
}

#[tokio::test(flavor = "multi_thread")]
async fn five_hundred_finish_by_sockets_and_by_polling_while_a_pupil_guesses_hoards_and_pauses() {
    five_hundred_play_while_a_pupil_makes_trouble(false).await;
    five_hundred_play_while_a_pupil_makes_trouble(true).await;
}

#[tokio::test]
async fn commands_that_wait_together_are_each_answered_as_if_alone() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;
    let blocked = site.database.block_saves().await;

    let joins = join_all(
        (0..20).map(async |number| verdict(cup.join(&cup.stranger(), &format!("Twin {}", number / 2)).await)),
    );
    let orders = join_all(
        [json!({"type": "start"}), json!({"type": "remove", "player": bob.id})]
            .map(|order| cup.command(order)),
    );
    let release = async {
        sleep(200 * MILLISECOND).await;
        drop(blocked);
    };
    let (mut joins, _, ()) = tokio::join!(joins, orders, release);

    joins.sort();
    assert_eq!(joins, [["409 name_taken"; 10], ["ok"; 10]].concat());
    // Had Bob been paired before his removal, he has lost that game. No room is left waiting for him.
    let state = cup.settled().await;
    assert_eq!((&state["player_count"], &row_of(&state, &ann.id)["state"]), (&json!(11), &json!("ready")));
}

#[tokio::test]
async fn two_hundred_joins_from_a_script_are_cleared_with_a_lock_and_one_command() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;
    let fakes = together(0..200, async |number| cup.add(&format!("Spambot {number}")).await).await;

    cup.command(json!({"type": "lock", "locked": true})).await.unwrap();
    let cleared = cup.command(json!({"type": "remove_many", "players": fakes})).await.unwrap();

    assert_eq!(column(&cleared["tournament"], "name"), json!(["Ann", "Bob"]));
    assert_eq!(verdict(cup.join(&cup.stranger(), "Spambot").await), "409 tournament_locked");
    assert!(!site.database.holds("Spambot").await);
    cup.order("start").await;
    cup.table(&ann, &bob).await;
}
