//! What someone who was away is told of a room.

use crate::support::*;

async fn closed(visitor: &Visitor, room: &Room) -> Value {
    visitor.look(room).await.unwrap_err().body["closed"].take()
}

#[tokio::test]
async fn a_closed_room_says_how_it_ended_and_gives_the_replay_to_its_players_alone() {
    let site = Site::start().await;
    let table = site.table(3).await;
    table.play("a1 b2").await;

    let game = table.host.order(&table.room, "close").await.unwrap()["room"]["result"]["game"].take();

    let seen = closed(&table.guest, &table.room).await;
    assert_eq!([&seen["you"], &seen["reason"]], ["guest", "host"]);
    assert_eq!(seen["result"], json!({"winner": "o", "cause": "left", "game": game}));
    let result = json!({"winner": "o", "cause": "left", "game": null});
    assert_eq!(
        closed(&site.visitor(), &table.room).await,
        json!({"you": "spectator", "reason": "host", "result": result})
    );
}

#[tokio::test]
async fn each_way_of_closing_has_its_reason() {
    let site = Site::start().await;
    let (idle, leaver) = (site.table(3).await, site.member("Leaver").await);
    let (moderated, orphaned) = (Table::new(&idle.host, 3).await, Table::new(&leaver, 3).await);
    orphaned.play("a1 b2").await;

    Program::on(&site.database).run(&format!("room close {}", moderated.room)).await.unwrap();
    leaver.delete_account().await.unwrap();
    site.clock.advance(8 * DAY);
    eventually("all to close", async || site.database.count("rooms WHERE closed").await == 3).await;

    for (table, reason) in [(&idle, "idle"), (&moderated, "operator"), (&orphaned, "host_gone")] {
        assert_eq!(closed(&table.guest, &table.room).await["reason"], reason);
    }
    assert_eq!(closed(&orphaned.guest, &orphaned.room).await["result"]["winner"], "o");
}

#[tokio::test]
async fn either_player_can_drop_the_offer_of_another_board() {
    let site = Site::start().await;
    let table = site.table(3).await;
    table.play(X_WINS).await;

    for player in [&table.host, &table.guest] {
        let offer = json!({"size": 5, "starter": "host", "follows": table.room.0});
        let offered = Room::of(&table.host.post("/rooms", offer).await.unwrap());

        assert_eq!(player.order(&table.room, "drop_offer").await.unwrap()["room"]["next"], Value::Null);

        assert_eq!(closed(&table.host, &offered).await["reason"], "offer_dropped");
    }
}

#[tokio::test]
async fn a_guests_forfeit_is_still_there_to_see_through_the_next_guests_first_round() {
    let site = Site::start().await;
    let table = site.table(3).await;
    table.play("a1 b2").await;
    let forfeit = table.guest.order(&table.room, "leave").await.unwrap()["room"]["forfeit"].take();

    let next = Table::seat(&table.host, table.room.clone(), site.visitor()).await;

    assert!(forfeit.is_string());
    assert_eq!(next.play(X_WINS).await["earlier_forfeit"], forfeit);
    assert_eq!(next.rematch().await["earlier_forfeit"], Value::Null);
}
