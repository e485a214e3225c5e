//! Leaving a seat, being removed from it, and moving it to another browser or an account.

use crate::support::*;

async fn seat_link(guest: &Visitor, room: &Room) -> Value {
    let link = guest.post(&format!("/rooms/{room}/seat-link"), Value::Null).await.unwrap();
    json!({"seat_token": seat_token(&link)})
}

async fn adopt(visitor: &Visitor, room: &Room) -> Answer {
    visitor.post(&format!("/rooms/{room}/adopt"), Value::Null).await
}

#[tokio::test]
async fn leaving_frees_the_seat_and_clears_the_score_and_records_no_unfinished_round() {
    let site = Site::start().await;
    let table = site.table(3).await;
    table.play(X_WINS).await;
    table.rematch().await;
    table.play("b2").await;
    let mut socket = table.guest.socket(&table.room).await;

    assert_eq!(socket.ask(json!({"type": "leave", "round": 2})).await, "ok");

    assert_eq!(socket.close_code().await, 4403);
    let room = table.state().await;
    assert_eq!(
        (&room["status"], &room["guest"], &room["moves"]),
        (&json!("waiting"), &Value::Null, &json!([]))
    );
    assert_eq!([&room["round"], &room["host"]["wins"]], [3, 0]);
    assert_eq!(site.database.count("games").await, 1);
    assert_eq!(verdict(table.guest.join(&table.room, "Back").await), "ok");
}

#[tokio::test]
async fn a_removed_guest_can_watch_but_not_sit() {
    let site = Site::start().await;
    let Table { room, host, guest } = site.table(3).await;
    let mut socket = guest.socket(&room).await;

    host.order(&room, "remove_guest").await.unwrap();

    assert_eq!(socket.close_code().await, 4403);
    assert_eq!(verdict(guest.join(&room, "Disguised").await), "403 removed");
    assert_eq!(guest.socket(&room).await.you, "spectator");
    assert_eq!(verdict(site.visitor().join(&room, "Next").await), "ok");
}

#[tokio::test]
async fn a_seat_link_moves_the_seat_once_within_ten_minutes() {
    let site = Site::start().await;
    let Table { room, guest, .. } = site.table(3).await;
    let (join, laptop) = (format!("/rooms/{room}/join"), site.visitor());

    let late = seat_link(&guest, &room).await;
    site.clock.advance(10 * MINUTE);
    assert_eq!(verdict(laptop.post(&join, late).await), "400 bad_token");

    let (fresh, mut old_socket) = (seat_link(&guest, &room).await, guest.socket(&room).await);
    site.clock.advance(9 * MINUTE);
    assert_eq!(laptop.post(&join, fresh.clone()).await.unwrap()["you"], "guest");
    assert_eq!(old_socket.close_code().await, 4403);
    assert_eq!(guest.look(&room).await.unwrap()["you"], "spectator");
    assert_eq!(verdict(guest.post(&join, fresh).await), "400 bad_token");
}

#[tokio::test]
async fn the_newest_20_seat_links_are_good_until_one_is_used() {
    let site = Site::start().await;
    let Table { room, guest, .. } = site.table(3).await;
    let join = format!("/rooms/{room}/join");
    let mut links = Vec::new();
    for _ in 0..21 {
        links.push(seat_link(&guest, &room).await);
    }

    assert_eq!(verdict(site.visitor().post(&join, links[0].clone()).await), "400 bad_token");
    assert_eq!(site.visitor().post(&join, links[1].clone()).await.unwrap()["you"], "guest");
    assert_eq!(verdict(guest.post(&join, links[20].clone()).await), "400 bad_token");
}

#[tokio::test]
async fn the_last_200_removed_guests_stay_out_and_are_told_so() {
    let site = Site::with(&["--rate-limits=off"]).await;
    let host = site.confirmed_host().await;
    let room = host.create_room(3).await;
    let guests: Vec<_> = (0..201).map(|_| site.visitor()).collect();

    for guest in &guests {
        guest.join(&room, "Guest").await.unwrap();
        host.order(&room, "remove_guest").await.unwrap();
    }

    for guest in [&guests[1], &guests[200]] {
        assert_eq!(verdict(guest.join(&room, "Guest").await), "403 removed");
        assert_eq!(guest.look(&room).await.unwrap()["removed"], true);
    }
    assert_eq!(guests[0].join(&room, "Guest").await.unwrap().get("removed"), None);
}

#[tokio::test]
async fn the_state_that_changes_a_sockets_seat_says_who_it_now_is() {
    let site = Site::start().await;
    let Table { room, host, guest } = site.table(3).await;
    let mut socket = guest.socket(&room).await;

    host.order(&room, "remove_guest").await.unwrap();

    socket.until(|room| room["status"] == "waiting").await;
    assert_eq!(socket.you, "spectator");
    let next = site.visitor();
    next.look(&room).await.unwrap();
    let mut socket = next.socket(&room).await;
    next.join(&room, "Next").await.unwrap();
    socket.until(|room| room["status"] == "playing").await;
    assert_eq!((socket.close_code().await, socket.you), (4403, json!("guest")));
}

#[tokio::test]
async fn when_players_take_turns_the_host_opens_against_each_new_guest_in_an_odd_round() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    let created = host.post("/rooms", json!({"size": 3, "starter": "alternate"})).await.unwrap();
    let room = Room::of(&created);

    for (rounds_played, round) in [(0, 1), (1, 3), (2, 5), (0, 9)] {
        let table = Table::seat(&host, room.clone(), site.visitor()).await;
        let state = table.state().await;
        assert_eq!((&state["turn"], &state["round"]), (&json!("x"), &json!(round)));
        for _ in 0..rounds_played {
            table.play(X_WINS).await;
            table.rematch().await;
        }
        table.guest.order(&room, "leave").await.unwrap();
    }
}

#[tokio::test]
async fn a_guest_who_signs_in_can_move_the_seat_and_its_games_to_the_account() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let Table { room, host, guest } = &table;
    let elsewhere = Table::seat(host, host.create_room(3).await, guest.clone()).await;
    elsewhere.play(DRAW).await;
    let game = table.finish(X_WINS).await;
    let (laptop, link) = (site.member("Other").await, seat_link(guest, room).await);
    guest.sign_in("other@example.org", PASSWORD).await.unwrap();
    assert_eq!(guest.look(room).await.unwrap()["held_by_cookie"], true);

    for _ in 0..2 {
        let adopted = adopt(guest, room).await.unwrap();
        assert_eq!((&adopted["you"], adopted.get("held_by_cookie")), (&json!("guest"), None));
    }

    let games = laptop.get("/games").await.unwrap()["games"].take();
    assert_eq!((games.as_array().unwrap().len(), &games[0]["id"]), (1, &json!(game_id(&game))));
    assert_eq!(laptop.look(room).await.unwrap()["you"], "guest");
    assert_eq!(verdict(site.visitor().post(&format!("/rooms/{room}/join"), link).await), "400 bad_token");
    guest.call("DELETE /session", Value::Null).await.unwrap();
    assert_eq!(guest.look(room).await.unwrap()["you"], "spectator");
}

#[tokio::test]
async fn neither_the_host_nor_a_removed_account_can_adopt_the_guests_seat() {
    let site = Site::start().await;
    let (host, removed) = (site.confirmed_host().await, site.member("Removed").await);
    let room = Table::seat(&host, host.create_room(3).await, removed).await.room;
    host.order(&room, "remove_guest").await.unwrap();
    let table = Table::seat(&host, room.clone(), site.visitor()).await;
    table.play(X_WINS).await;

    table.guest.sign_in("removed@example.org", PASSWORD).await.unwrap();
    assert_eq!(verdict(adopt(&table.guest, &room).await), "403 removed");
    table.guest.sign_in("host@example.org", PASSWORD).await.unwrap();
    assert_eq!(adopt(&table.guest, &room).await.unwrap()["you"], "host");

    assert_eq!(site.database.count("games WHERE guest_id IS NULL").await, 1);
}
