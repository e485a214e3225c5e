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
    let ([ann], guesser) = (cup.guests(["Ann"]).await, cup.stranger());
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
    for visitor in [&ann.visitor, &cup.organiser, &site.visitor_from("192.0.2.1")] {
        assert_eq!(verdict(cup.connect(visitor).await), "ok");
    }
}
