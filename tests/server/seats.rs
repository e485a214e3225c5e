use futures_util::future::join_all;

use crate::support::*;

#[tokio::test]
async fn twenty_guests_racing_for_one_seat_seat_exactly_one() {
    let site = Site::start().await;
    let room = site.confirmed_host().await.create_room(3).await;
    let guests: Vec<_> = (0..20).map(|_| site.visitor()).collect();

    let answers: Vec<_> = join_all(guests.iter().map(|guest| guest.join(&room, "Guest")))
        .await
        .into_iter()
        .map(verdict)
        .collect();

    assert_eq!(answers.iter().filter(|answer| *answer == "409 room_full").count(), 19);
    for (guest, answer) in guests.iter().zip(answers) {
        assert_eq!(guest.socket(&room).await.you, if answer == "ok" { "guest" } else { "spectator" });
    }
}

#[tokio::test]
async fn a_seat_belongs_to_a_cookie_and_never_to_a_name() {
    let site = Site::start().await;
    let (host, guest) = (site.confirmed_host().await, site.visitor());
    let room = host.create_room(3).await;
    assert_eq!(host.join(&room, "Guest").await.unwrap()["you"], "host");
    assert_eq!(guest.look(&room).await.unwrap()["room"]["status"], "waiting");

    // This join's reply, and the cookie in it, never reach the browser.
    guest
        .request(&format!("POST /api/v1/rooms/{room}/join"))
        .json(&json!({"name": "Guest"}))
        .send()
        .await
        .unwrap();

    assert_eq!(verdict(site.visitor().join(&room, "Guest").await), "409 room_full");
    let again = guest.join(&room, "Another").await.unwrap();
    assert_eq!([&again["you"], &again["room"]["guest"]["name"]], ["guest", "Guest"]);
}

#[tokio::test]
async fn a_guests_seat_outlasts_signing_in_and_out_and_an_accounts_seat_wins() {
    let site = Site::start().await;
    let Table { room, guest, .. } = site.table(3).await;
    site.member("Other").await;

    for (email, seat) in [("other@example.org", "guest"), ("host@example.org", "host")] {
        guest.sign_in(email, PASSWORD).await.unwrap();
        assert_eq!(guest.look(&room).await.unwrap()["you"], seat);
    }
    guest.call("DELETE /session", Value::Null).await.unwrap();
    assert_eq!(guest.get("/rooms").await.unwrap()["rooms"][0]["you"], "guest");
}

#[tokio::test]
async fn a_code_is_read_loosely_and_each_wrong_one_has_its_own_answer() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    let room = host.create_room(3).await;
    assert!(
        room.0.len() == 6 && room.0.chars().all(|letter| "23456789BCDFGHJKMNPQRSTVWXYZ".contains(letter))
    );

    let typed = Room(format!("{}%20{}-{}", &room.0[..2], &room.0[2..4], &room.0[4..]).to_lowercase());
    assert_eq!(verdict(site.visitor().join(&typed, "Guest").await), "ok");
    for wrong in ["222222", "AEIOU1", "%00", "%ff"] {
        assert_eq!(verdict(site.visitor().join(&Room(wrong.into()), "Guest").await), "404 room_not_found");
    }

    let mut socket = site.visitor().socket(&room).await;
    host.order(&room, "close").await.unwrap();
    assert_eq!(socket.close_code().await, 4410);
    assert_eq!(verdict(site.visitor().join(&room, "Guest").await), "410 room_closed");
    assert_eq!(verdict(host.connect(&room).await), "410 room_closed");
    assert_eq!(host.get("/rooms").await.unwrap()["rooms"], json!([]));
}

#[tokio::test]
async fn names_are_cleaned_or_refused() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    for (typed, kept) in [
        ("", None),
        (" \t ", None),
        ("\u{200b}", None),
        ("a\u{7}b", None),
        ("a\u{0}b", None),
        ("ab\u{202e}cd", Some("abcd")),
        ("  Zoe\u{308} \u{a0} B ", Some("Zoë B")),
        ("ضيف", Some("ضيف")),
        ("👩‍🚀", Some("👩‍🚀")),
        ("<b>Al</b>", Some("<b>Al</b>")),
        ("Host", Some("Host")),
    ] {
        let room = host.create_room(3).await;
        let answer = verdict(site.visitor().join(&room, typed).await);
        assert_eq!(answer, if kept.is_some() { "ok" } else { "422 invalid" }, "{typed:?}");
        assert_eq!(host.look(&room).await.unwrap()["room"]["guest"]["name"], json!(kept));
    }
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
    let link = async |asker: &Visitor| {
        let link = asker.post(&format!("/rooms/{room}/seat-link"), Value::Null).await.unwrap();
        json!({"seat_token": link["url"].as_str().unwrap().split_once("#seat=").unwrap().1})
    };
    let (join, laptop) = (format!("/rooms/{room}/join"), site.visitor());

    let late = link(&guest).await;
    site.clock.advance(10 * MINUTE);
    assert_eq!(verdict(laptop.post(&join, late).await), "400 bad_token");

    let (fresh, mut old_socket) = (link(&guest).await, guest.socket(&room).await);
    site.clock.advance(9 * MINUTE);
    assert_eq!(laptop.post(&join, fresh.clone()).await.unwrap()["you"], "guest");
    assert_eq!(old_socket.close_code().await, 4403);
    assert_eq!(guest.look(&room).await.unwrap()["you"], "spectator");
    assert_eq!(verdict(guest.post(&join, fresh).await), "400 bad_token");
}
