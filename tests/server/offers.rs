//! Another board: after a round, the host offers the guest a new room with another rule.

use futures_util::future::join;

use crate::support::*;

async fn offer(asker: &Visitor, room: &Room) -> Answer<Room> {
    let form = json!({"size": 5, "starter": "guest", "move_seconds": 30, "follows": room.0});
    asker.post("/rooms", form).await.map(|seated| Room::of(&seated))
}

async fn accept(visitor: &Visitor, room: &Room) -> Answer {
    visitor.post(&format!("/rooms/{room}/join"), Value::Null).await
}

async fn finished(site: &Site) -> Table {
    let table = site.table(3).await;
    table.play(X_WINS).await;
    table
}

#[tokio::test]
async fn the_guest_accepts_with_no_name_which_closes_the_old_room_and_shows_spectators_the_new() {
    let site = Site::start().await;
    let table = finished(&site).await;
    let mut watcher = site.visitor().socket(&table.room).await;

    let new = offer(&table.host, &table.room).await.unwrap();

    let rule = json!({"size": 5, "win_length": 4, "starter": "guest", "move_seconds": 30});
    let next = json!({"code": new.0, "rule": rule});
    assert_eq!(table.state().await["next"], next);
    assert_eq!(verdict(site.visitor().join(&new, "Stranger").await), "409 room_full");
    assert_eq!(verdict(table.guest.join(&new, " ").await), "422 invalid");
    assert_eq!(table.state().await["status"], "finished");
    let (first, twin) = join(accept(&table.guest, &new), accept(&table.guest, &new)).await;
    for seated in [first.unwrap(), twin.unwrap()] {
        assert_eq!(
            [&seated["you"], &seated["room"]["guest"]["name"], &seated["room"]["turn"]],
            ["guest", "Guest", "o"]
        );
    }
    assert_eq!((watcher.close_code().await, &watcher.room["next"]), (4410, &next));
    let refusal = table.host.look(&table.room).await.unwrap_err();
    assert_eq!((refusal.status, &refusal.body["next"]), (410, &next["code"]));
}

#[tokio::test]
async fn a_room_that_closes_with_its_offer_unanswered_leads_nowhere() {
    let site = Site::start().await;
    let table = finished(&site).await;
    offer(&table.host, &table.room).await.unwrap();

    table.host.delete_account().await.unwrap();

    let refusal = table.guest.look(&table.room).await.unwrap_err();
    assert_eq!((refusal.status, refusal.body.get("next")), (410, None));
}

#[tokio::test]
async fn only_the_host_can_offer_and_only_after_a_round() {
    let site = Site::start().await;
    let (host, member) = (site.confirmed_host().await, site.member("Member").await);
    let table = Table::seat(&host, host.create_room(3).await, member).await;

    assert_eq!(verdict(offer(&host, &table.room).await), "409 not_finished");
    table.play(X_WINS).await;
    assert_eq!(verdict(offer(&table.guest, &table.room).await), "403 not_allowed");

    assert_eq!(site.database.count("rooms").await, 1);
}

#[tokio::test]
async fn an_offer_is_withdrawn_by_a_rematch_a_departure_a_closing_or_a_newer_offer() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    for way in ["host rematch", "guest rematch", "guest leave", "host remove_guest", "host close", "newer"] {
        let table = Table::new(&host, 3).await;
        table.play(X_WINS).await;
        let new = offer(&host, &table.room).await.unwrap();

        if let Some((who, command)) = way.split_once(' ') {
            let sender = if who == "host" { &host } else { &table.guest };
            assert_eq!(
                sender.order(&table.room, command).await.unwrap()["room"]["next"],
                Value::Null,
                "{way}"
            );
        } else {
            let newer = offer(&host, &table.room).await.unwrap();
            assert_eq!(table.state().await["next"]["code"], newer.0);
        }

        assert_eq!(verdict(host.look(&new).await), "410 room_closed", "{way}");
    }
}

#[tokio::test]
async fn closing_the_new_room_withdraws_its_offer() {
    let site = Site::start().await;
    let table = finished(&site).await;
    let new = offer(&table.host, &table.room).await.unwrap();

    table.host.order(&new, "close").await.unwrap();

    assert_eq!(table.state().await["next"], Value::Null);
}

#[tokio::test]
async fn an_acceptance_that_races_a_rematch_leaves_exactly_one_room_open() {
    let site = Site::with(&["--rate-limits=off"]).await;
    let host = site.confirmed_host().await;
    for _ in 0..10 {
        let table = Table::new(&host, 3).await;
        table.play(X_WINS).await;
        let new = offer(&host, &table.room).await.unwrap();

        let (accepted, asked) = join(accept(&table.guest, &new), host.order(&table.room, "rematch")).await;

        let open = [host.look(&new).await.is_ok(), host.look(&table.room).await.is_ok()];
        assert_eq!((open, accepted.is_ok()), ([accepted.is_ok(), asked.is_ok()], asked.is_err()));
    }
}
