use std::collections::BTreeSet;

use crate::support::*;

#[tokio::test]
async fn a_name_that_looks_like_another_players_or_the_organisers_is_refused() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    for name in ["Alice", "Ian", "Zoë", "Mary Jo", "علي", "Strauß"] {
        cup.add(name).await;
    }

    for name in [
        "Alice",
        "aLICE",
        "Ali\u{200b}ce",
        "Alice\u{fe0f}",
        "Al\u{ad}ice\u{3164}",
        "\u{410}lice",
        "ALIC\u{395}",
        "A1ice",
        "Ａｌｉｃｅ",
        "lan",
        "Zoe\u{308}",
        "Mary\u{2800}Jo",
        "M\u{251}ry Jo",
        "STRAUSS",
        "عل\u{200d}ي",
        "teacher",
        "T\u{435}acher",
    ] {
        assert_eq!(verdict(cup.join(&cup.stranger(), name).await), "409 name_taken", "{name:?}");
    }
}

#[tokio::test]
async fn different_ordinary_names_are_accepted() {
    let site = Site::start().await;
    let cup = site.tournament().await;

    let names = "Daniela,Daniel A,Sam I,Sam L,Arnie,Amie,يسرى,يسري,Ian,Lan,Alice,Alice B,Alicia,Zoë,Zoe";
    for name in names.split(',') {
        assert_eq!(verdict(cup.join(&cup.stranger(), name).await), "ok", "{name}");
    }
}

#[tokio::test]
async fn the_organiser_can_give_any_name_that_nobody_else_has() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let (_, other) = (cup.add("Ian").await, cup.add("Other").await);

    for (name, expected) in [("lan", "ok"), ("Teacher", "ok"), ("Dick", "ok"), (" Ian ", "409 name_taken")] {
        let renamed = cup.command(json!({"type": "rename", "player": other, "name": name})).await;
        assert_eq!(verdict(renamed), expected, "{name}");
    }
    assert_eq!(column(&cup.state().await, "name"), json!(["Ian", "Dick"]));
}

#[tokio::test]
async fn a_rude_name_gives_way_to_an_animal_and_real_names_pass() {
    let site = Site::start().await;
    let cup = site.tournament().await;

    for name in ["shithead", "Sh1thead", "Big Dick", "fuckface", "bitch123", "Arschloch", "gilipollas"] {
        let joined = cup.join(&cup.stranger(), name).await.unwrap();
        assert_eq!(joined["you"]["name_withheld"], true, "{name}");
        assert!(!site.database.holds(name).await, "{name}");
    }
    for name in ["Kumar", "Nasir", "Annalise", "Philipp", "Ana L", "Fanny", "Debra", "София", "თამარ", "محمد"]
    {
        let joined = cup.join(&cup.stranger(), name).await.unwrap();
        assert_eq!(row_of(&joined["tournament"], joined["you"]["player"].as_str().unwrap())["name"], name);
    }
}

#[tokio::test]
async fn a_player_can_change_their_name_until_the_start_unless_the_organiser_chose_it() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [olivia, sam] = cup.guests(["Oliiva", "Stinker"]).await;
    cup.command(json!({"type": "rename", "player": sam.id, "name": "Sam"})).await.unwrap();

    assert_eq!(verdict(cup.join(&olivia.visitor, "sam").await), "409 name_taken");
    cup.join(&olivia.visitor, "Olivia").await.unwrap();
    cup.join(&sam.visitor, "Stinker").await.unwrap();
    cup.order("start").await;
    cup.join(&olivia.visitor, "Liv").await.unwrap();

    assert_eq!(column(&cup.state().await, "name"), json!(["Olivia", "Sam"]));
}

#[tokio::test]
async fn the_organisers_name_is_theirs_alone_also_once_they_have_changed_it() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let _page = cup.connect(&cup.organiser).await.unwrap();

    cup.organiser.call("PATCH /me", json!({"name": "Ms Khan"})).await.unwrap();

    assert_eq!(verdict(cup.join(&cup.stranger(), "ms khan").await), "409 name_taken");
    let joined = cup.organiser.post(&cup.path("/join"), json!({})).await.unwrap();
    assert_eq!(column(&joined["tournament"], "name"), json!(["Ms Khan"]));
}

#[tokio::test]
async fn a_guest_needs_a_name_of_up_to_24_characters() {
    let site = Site::start().await;
    let cup = site.tournament().await;

    for name in [Value::Null, json!(""), json!("\u{200b}"), json!("x".repeat(25)), json!("a\u{0}b"), json!(7)]
    {
        let refusal = cup.stranger().post(&cup.path("/join"), json!({"name": name})).await.unwrap_err();
        assert_eq!((refusal.status, refusal.body["errors"]["name"].is_string()), (422, true), "{name}");
    }
    assert_eq!(verdict(cup.join(&cup.stranger(), &"x".repeat(24)).await), "ok");
}

#[tokio::test]
async fn generated_names_all_differ_and_any_that_is_sent_is_ignored() {
    let site = Site::start().await;
    let cup = Tournament::create(&site.member("Otter").await, json!({"names": "generated"})).await;

    // There are more players than animals.
    for name in ["Rude", "", "two\nlines"].repeat(21) {
        cup.add(name).await;
    }
    let joined = cup.join(&site.member("Rude").await, "Rude").await.unwrap();

    let names: BTreeSet<String> = serde_json::from_value(column(&joined["tournament"], "name")).unwrap();
    assert_eq!(names.len(), 64);
    assert!(names.contains("Falcon") && !names.contains("Otter") && !names.contains("Rude"), "{names:?}");
}

#[tokio::test]
async fn a_rename_reaches_every_page_room_and_replay_and_the_old_name_is_gone() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let [mut rude, mut bob] = cup.guests(["Stinker", "Bob"]).await;
    cup.order("start").await;
    let first = cup.table(&rude, &bob).await;
    let replay = first.finish(X_WINS).await;
    cup.settled().await;
    site.pass(RESULT_TIME, [&mut rude, &mut bob]).await;
    let second = cup.table(&bob, &rude).await;
    let deadline = second.play("a1").await["deadline"].take();
    let mut board = second.host.socket(&second.room).await;
    site.clock.advance(SECOND);

    cup.command(json!({"type": "rename", "player": rude.id, "name": "Sam"})).await.unwrap();

    bob.socket.read_until(|socket| column(&socket.tournament, "name") == json!(["Sam", "Bob"])).await;
    assert_eq!(board.until(|room| room["guest"]["name"] == "Sam").await["deadline"], deadline);
    assert_eq!(first.state().await["host"]["name"], "Sam");
    assert_eq!(cup.stranger().get(&replay).await.unwrap()["host"]["name"], "Sam");
    second.play("a2 b1 b2 c1").await;
    assert_eq!(cup.games().await[0]["guest"]["name"], "Sam");
    assert!(!site.database.holds("Stinker").await);
}

#[tokio::test]
async fn an_account_that_changes_its_name_keeps_the_one_that_it_has_here() {
    let site = Site::start().await;
    let member = site.member("Mia").await;
    let cup = site.tournament().await;
    let (mia, [bob]) = (cup.enter(&member, "Mia B").await, cup.guests(["Bob"]).await);
    cup.order("start").await;
    let table = cup.table(&mia, &bob).await;

    member.call("PATCH /me", json!({"name": "Bob"})).await.unwrap();

    assert_eq!(table.state().await["host"]["name"], "Mia B");
    assert_eq!(column(&cup.state().await, "name"), json!(["Mia B", "Bob"]));
}
