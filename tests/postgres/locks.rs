//! Another connection holds a row's lock, and only what needs that row waits.

use futures_util::FutureExt;

use crate::support::*;

#[tokio::test]
async fn a_locked_room_waits_alone_and_then_moves() {
    let site = Site::on(Database::postgres().await, &[]).await;
    let host = site.confirmed_host().await;
    for (table, command) in [("rooms", "resign"), ("seats", "leave")] {
        let (locked, other) = (Table::new(&host, 3).await, Table::new(&host, 3).await);
        let mut waiter = locked.guest_socket().await;
        let lock = site
            .database
            .hold(&format!("SELECT FROM {table} WHERE code = '{}' FOR UPDATE", locked.room))
            .await;
        waiter.send(json!({"type": command, "id": 1})).await;

        assert_eq!(other.play("a1 a2").await["version"], 4);

        assert_eq!(waiter.reply().now_or_never(), None);
        drop(lock);
        assert_eq!(waiter.reply().await["type"], "ok");
    }
}

#[tokio::test]
async fn the_writer_never_queues_for_a_locked_room() {
    let site = Site::on(Database::postgres().await, &[]).await;
    let table = site.table(3).await;
    for (mode, next) in [("UPDATE", "a1 a2"), ("SHARE", "b1 b2")] {
        let lock = site.database.hold(&format!("SELECT FROM rooms FOR {mode}")).await;

        tokio::select! {
            answer = table.host.play(&table.room, "c3") => assert_eq!(verdict(answer), "503 unavailable"),
            () = async { while site.database.lock_waiters().await == 0 {} } => panic!("it queued"),
        }

        drop(lock);
        table.play(next).await;
    }
}

#[tokio::test]
async fn a_room_that_stays_locked_is_unavailable_and_the_log_says_why() {
    let database = Database::postgres().await;
    let program = Program::on(&database);
    let server = program.serve().await;
    let table = Table::new(&program.member(&server, "Host").await, 3).await;
    let _lock = database.hold("SELECT FROM rooms FOR UPDATE").await;

    assert_eq!(verdict(table.host.play(&table.room, "b2").await), "503 unavailable");

    server.lines_with("keeps it locked").await;
    assert_eq!(table.state().await["moves"], json!([]));
}

#[tokio::test]
async fn a_locked_table_of_games_holds_up_only_a_rounds_end_and_is_not_ready() {
    let site = Site::on(Database::postgres().await, &[]).await;
    let ending = site.table(3).await;
    let (other, mut loser) = (Table::new(&ending.host, 3).await, ending.guest_socket().await);
    let lock = site.database.hold("LOCK games IN SHARE MODE").await;
    assert_eq!(verdict(site.visitor().text("/readyz").await), "503 unavailable");
    loser.send(json!({"type": "resign", "id": 1})).await;

    assert_eq!(other.play("a1 a2").await["version"], 4);

    assert_eq!(loser.reply().now_or_never(), None);
    drop(lock);
    assert_eq!(loser.reply().await["type"], "ok");
}

#[tokio::test]
async fn a_room_that_is_locked_for_a_moment_is_closed_by_the_time_a_deletion_is_answered() {
    let site = Site::on(Database::postgres().await, &[]).await;
    site.clock.hold();
    let table = site.table(3).await;
    table.finish(X_WINS).await;
    let lock = site.database.hold("SELECT FROM rooms FOR UPDATE").await;

    let (deleted, ()) = tokio::join!(table.host.delete_account(), async {
        eventually("the room to be passed over", async || {
            site.database.count("games WHERE host_id IS NULL").await == 1
        })
        .await;
        drop(lock);
    });

    assert_eq!([verdict(deleted), verdict(table.guest.look(&table.room).await)], ["ok", "410 room_closed"]);
}

#[tokio::test]
async fn a_join_in_the_middle_of_a_deletion_does_not_fail_it() {
    let site = Site::on(Database::postgres().await, &[]).await;
    let (leaver, database) = (site.table(3).await, &site.database);
    leaver.finish(X_WINS).await;
    let room = site.member("Other").await.create_room(3).await;
    let lock = database.hold("SELECT FROM games FOR UPDATE").await;

    let (deleted, ()) = tokio::join!(leaver.host.delete_account(), async {
        let has_begun =
            async || database.lock_waiters().await + database.count("rooms WHERE closed").await > 0;
        eventually("the deletion to reach the game", has_begun).await;
        _ = leaver.host.post(&format!("/rooms/{room}/join"), json!({})).await;
        drop(lock);
    });

    assert_eq!(verdict(deleted), "ok");
    assert_eq!(database.count("seats WHERE guest_id IS NOT NULL").await, 0);
}

#[tokio::test]
async fn a_locked_account_that_joins_a_room_holds_up_no_other() {
    let site = Site::on(Database::postgres().await, &[]).await;
    let (other, guest) = (site.table(3).await, site.member("Guest").await);
    let room = other.host.create_room(3).await;
    let lock = site.database.hold("SELECT FROM accounts WHERE name = 'Guest' FOR UPDATE").await;
    let mut join = Box::pin(guest.join(&room, "Guest"));

    tokio::select! {
        early = &mut join => panic!("the join did not wait: {early:?}"),
        _ = other.play("a1 a2") => drop(lock),
    }

    assert_eq!(join.await.unwrap()["you"], "guest");
}

#[tokio::test]
async fn a_locked_room_holds_up_neither_its_owners_deletion_nor_the_sweep() {
    let site = Site::on(Database::postgres().await, &[]).await;
    let (leaver, idler, database) = (site.member("Leaver").await, site.member("Idler").await, &site.database);
    let locked = [leaver.create_room(3).await, idler.create_room(3).await];
    let free = [leaver.create_room(3).await, idler.create_room(3).await];
    let lock = database
        .hold(&format!("SELECT FROM rooms WHERE code IN ('{}', '{}') FOR UPDATE", locked[0], locked[1]))
        .await;

    leaver.delete_account().await.unwrap();
    assert_eq!(verdict(idler.look(&free[0]).await), "410 room_closed");
    site.clock.advance(7 * DAY);
    eventually("the sweep", async || verdict(idler.look(&free[1]).await) == "410 room_closed").await;

    drop(lock);
    eventually("the rest to be done", async || {
        site.clock.advance(5 * MINUTE);
        [database.count("rooms WHERE closed").await, database.count("accounts").await] == [4, 1]
    })
    .await;
}
