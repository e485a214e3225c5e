//! The system clock is set while games are being played.

use noughts::server::Clock;

use crate::support::*;

const BACK: fn(&Clock) = |clock| clock.set_back(HOUR);
const FORWARD: fn(&Clock) = |clock| clock.set_forward(HOUR);

#[tokio::test]
async fn a_move_clock_starts_again_after_each_step() {
    let site = Site::start().await;
    let table = Table::clocked(&site.confirmed_host().await, 30).await;
    site.clock.hold();
    table.play("a1 b2").await;
    let mut socket = table.guest_socket().await;

    for step in [BACK, FORWARD, FORWARD, BACK] {
        step(&site.clock);
        let whole = (site.clock.now() + 30 * SECOND).0;
        socket.until(|room| millis_of(&room["deadline"]) == whole).await;
        site.clock.advance(SECOND);
    }

    site.clock.advance(30 * SECOND);
    assert_eq!(socket.result().await["cause"], "timeout");
}

#[tokio::test]
async fn a_tournament_keeps_its_time_left_and_goes_on_pairing() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let mut players = cup.guests(["Ann", "Bob"]).await;
    BACK(&site.clock);
    cup.order("start").await;
    let mut left = 10 * MINUTE;

    for (game, step) in [BACK, FORWARD, FORWARD, BACK].into_iter().enumerate() {
        cup.table(&players[game % 2], &players[1 - game % 2]).await.play(X_WINS).await;
        cup.settled().await;
        site.pass(SECOND, &mut players).await;
        left -= SECOND;

        step(&site.clock);

        let ends_at = (site.clock.now() + left).0;
        cup.until("the end to follow the clock", |state| millis_of(&state["ends_at"]) == ends_at).await;
        site.pass(RESULT_TIME, &mut players).await;
        left -= RESULT_TIME;
    }
    cup.table(&players[0], &players[1]).await;
}

#[tokio::test]
async fn play_goes_on_when_the_clock_was_set_back_while_the_server_was_stopped() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let cup = Tournament::create(&program.member(&server, "Teacher").await, json!({"size": 3})).await;
    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;
    let table = cup.table(&ann, &bob).await;
    server.terminate().await;

    let clock = Clock::adjustable();
    BACK(&clock);
    clock.hold();
    let site = Site::by_clock(clock, database, &[]).await;

    let now = site.clock.now();
    let mut socket = table.at(&site.url).guest_socket().await;
    socket.until(|room| millis_of(&room["deadline"]) == (now + 25 * SECOND).0).await;
    let ends_at = (now + 10 * MINUTE).0;
    cup.at(&site.url)
        .until("the end to follow the clock", |state| millis_of(&state["ends_at"]) == ends_at)
        .await;
}
