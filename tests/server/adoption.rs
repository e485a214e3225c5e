//! Games follow their player, to an account or to another browser.

use crate::support::*;

async fn adopt(visitor: &Visitor) -> Value {
    visitor.post("/guest/adopt", Value::Null).await.unwrap()
}

async fn game_count(visitor: &Visitor, totals: &str) -> i64 {
    let totals = visitor.get(totals).await.unwrap();
    ["won", "drawn", "lost"].iter().map(|result| totals[result].as_i64().unwrap()).sum()
}

#[tokio::test]
async fn an_account_takes_its_browsers_seats_places_and_games_and_no_other_browsers() {
    let site = Site::start().await;
    let (open, laptop) = (site.table(3).await, site.member("Mia").await);
    let guest = &open.guest;
    open.play(X_WINS).await;
    let closed = Table::seat(&open.host, open.host.create_room(3).await, guest.clone()).await;
    closed.play(DRAW).await;
    open.host.order(&closed.room, "close").await.unwrap();
    let stranger = Table::new(&open.host, 3).await;
    stranger.play(X_WINS).await;
    let cup = site.tournament().await;
    let (mia, [bob]) = (cup.enter(guest, "Mia").await, cup.guests(["Bob"]).await);
    cup.order("start").await;
    cup.table(&mia, &bob).await.play(X_WINS).await;
    cup.settled().await;
    guest.sign_in("mia@example.org", PASSWORD).await.unwrap();
    let all = json!({"rooms": 2, "tournaments": 1, "games": 3});
    assert_eq!(
        (guest.get("/guest/adopt").await.unwrap(), game_count(&laptop, "/me/totals").await),
        (all.clone(), 0)
    );

    assert_eq!(
        [adopt(guest).await, adopt(guest).await],
        [all, json!({"rooms": 0, "tournaments": 0, "games": 0})]
    );

    assert_eq!(laptop.get("/me/totals").await.unwrap(), json!({"won": 1, "drawn": 1, "lost": 1}));
    assert_eq!(laptop.look(&open.room).await.unwrap()["you"], "guest");
    assert_eq!(laptop.look(&closed.room).await.unwrap_err().body["closed"]["you"], "guest");
    assert_eq!(cup.look(&laptop).await.unwrap()["you"]["player"], mia.id);
    assert_eq!(game_count(guest, "/guest/totals").await, 0);
    for other in [&stranger.guest, &bob.visitor] {
        assert_eq!(game_count(other, "/guest/totals").await, 1);
    }
    assert_eq!(stranger.guest.look(&stranger.room).await.unwrap()["held_by_cookie"], true);
}

#[tokio::test]
async fn where_the_account_is_the_opponent_nothing_moves() {
    let site = Site::start().await;
    let table = site.table(3).await;
    table.play(X_WINS).await;
    let cup = Tournament::create(&table.host, json!({"size": 3})).await;
    let (host, guest) = (cup.enter(&table.host, "Host").await, cup.enter(&table.guest, "Guest").await);
    cup.order("start").await;
    cup.table(&host, &guest).await.play(X_WINS).await;
    table.guest.sign_in("host@example.org", PASSWORD).await.unwrap();

    assert_eq!(adopt(&table.guest).await, json!({"rooms": 0, "tournaments": 0, "games": 0}));

    table.guest.call("DELETE /session", Value::Null).await.unwrap();
    assert_eq!(game_count(&table.guest, "/guest/totals").await, 2);
    assert_eq!(table.guest.look(&table.room).await.unwrap()["you"], "guest");
    assert_eq!(cup.look(&table.guest).await.unwrap()["you"]["player"], guest.id);
}

#[tokio::test]
async fn a_long_history_moves_while_strangers_play_and_is_finished_after_a_kill() {
    const GAMES: usize = 20_000;
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let (host, _) = (program.member(&server, "Host").await, program.member(&server, "Mia").await);
    let (table, strangers) = (Table::new(&host, 3).await, Table::new(&host, 3).await);
    database.add_games(GAMES, "Host").await;
    let cookie = format!("SELECT guest_cookie FROM seats WHERE code = '{}'", table.room);
    database.texts(&format!("UPDATE games SET guest_cookie = ({cookie})")).await;
    table.guest.sign_in("mia@example.org", PASSWORD).await.unwrap();
    let moved = async || database.count("games WHERE guest_id IS NOT NULL").await;

    tokio::select! {
        _ = adopt(&table.guest) => panic!("it was over before a stranger could move"),
        _ = async {
            eventually("the first batch", async || moved().await > 0).await;
            strangers.play("b2").await
        } => server.kill(),
    }

    assert!(moved().await < GAMES);
    let _server = program.serve().await;
    eventually("the rest to move", async || database.count("adoptions").await == 0).await;
    assert_eq!(moved().await, GAMES);
}

#[tokio::test]
async fn a_seat_link_takes_that_seats_games_and_no_others() {
    let site = Site::start().await;
    let table = site.table(3).await;
    table.play(X_WINS).await;
    Table::seat(&table.host, table.host.create_room(3).await, table.guest.clone()).await.play(DRAW).await;
    let cup = site.tournament().await;
    let (ann, [bob]) = (cup.enter(&table.guest, "Ann").await, cup.guests(["Bob"]).await);
    cup.order("start").await;
    cup.table(&ann, &bob).await.play(X_WINS).await;
    cup.settled().await;
    let spare = site.visitor();

    let link = table.guest.post(&format!("{}/seat-link", table.room.path()), Value::Null).await.unwrap();
    spare
        .post(&format!("{}/join", table.room.path()), json!({"seat_token": seat_token(&link)}))
        .await
        .unwrap();
    let link = cup.organiser.post(&cup.path("/seat-link"), json!({"player": ann.id})).await.unwrap();
    spare.post(&cup.path("/join"), json!({"seat_token": seat_token(&link)})).await.unwrap();

    assert_eq!(spare.get("/guest/totals").await.unwrap(), json!({"won": 1, "drawn": 0, "lost": 1}));
    assert_eq!(table.guest.get("/guest/totals").await.unwrap(), json!({"won": 0, "drawn": 1, "lost": 0}));
}
