//! A deleted account leaves a tournament, and takes nothing of anyone else's with it.

use crate::support::*;

async fn id_of(site: &Site, name: &str) -> String {
    site.database.texts(&format!("SELECT id FROM accounts WHERE name = '{name}'")).await.concat()
}

#[tokio::test]
async fn the_winner_of_a_finished_tournament_keeps_the_place_and_the_points_with_no_name() {
    let site = Site::start().await;
    let member = site.member("Zebedee").await;
    let id = id_of(&site, "Zebedee").await;
    let cup = site.tournament().await;
    let (winner, [bob]) = (cup.enter(&member, "Zebedee").await, cup.guests(["Bob"]).await);
    cup.order("start").await;
    cup.table(&winner, &bob).await.play(X_WINS).await;
    cup.order("end").await;
    cup.until("the finish", |state| state["status"] == "finished").await;

    member.delete_account().await.unwrap();

    let state = cup.state().await;
    assert_eq!([column(&state, "name"), column(&state, "points")], [json!(["", "Bob"]), json!([3, 0])]);
    assert_eq!(column(&state, "rank"), json!([1, 2]));
    assert!(!site.database.holds("Zebedee").await && !site.database.holds(&id).await);
    let link = cup.organiser.post(&cup.path("/seat-link"), json!({"player": winner.id})).await;
    assert_eq!(verdict(link), "403 not_allowed");
}

#[tokio::test]
async fn an_organisers_tournaments_end_and_stay_for_their_players_until_they_expire() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let id = id_of(&site, "Teacher").await;
    let unstarted = Tournament::create(&cup.organiser, json!({})).await;
    let [mut ann, mut bob] = cup.guests(["Ann", "Bob"]).await;
    unstarted.join(&ann.visitor, "Ann").await.unwrap();
    cup.order("start").await;
    cup.table(&ann, &bob).await.play(X_WINS).await;
    cup.settled().await;
    site.pass(RESULT_TIME, [&mut ann, &mut bob]).await;
    let in_play = cup.table(&bob, &ann).await;

    cup.organiser.delete_account().await.unwrap();

    assert!(!site.database.holds("Teacher").await && !site.database.holds(&id).await);
    assert_eq!(unstarted.look(&ann.visitor).await.unwrap()["tournament"]["status"], "finished");
    ann.socket.read_until(|socket| socket.tournament["status"] == "finishing").await;
    in_play.play(X_WINS).await;
    ann.socket.read_until(|socket| socket.tournament["status"] == "finished").await;
    assert_eq!(column(&ann.socket.tournament, "points"), json!([3, 3]));
    assert_eq!(ann.visitor.get("/guest/totals").await.unwrap(), json!({"won": 1, "drawn": 0, "lost": 1}));
    // Having no account does not make anyone the organiser of a tournament that has none.
    let command = json!({"type": "remove", "player": bob.id});
    assert_eq!(verdict(ann.visitor.post(&cup.path("/commands"), command).await), "403 not_allowed");
    Program::on(&site.database)
        .run(&format!("tournament rename {} Ann --name Anna", cup.code))
        .await
        .unwrap();

    site.clock.advance(90 * DAY);
    eventually("them to expire", async || site.database.count("tournaments").await == 0).await;
}

#[tokio::test]
async fn an_account_that_was_removed_from_a_tournament_or_a_room_leaves_no_trace_there() {
    let site = Site::start().await;
    let member = site.member("Mia").await;
    let cup = site.tournament().await;
    let mia = cup.enter(&member, "Mia").await;
    let cookie = site.database.texts("SELECT player FROM entrants").await.concat();
    let cookie = serde_json::from_str::<Value>(&cookie).unwrap()["is"]["cookie"].take();
    let traces = [id_of(&site, "Mia").await, cookie.as_str().unwrap().to_owned()];
    cup.command(json!({"type": "remove", "player": mia.id})).await.unwrap();
    let table = Table::seat(&cup.organiser, cup.organiser.create_room(3).await, member.clone()).await;
    table.host.order(&table.room, "remove_guest").await.unwrap();

    member.delete_account().await.unwrap();

    for trace in traces {
        assert!(!site.database.holds(&trace).await, "{trace}");
    }
    assert_eq!(table.state().await["status"], "waiting");
}

#[tokio::test]
async fn a_tournament_that_cannot_be_read_loses_the_account_and_keeps_the_others_games() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [ann, bob] = cup.guests(["Ann", "Bob"]).await;
    cup.join(&cup.organiser, "Teacher").await.unwrap();
    cup.order("start").await;
    let replay = cup.table(&ann, &bob).await.finish(X_WINS).await;
    cup.settled().await;
    site.database.texts("UPDATE tournaments SET settings = 'rubbish'").await;

    cup.organiser.delete_account().await.unwrap();

    assert!(!site.database.holds("Teacher").await);
    assert_eq!(
        (site.database.count("accounts").await, verdict(ann.visitor.get(&replay).await)),
        (0, "ok".into())
    );
}
