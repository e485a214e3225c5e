//! What a tournament's socket sends, and to whom.

use std::time::Instant;

use crate::support::*;

#[tokio::test]
async fn a_player_is_sent_ten_rows_and_their_own_and_everyone_else_all_of_them() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [first] = cup.guests(["First"]).await;
    for number in 2..12 {
        cup.add(&format!("Pupil {number}")).await;
    }
    let [last] = cup.guests(["Last"]).await;
    let whole = cup.look(&last.visitor).await.unwrap()["tournament"].take();
    let names = column(&whole, "name").as_array().unwrap().clone();
    assert_eq!(names.len(), 12);

    for (visitor, expected) in [
        (&first.visitor, names[..10].to_vec()),
        (&last.visitor, [&names[..10], &names[11..]].concat()),
        (&cup.organiser, names.clone()),
        (&cup.stranger(), names.clone()),
    ] {
        let sent = cup.connect(visitor).await.unwrap().tournament;
        assert_eq!((column(&sent, "name"), &sent["player_count"]), (json!(expected), &json!(12)));
    }
    assert_eq!(last.socket.you, json!({"organiser": false, "player": last.id, "room": null}));
}

#[tokio::test]
async fn standings_come_at_most_once_a_second_and_the_last_change_is_never_left_out() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let opened = Instant::now();
    let mut projector = cup.connect(&cup.stranger()).await.unwrap();

    for number in 0..20 {
        cup.add(&format!("Pupil {number}")).await;
    }

    let mut states = 0;
    while projector.tournament["player_count"] != 20 {
        projector.try_next().await.unwrap();
        states += 1;
    }
    assert!(states <= opened.elapsed().as_secs(), "{states} in {:?}", opened.elapsed());
}

#[tokio::test]
async fn a_new_room_is_sent_ahead_of_anything_later() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [_ann, mut bob] = cup.guests(["Ann", "Bob"]).await;

    cup.order("start").await;

    assert_eq!(bob.socket.ask(json!({"type": "ping"})).await, "ok");
    assert!(bob.socket.you["room"].is_string());
}

#[tokio::test]
async fn a_player_is_away_once_their_last_socket_has_closed() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;
    let second_tab = cup.connect(&ann.visitor).await.unwrap();

    drop((ann, bob));
    cup.until("Bob to be away", |state| column(state, "state") == json!(["ready", "away"])).await;
    drop(second_tab);
    cup.until("Ann to be away", |state| column(state, "state") == json!(["away", "away"])).await;
}

#[tokio::test]
async fn a_socket_closes_when_its_visitor_joins_or_signs_out() {
    let site = Site::start().await;
    let (cup, pupil) = (site.tournament().await, site.visitor());
    cup.look(&pupil).await.unwrap();
    let (mut watching, mut running) =
        (cup.connect(&pupil).await.unwrap(), cup.connect(&cup.organiser).await.unwrap());

    let joined = cup.join(&pupil, "Ann").await.unwrap();
    cup.organiser.call("DELETE /session", Value::Null).await.unwrap();

    assert_eq!([watching.close_code().await, running.close_code().await], [4403; 2]);
    assert_eq!(watching.you, joined["you"]);
}
