//! Following a room or a tournament with no WebSocket.

use std::time::Duration;

use tokio::task::JoinHandle;

use crate::limits::still_site;
use crate::support::*;

const MAX_WAIT: Duration = Duration::from_secs(20);
const LINGER: Duration = Duration::from_secs(4);

/// Starts the site's only waiting poll, and gives what the visitor knew before it.
async fn wait(site: &Site, visitor: &Visitor, path: &str) -> (Value, JoinHandle<Answer>) {
    let known = visitor.poll(path, &Value::Null).await.unwrap();
    let (visitor, path, after) = (visitor.clone(), path.to_owned(), known.clone());
    let waiting = tokio::spawn(async move { visitor.poll(&path, &after).await });
    site.waiting_polls(1).await;
    (known, waiting)
}

#[tokio::test]
async fn a_poll_says_what_the_socket_would_and_waits_only_for_the_current_tag() {
    let site = still_site().await;
    let table = site.table(3).await;
    let path = table.room.path();
    let (first, waiting) = wait(&site, &table.guest, &path).await;
    assert_eq!((&first["you"], &first["room"]), (&json!("guest"), &table.guest_socket().await.room));
    assert_eq!(millis_of(&first["now"]), site.clock.now().0);

    let moved = table.play("b2").await;

    let second = waiting.await.unwrap().unwrap();
    assert_eq!(second["room"], moved);
    for stale in [first, json!({"tag": "not%20a%20tag"}), json!({"tag": "999-0"}), Value::Null] {
        assert_eq!(table.guest.poll(&path, &stale).await.unwrap(), second);
    }
    assert_eq!(verdict(table.guest.get(&format!("{path}/updates?after=1&after=2")).await), "422 invalid");
}

#[tokio::test]
async fn a_visitor_is_connected_for_the_20_seconds_of_a_poll_and_four_more() {
    let site = still_site().await;
    let table = site.table(3).await;
    let is_online = async || table.state().await["guest"]["online"] == true;
    let (known, waiting) = wait(&site, &table.guest, &table.room.path()).await;

    site.clock.advance(MAX_WAIT - MILLISECOND);
    assert!(is_online().await && !waiting.is_finished());
    site.clock.advance(MILLISECOND);
    assert_eq!(waiting.await.unwrap().unwrap()["tag"], known["tag"]);

    site.clock.advance(LINGER - MILLISECOND);
    assert!(is_online().await);
    site.clock.advance(MILLISECOND);
    eventually("the guest to be away", async || !is_online().await).await;
    eventually("the room to leave memory", async || site.metric("noughts_rooms").await == 0.0).await;
}

#[tokio::test]
async fn a_spectator_counts_once_however_often_they_poll_and_not_after_hanging_up() {
    let site = still_site().await;
    let (table, spectator) = (site.table(3).await, site.visitor());
    for _ in 0..5 {
        assert_eq!(spectator.poll(&table.room.path(), &Value::Null).await.unwrap()["room"]["spectators"], 1);
    }

    wait(&site, &spectator, &table.room.path()).await.1.abort();

    site.waiting_polls(0).await;
    eventually("the spectator to go", async || {
        site.clock.advance(SECOND);
        table.state().await["spectators"] == 0
    })
    .await;
}

#[tokio::test]
async fn a_spectator_who_takes_the_seat_is_online_in_it() {
    let site = still_site().await;
    let (host, visitor) = (site.confirmed_host().await, site.visitor());
    let room = host.create_room(3).await;
    let (_, waiting) = wait(&site, &visitor, &room.path()).await;

    visitor.join(&room, "Guest").await.unwrap();

    let seated = waiting.await.unwrap().unwrap();
    assert_eq!(seated["you"], "guest");
    assert_eq!(visitor.poll(&room.path(), &seated).await.unwrap()["room"]["guest"]["online"], true);
}

#[tokio::test]
async fn a_polling_player_has_time_called_as_one_with_a_socket_does() {
    let site = still_site().await;
    let table = Table::clocked(&site.confirmed_host().await, 10).await;
    table.play("a1 b2").await;
    let (known, waiting) = wait(&site, &table.guest, &table.room.path()).await;

    site.clock.advance(11 * SECOND);

    let ping = waiting.await.unwrap().unwrap();
    assert_eq!(ping["tag"], known["tag"]);
    let result = table.guest.poll(&table.room.path(), &ping).await.unwrap()["room"]["result"].take();
    assert_eq!([&result["cause"], &result["winner"]], ["timeout", "o"]);
}

#[tokio::test]
async fn a_poll_that_is_left_waiting_on_a_dead_network_costs_nobody_the_game() {
    let site = still_site().await;
    let table = Table::clocked(&site.confirmed_host().await, 10).await;
    table.play("a1 b2").await;
    let (known, waiting) = wait(&site, &table.guest, &table.room.path()).await;

    site.clock.advance(11 * SECOND);
    waiting.await.unwrap().unwrap();
    site.clock.advance(20 * SECOND);

    let back = table.guest.poll(&table.room.path(), &known).await.unwrap()["room"].take();
    assert_eq!((&back["status"], &back["deadline_extended"]), (&json!("playing"), &json!(true)));
}

#[tokio::test]
async fn a_waiting_poll_hears_of_a_closed_room_and_of_a_deleted_tournament() {
    let site = still_site().await;
    let table = site.table(3).await;
    let (_, waiting) = wait(&site, &table.guest, &table.room.path()).await;
    table.host.order(&table.room, "close").await.unwrap();
    let closed = waiting.await.unwrap().unwrap();
    assert_eq!(closed["room"]["status"], "closed");
    assert_eq!(verdict(table.guest.poll(&table.room.path(), &closed).await), "410 room_closed");

    let cup = site.tournament().await;
    let (_, waiting) = wait(&site, &cup.stranger(), &cup.path("")).await;
    cup.delete().await.unwrap();
    assert_eq!(verdict(waiting.await.unwrap()), "404 tournament_not_found");
}

#[tokio::test]
async fn signing_out_ends_a_waiting_poll_which_brings_no_cookie_back() {
    let site = still_site().await;
    let Table { room, host, .. } = site.table(3).await;
    let (known, waiting) = wait(&site, &host, &room.path()).await;

    host.call("DELETE /guest", Value::Null).await.unwrap();
    host.call("DELETE /session", Value::Null).await.unwrap();

    assert_eq!(waiting.await.unwrap().unwrap()["tag"], known["tag"]);
    assert_eq!(host.cookies()["noughts_guest"], "");
    assert_eq!(host.poll(&room.path(), &known).await.unwrap()["you"], "spectator");
}

#[tokio::test]
async fn a_stop_answers_the_polls_that_are_waiting() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let table = Table::new(&program.member(&server, "Host").await, 3).await;
    let mut guest = table.guest.polling(&[&server.url]).socket(&table.room).await;
    table.play("b2").await;
    guest.until(|room| room["turn"] == "o").await;

    assert!(server.terminate().await.success());

    assert!(!server.log().contains("work unfinished"), "{}", server.log());
}

#[tokio::test]
async fn a_polling_player_is_paired_and_gets_the_rows_that_a_socket_would() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    for number in 0..12 {
        cup.add(&format!("Absent {number}")).await;
    }
    let ([ann], bob) = (cup.guests(["Ann"]).await, cup.stranger());
    cup.join(&bob, "Bob").await.unwrap();
    let (known, waiting) = wait(&site, &bob, &cup.path("")).await;
    assert_eq!(known["tournament"], cup.connect(&bob).await.unwrap().tournament);
    assert_eq!(known["tournament"]["players"].as_array().unwrap().len(), 11);

    let started = cup.order("start").await;

    let paired = waiting.await.unwrap().unwrap();
    assert!(paired["you"]["room"].is_string());
    assert_eq!(paired["you"]["room"], row_of(&started, &ann.id)["details"]["room"]);
    let projector = cup.stranger().poll(&cup.path(""), &Value::Null).await.unwrap();
    assert_eq!(projector["tournament"], started);
}

#[tokio::test]
async fn a_program_with_no_cookie_jar_is_one_spectator_and_its_poll_waits() {
    let site = still_site().await;
    let table = site.table(3).await;
    let path = table.room.path();
    let known = site.visitor().poll(&path, &Value::Null).await.unwrap();

    let (moved, _) = tokio::join!(async { site.visitor().poll(&path, &known).await.unwrap() }, async {
        site.waiting_polls(1).await;
        table.play("b2").await
    });

    assert_eq!((&moved["room"]["moves"], &moved["room"]["spectators"]), (&json!(["b2"]), &json!(1)));
}

#[tokio::test]
async fn spectators_who_come_and_go_and_standings_that_change_do_not_hurry_a_players_polls() {
    let site = still_site().await;
    let (table, cup, player) = (site.table(3).await, site.tournament().await, site.visitor());
    cup.join(&player, "Ann").await.unwrap();
    let start = std::time::Instant::now();

    let mut known = table.guest.poll(&table.room.path(), &Value::Null).await.unwrap();
    let mut spectators = Vec::new();
    for _ in 0..4 {
        spectators.push(site.visitor().socket(&table.room).await);
        known = table.guest.poll(&table.room.path(), &known).await.unwrap();
    }
    assert!(start.elapsed() >= SECOND);

    let start = std::time::Instant::now();
    let known = player.poll(&cup.path(""), &Value::Null).await.unwrap();
    cup.add("Bob").await;
    assert_eq!(player.poll(&cup.path(""), &known).await.unwrap()["tournament"]["player_count"], 2);
    assert!(start.elapsed() >= SECOND);
}
