//! The organiser's Pause and Resume.

use crate::support::*;

async fn pause_all(cup: &Tournament, paused: bool) -> Answer {
    Ok(cup.command(json!({"type": "pause_all", "paused": paused})).await?["tournament"].take())
}

#[tokio::test]
async fn a_pause_lets_games_finish_starts_none_and_stops_the_countdown() {
    let site = Site::start().await;
    let cup = site.tournament_with(json!({"size": 3, "minutes": 1})).await;
    let [mut ann, bob] = cup.guests(["Ann", "Bob"]).await;
    assert_eq!(verdict(pause_all(&cup, true).await), "409 not_started");
    let started = cup.order("start").await;
    let table = cup.table(&ann, &bob).await;

    let paused = pause_all(&cup, true).await.unwrap();

    assert_eq!(millis_of(&paused["paused_at"]), site.clock.now().0);
    ann.socket.read_until(|socket| socket.tournament["paused_at"] == paused["paused_at"]).await;
    table.play(X_WINS).await;
    assert_eq!(column(&cup.settled().await, "points"), json!([3, 0]));
    site.clock.advance(5 * MINUTE);
    let _back = (cup.connect(&ann.visitor).await.unwrap(), cup.connect(&bob.visitor).await.unwrap());
    let later = pause_all(&cup, true).await.unwrap();
    assert_eq!((&later["status"], &later["playing_count"]), (&json!("playing"), &json!(0)));
    assert_eq!(later["paused_at"], paused["paused_at"]);

    for _ in 0..2 {
        let resumed = pause_all(&cup, false).await.unwrap();
        assert_eq!((&resumed["paused_at"], &resumed["playing_count"]), (&Value::Null, &json!(2)));
        assert_eq!(millis_of(&resumed["ends_at"]), millis_of(&started["ends_at"]) + 300_000);
    }
    let longer = cup.command(json!({"type": "set_minutes", "minutes": 2})).await.unwrap();
    assert_eq!(millis_of(&longer["tournament"]["ends_at"]), millis_of(&started["ends_at"]) + 360_000);
}

#[tokio::test]
async fn a_paused_tournament_can_be_ended_and_ends_by_itself_after_a_day() {
    let site = Site::start().await;
    let ended = site.tournament().await;
    let forgotten = Tournament::create(&ended.organiser, json!({})).await;
    for cup in [&ended, &forgotten] {
        cup.add("Ann").await;
        cup.add("Bob").await;
        cup.order("start").await;
        pause_all(cup, true).await.unwrap();
    }

    let state = ended.order("end").await;
    assert_eq!((&state["status"], &state["paused_at"]), (&json!("finished"), &Value::Null));
    assert_eq!(verdict(pause_all(&ended, true).await), "409 tournament_over");
    site.clock.advance(DAY - SECOND);
    assert_eq!(pause_all(&forgotten, true).await.unwrap()["status"], "playing");
    site.clock.advance(SECOND);
    forgotten.until("the end", |state| state["status"] == "finished" && state["paused_at"].is_null()).await;
}

#[tokio::test]
async fn a_pause_survives_a_crash() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let cup = Tournament::create(&program.member(&server, "Teacher").await, json!({})).await;
    cup.add("Ann").await;
    cup.add("Bob").await;
    cup.order("start").await;
    let paused = pause_all(&cup, true).await.unwrap();

    server.kill();

    let server = program.serve().await;
    let cup = cup.at(&server.url);
    assert_eq!(cup.state().await, paused);
    let _players = cup.guests(["Cat", "Dan"]).await;
    assert_eq!(pause_all(&cup, true).await.unwrap()["playing_count"], 0);
    assert_eq!(pause_all(&cup, false).await.unwrap()["playing_count"], 2);
}
