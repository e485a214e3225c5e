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
async fn a_join_that_needs_the_cookie_takes_no_seat_until_it_comes_back() {
    let site = Site::start().await;
    let tournament = site.tournament().await;
    let room = tournament.organiser.create_room(3).await;
    for path in [format!("/rooms/{room}/join"), tournament.path("/join")] {
        let form = |name| json!({"name": name, "needs_cookie": true});
        let guest = site.visitor();

        assert_eq!(verdict(site.visitor().post(&path, form("Kim")).await), "400 cookies_blocked");
        assert_eq!(verdict(guest.post(&path, form("Kim")).await), "400 cookies_blocked");

        assert_eq!(
            verdict(guest.post(&path, form("Kim")).await),
            "ok",
            "the seat and the name are still free"
        );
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
