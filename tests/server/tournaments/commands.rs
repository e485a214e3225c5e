//! What the organiser's commands do, and that they do it once.

use crate::support::*;

#[tokio::test]
async fn it_goes_from_waiting_to_playing_to_finishing_to_finished() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let ([ann], gone) = (cup.guests(["Ann"]).await, cup.add("Gone").await);
    cup.command(json!({"type": "remove", "player": gone})).await.unwrap();
    assert_eq!(verdict(cup.command(json!({"type": "start"})).await), "409 too_few_players");
    let [bob] = cup.guests(["Bob"]).await;
    let waiting = cup.order("ping").await;
    assert_eq!((&waiting["status"], &waiting["ends_at"]), (&json!("waiting"), &Value::Null));
    assert_eq!(waiting["playing_count"], 0);

    assert_eq!(millis_of(&cup.order("start").await["ends_at"]), (site.clock.now() + 10 * MINUTE).0);
    let table = cup.table(&ann, &bob).await;
    assert_eq!(millis_of(&cup.order("end").await["ends_at"]), site.clock.now().0);

    let assert_over = async |status: &str| {
        cup.until(status, |state| state["status"] == status).await;
        for kind in ["start", "set_minutes", "lock"] {
            let refused = cup.command(json!({"type": kind, "minutes": 20, "locked": true})).await;
            assert_eq!(verdict(refused), "409 tournament_over", "{kind} when {status}");
        }
        assert_eq!(verdict(cup.join(&cup.stranger(), "Cat").await), "409 tournament_over");
        assert_eq!(cup.join(&ann.visitor, "Ann").await.unwrap()["you"]["player"], ann.id);
    };
    assert_over("finishing").await;
    table.play(X_WINS).await;
    assert_over("finished").await;
    assert_eq!(column(&cup.state().await, "points"), json!([3, 0]));
}

#[tokio::test]
async fn each_command_is_safe_to_send_twice() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    cup.join(&cup.organiser, "Teacher").await.unwrap();
    let [ann, bob, cat] = [cup.add("Ann").await, cup.add("Bob").await, cup.add("Cat").await];

    for command in [
        json!({"type": "start"}),
        json!({"type": "set_minutes", "minutes": 15}),
        json!({"type": "lock", "locked": true}),
        json!({"type": "lock", "locked": false}),
        json!({"type": "rename", "player": ann, "name": "Anna"}),
        json!({"type": "pause", "paused": true}),
        json!({"type": "pause", "paused": false}),
        json!({"type": "remove", "player": ann}),
        json!({"type": "remove_many", "players": [bob, cat]}),
        json!({"type": "end"}),
    ] {
        let before = cup.state().await["version"].as_i64().unwrap();
        let first = cup.command(command.clone()).await.unwrap();
        site.clock.advance(SECOND);

        assert_eq!(first["tournament"]["version"], before + 1, "{command}");
        assert_eq!(cup.command(command.clone()).await.unwrap(), first, "{command}");
    }
}

#[tokio::test]
async fn the_minutes_count_from_the_start_and_fewer_than_have_passed_end_it() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    cup.add("Ann").await;
    cup.add("Bob").await;
    let set = async |minutes: u32| {
        cup.command(json!({"type": "set_minutes", "minutes": minutes})).await.unwrap()["tournament"].take()
    };
    assert_eq!(set(3).await["ends_at"], Value::Null);
    let start = site.clock.now();
    assert_eq!(millis_of(&cup.order("start").await["ends_at"]), (start + 3 * MINUTE).0);

    site.clock.advance(2 * MINUTE);
    assert_eq!(millis_of(&set(8).await["ends_at"]), (start + 8 * MINUTE).0);
    site.clock.advance(4 * MINUTE);
    assert_eq!(cup.order("ping").await["status"], "playing");

    let cut_short = set(5).await;
    assert_eq!(
        (&cut_short["status"], millis_of(&cut_short["ends_at"])),
        (&json!("finished"), site.clock.now().0)
    );
}

#[tokio::test]
async fn a_lock_keeps_out_only_newcomers() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let ([ann], newcomer) = (cup.guests(["Ann"]).await, cup.stranger());

    cup.command(json!({"type": "lock", "locked": true})).await.unwrap();

    assert_eq!(verdict(cup.join(&newcomer, "Bob").await), "409 tournament_locked");
    let again = cup.join(&ann.visitor, "Ann").await.unwrap();
    assert_eq!(
        (&again["you"]["player"], column(&again["tournament"], "name")),
        (&json!(ann.id), json!(["Ann"]))
    );
    assert_eq!(verdict(cup.join(&cup.organiser, "Teacher").await), "ok");
    cup.command(json!({"type": "lock", "locked": false})).await.unwrap();
    assert_eq!(verdict(cup.join(&newcomer, "Bob").await), "ok");
}

#[tokio::test]
async fn a_bad_command_is_refused_and_changes_nothing() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let ann = cup.add("Ann").await;
    let mut socket = cup.connect(&cup.organiser).await.unwrap();
    let before = cup.state().await;

    for (command, expected) in [
        (json!({"type": "begin"}), "422 bad_message"),
        (json!({"type": "lock"}), "422 bad_message"),
        (json!({"type": "set_minutes", "minutes": "5"}), "422 bad_message"),
        (json!({"type": "rename", "player": ann, "name": " "}), "422 invalid"),
        (json!({"type": "rename", "player": "nobody", "name": "Bob"}), "404 player_not_found"),
        (json!({"type": "remove", "player": "nobody"}), "404 player_not_found"),
        (json!({"type": "remove_many", "players": [ann, "nobody"]}), "404 player_not_found"),
    ] {
        assert_eq!(verdict(cup.command(command.clone()).await), expected, "{command}");
        assert_eq!(socket.ask(command.clone()).await, expected[4..], "{command}");
    }

    assert_eq!(cup.state().await, before);
}
