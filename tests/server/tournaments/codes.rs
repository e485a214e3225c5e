use crate::support::*;

const LIMITED: &str = "429 rate_limited";

#[tokio::test]
async fn a_code_leads_to_a_room_or_a_tournament_however_it_is_typed() {
    let site = Site::start().await;
    let (cup, pupil) = (site.tournament().await, site.visitor());
    let room = cup.organiser.create_room(3).await;
    let typed = format!("{}-{}", &cup.code[..3], &cup.code[3..]).to_lowercase();

    for (code, kind) in [(&cup.code, "tournament"), (&typed, "tournament"), (&room.0, "room")] {
        assert_eq!(pupil.get(&format!("/codes/{code}")).await.unwrap(), json!({"kind": kind}));
    }
    assert_eq!(verdict(pupil.get(&format!("/tournaments/{typed}")).await), "ok");
    assert_eq!(verdict(pupil.get(&format!("/tournaments/{room}")).await), "404 tournament_not_found");
    assert_eq!(verdict(pupil.look(&Room(cup.code.clone())).await), "404 room_not_found");
    cup.delete().await.unwrap();
    assert_eq!(verdict(pupil.get(&format!("/codes/{}", cup.code)).await), "404 room_not_found");
}

#[tokio::test]
async fn wrong_codes_of_every_kind_share_one_limit_that_stops_no_player_or_organiser() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let (ann, guesser) = (cup.stranger(), cup.stranger());
    cup.join(&ann, "Ann").await.unwrap();
    let guesses = [
        ("/codes/222222", "404 room_not_found"),
        ("/codes/x", "404 room_not_found"),
        ("/tournaments/222222", "404 tournament_not_found"),
        ("/tournaments/x/games", "404 tournament_not_found"),
        ("/rooms/222222", "404 room_not_found"),
    ];

    for (path, expected) in guesses.repeat(12) {
        assert_eq!(verdict(guesser.get(path).await), expected);
    }

    let right = [format!("/codes/{}", cup.code), cup.path(""), cup.path("/games")];
    for path in guesses.iter().map(|(path, _)| *path).chain(right.iter().map(String::as_str)) {
        assert_eq!(verdict(guesser.get(path).await), LIMITED, "{path}");
    }
    for visitor in [&ann, &cup.organiser, &site.visitor_from("192.0.2.1")] {
        assert_eq!(verdict(cup.connect(visitor).await), "ok");
    }
}

#[tokio::test]
async fn a_tournaments_right_code_is_honoured_from_an_address_while_its_organiser_or_a_player_is_connected_there()
 {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let other = Tournament::create(&cup.organiser, json!({})).await;
    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;
    cup.order("start").await;
    let game = cup.table(&ann, &bob).await.room;
    let right = [format!("/codes/{}", cup.code), cup.path(""), cup.path("/updates"), game.path()];

    for (address, member) in [("192.0.2.1", &cup.organiser), ("192.0.2.2", &ann.visitor)] {
        let pupil = site.visitor_from(address);
        let _spectator = cup.connect(&pupil).await.unwrap();
        while verdict(pupil.get("/codes/222222").await) != LIMITED {}
        assert_eq!(verdict(cup.look(&pupil).await), LIMITED);

        let connection = cup.connect(&member.sending("x-forwarded-for", address)).await.unwrap();

        for path in &right {
            assert_eq!(verdict(pupil.get(path).await), "ok", "{path}");
        }
        assert_eq!(verdict(cup.join(&site.visitor_from(address), address).await), "ok");
        for path in ["/codes/222222".to_owned(), format!("/codes/{}", other.code), other.path("")] {
            assert_eq!(verdict(pupil.get(&path).await), LIMITED, "{path}");
        }
        drop(connection);
        eventually("the limit to hold again", async || verdict(cup.look(&pupil).await) == LIMITED).await;
    }
}
