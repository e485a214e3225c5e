//! Deleting an account, when it is large, busy, damaged or interrupted.

use crate::support::*;

#[tokio::test]
async fn a_guest_keeps_a_deleted_hosts_game_for_ninety_days_and_an_account_for_good() {
    let site = Site::start().await;
    let (table, stayer) = (site.table(3).await, site.member("Stayer").await);
    let guests = table.finish(X_WINS).await;
    let stayers = Table::seat(&table.host, table.host.create_room(3).await, stayer).await.finish(DRAW).await;
    site.clock.advance(20 * DAY);

    table.host.delete_account().await.unwrap();

    site.clock.advance(90 * DAY - HOUR);
    eventually("a sweep", async || site.database.count("rooms").await == 0).await;
    let kept = table.guest.get(&guests).await.unwrap();
    assert_eq!([&kept["host"]["name"], &kept["guest"]["name"]], [&Value::Null, &json!("Guest")]);
    site.clock.advance(2 * HOUR);
    eventually("the game to go", async || verdict(table.guest.get(&guests).await) == "404 game_not_found")
        .await;
    assert_eq!(verdict(table.guest.get(&stayers).await), "ok");
}

#[tokio::test]
async fn a_long_deletion_goes_in_short_transactions_and_completes_after_kill_9() {
    let database = Database::new().await;
    let program = Program::on(&database);
    let mut server = program.serve().await;
    let table = Table::new(&program.member(&server, "Leaver").await, 3).await;
    let old_cookie = table.host.headers().remove(0).1;
    database.add_games(5_000, "Leaver").await;
    // This stops the deletion half way, so that the kill always finds it unfinished.
    database.protect("games", "finished_at = 2500").await;

    table.host.delete_account().await.unwrap();
    server.logged("a protected row").await;
    server.kill();

    let left = database.count("games WHERE host_name = 'Leaver'").await;
    assert!(0 < left && left < 5_000, "{left} games are left");
    let mut server = program.serve().await;
    assert_eq!(verdict(server.visitor().sending("cookie", &old_cookie).get("/me").await), "401 signed_out");
    assert_eq!(
        verdict(server.visitor().sign_in("leaver@example.org", PASSWORD).await),
        "401 bad_credentials"
    );
    assert_says(&program.run("user enable leaver@example.org").await.unwrap_err(), "has no account");
    assert_eq!(program.run("user list").await.unwrap().lines().count(), 1);
    server.kill();

    database.unprotect().await;
    let _server = program.serve().await;
    eventually("the account to go", async || database.count("accounts").await == 0).await;
    assert!(!database.dump().await.to_lowercase().contains("leaver"));
    assert_eq!(database.count("games").await, 5_000);
}

#[tokio::test]
async fn the_address_of_an_unfinished_deletion_makes_a_new_account_that_inherits_nothing() {
    let site = Site::start().await;
    let table = site.table(3).await;
    table.finish(X_WINS).await;
    site.database.protect("games", "host_name = 'Host'").await;
    table.host.delete_account().await.unwrap();

    let again = site.confirmed_host().await;

    assert_eq!(again.get("/games").await.unwrap()["games"], json!([]));
    site.database.unprotect().await;
    site.clock.advance(MINUTE);
    eventually("the old account to go", async || site.database.count("accounts").await == 1).await;
    assert_eq!(verdict(again.get("/me").await), "ok");
}

#[tokio::test]
async fn a_join_that_was_let_in_before_a_deletion_takes_no_seat_after_it() {
    let site = Site::start().await;
    let (room, leaver) = (site.confirmed_host().await.create_room(3).await, site.member("Leaver").await);
    // As the account is after the deletion's first commit, for a request that has already been signed in.
    site.database.add_games(1, "Leaver").await;
    site.database.protect("games", "host_name = 'Leaver'").await;
    site.database.texts("UPDATE accounts SET deleted_at = 1 WHERE name = 'Leaver'").await;

    assert_eq!(verdict(leaver.join(&room, "Leaver").await), "503 unavailable");

    assert_eq!(site.visitor().join(&room, "Guest").await.unwrap()["you"], "guest");
}

#[tokio::test]
async fn an_account_that_is_joining_rooms_is_deleted_all_the_same() {
    let site = Site::with(&["--rate-limits=off"]).await;
    let host = site.confirmed_host().await;
    for attempt in 0..3 {
        let leaver = site.member(&format!("Leaver{attempt}")).await;
        let keep_joining = async || {
            let room = host.create_room(3).await;
            while leaver.post(&format!("/rooms/{room}/join"), json!({})).await.is_ok() {
                _ = leaver.order(&room, "leave").await;
            }
        };

        let joining = futures_util::future::join_all((0..8).map(|_| keep_joining()));
        tokio::join!(joining, async { assert_eq!(verdict(leaver.delete_account().await), "ok") });

        assert_eq!(site.database.count("accounts").await, 1);
        assert!(!site.database.holds("Leaver").await);
    }
}

/// Only SQLite stores text that is not UTF-8, or text where a number belongs.
#[tokio::test]
async fn a_column_that_cannot_be_decoded_spoils_only_its_room() {
    for damage in ["play = CAST(x'7bff' AS TEXT)", "version = 'two'"] {
        let site = Site::on(Database::sqlite(), &[]).await;
        let leaver = site.member("Leaver").await;
        let (broken, sound) = (leaver.create_room(3).await, leaver.create_room(3).await);
        site.database.texts(&format!("UPDATE rooms SET {damage} WHERE code = '{broken}'")).await;
        assert_eq!(verdict(leaver.look(&broken).await), "500 unreadable");
        assert_eq!(leaver.get("/rooms").await.unwrap()["rooms"].as_array().unwrap().len(), 1);

        leaver.delete_account().await.unwrap();

        assert!(!site.database.holds("Leaver").await);
        assert_eq!(verdict(leaver.look(&sound).await), "410 room_closed");
    }
}

#[tokio::test]
async fn a_room_that_cannot_be_read_does_not_stop_its_owners_deletion() {
    let site = Site::start().await;
    let leaver = site.member("Leaver").await;
    let (broken, sound) = (leaver.create_room(3).await, leaver.create_room(3).await);
    site.database.texts(&format!("UPDATE rooms SET play = 'rubbish' WHERE code = '{broken}'")).await;

    leaver.delete_account().await.unwrap();

    assert!(!site.database.holds("Leaver").await);
    assert_eq!(verdict(leaver.look(&sound).await), "410 room_closed");
}
