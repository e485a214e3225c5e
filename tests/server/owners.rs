//! Owning a room, having an account and playing X are separate facts.

use crate::support::*;

/// No route makes such a room, so it is written here.
async fn room_with_no_owner(site: &Site) -> Room {
    let play = r#"{"game":"3x","round":1,"wins":[0,0],"draws":0,"rematch":[false,false]}"#;
    site.database
        .texts(&format!("INSERT INTO rooms VALUES ('BCDFGH', FALSE, 1, {FAR_FUTURE}, '{play}', FALSE)"))
        .await;
    let seating = r#"{"owner":null,"starter":"host","host":null,"guest":null}"#;
    site.database.texts(&format!("INSERT INTO seats (code, seating) VALUES ('BCDFGH', '{seating}')")).await;
    Room("BCDFGH".into())
}

async fn seat_two(site: &Site, x: Visitor, o: Visitor) -> Table {
    let room = room_with_no_owner(site).await;
    assert_eq!(x.join(&room, "First").await.unwrap()["you"], "host");
    Table::seat(&x, room, o).await
}

#[tokio::test]
async fn two_guests_play_and_the_game_records_its_room_its_result_and_both_of_them() {
    let site = Site::start().await;
    let table = seat_two(&site, site.visitor(), site.visitor()).await;

    let game = table.guest.get(&table.finish(X_WINS).await).await.unwrap();

    assert_eq!([&game["host"]["name"], &game["guest"]["name"]], ["First", "Guest"]);
    let recorded = "games JOIN seats ON room = code AND games.host_cookie = seats.host_cookie
                    AND games.guest_cookie = seats.guest_cookie WHERE winner = 'x' AND cause = 'line'";
    assert_eq!(site.database.count(recorded).await, 1);
    for (player, seat) in [(&table.host, "host"), (&table.guest, "guest")] {
        assert_eq!(player.get("/rooms").await.unwrap()["rooms"][0]["you"], seat);
    }
}

#[tokio::test]
async fn a_guest_who_plays_x_can_move_their_seat_or_leave_it() {
    let site = Site::start().await;
    let Table { room, host, guest } = seat_two(&site, site.visitor(), site.visitor()).await;
    let link = host.post(&format!("/rooms/{room}/seat-link"), Value::Null).await.unwrap();
    let token = seat_token(&link);
    let phone = site.visitor();

    let moved = phone.post(&format!("/rooms/{room}/join"), json!({"seat_token": token})).await.unwrap();

    assert_eq!([&moved["you"], &host.look(&room).await.unwrap()["you"]], ["host", "spectator"]);
    phone.order(&room, "leave").await.unwrap();
    assert_eq!(guest.look(&room).await.unwrap()["room"]["status"], "waiting");
}

#[tokio::test]
async fn an_account_that_plays_x_does_not_own_the_room_for_that() {
    let site = Site::start().await;
    let table = seat_two(&site, site.member("Member").await, site.visitor()).await;

    for command in ["close", "remove_guest"] {
        assert_eq!(verdict(table.host.order(&table.room, command).await), "403 not_allowed");
    }
    table.host.delete_account().await.unwrap();

    assert_eq!(table.guest.look(&table.room).await.unwrap()["room"]["status"], "waiting");
}
