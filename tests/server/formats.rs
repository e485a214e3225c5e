//! Data as a release stored it. Every later version must open it, so these rows never change.

use crate::support::*;

#[tokio::test]
async fn the_first_releases_data_opens() {
    let database = Database::new().await;
    database.fill(1, FIRST_RELEASE).await;
    let server = Program::on(&database).serve().await;
    let guest = server.visitor().sending("cookie", "noughts_guest=7VvkLBoXUDB9iJ1eemvEUOiWHG1jooKj");
    let (host, room) = (server.visitor(), Room("2GH9JN".into()));

    host.sign_in("host@example.org", PASSWORD).await.unwrap();

    let seated = guest.look(&room).await.unwrap();
    assert_eq!([&seated["you"], &seated["room"]["result"]["cause"]], ["guest", "resigned"]);
    assert_eq!([&seated["room"]["round"], &seated["room"]["guest"]["wins"]], [2, 1]);
    assert_eq!([&seated["room"]["host"]["rematch"], &seated["room"]["guest"]["rematch"]], [false, true]);
    assert_eq!(host.look(&room).await.unwrap()["you"], "host");
    assert_eq!(host.get("/games").await.unwrap()["games"][0]["moves"], json!(["c3", "b2"]));
}

#[tokio::test]
async fn no_command_upgrades_a_database_and_each_says_what_to_do() {
    let database = Database::new().await;
    database.fill(1, FIRST_RELEASE).await;

    for command in [
        "user list",
        "user create new@example.org --name New",
        "user delete host@example.org",
        "game delete x",
    ] {
        let error = Program::on(&database).run(command).await.unwrap_err();
        assert_says(&error, "Take a backup");
    }

    assert_eq!(database.count("noughts_migrations").await, 1);
}

#[tokio::test]
async fn a_backup_is_of_the_data_as_it_is() {
    let (database, backup) = (Database::sqlite(), Database::sqlite());
    database.fill(1, FIRST_RELEASE).await;
    let before = database.dump().await;

    Program::on(&database).run(&format!("db backup {}", backup.file().display())).await.unwrap();

    for database in [database, backup] {
        assert_eq!((database.count("noughts_migrations").await, database.dump().await), (1, before.clone()));
    }
}

#[tokio::test]
async fn a_newer_releases_database_is_refused_but_can_be_backed_up() {
    let database = Database::sqlite();
    let program = Program::on(&database);
    program.run("user create host@example.org --name Host").await.unwrap();
    database.texts("INSERT INTO noughts_migrations VALUES (9999, 'later', 0, TRUE, x'00', 0)").await;

    for command in ["serve", "user list"] {
        assert_says(&program.run(command).await.unwrap_err(), "a newer Noughts");
    }
    assert_says(&program.run("db backup copy.db").await.unwrap(), "Wrote");
}

#[tokio::test]
async fn rooms_in_every_status_read_as_the_first_release_exported_them() {
    let database = Database::new().await;
    database.fill(1, include_str!("data/first-release-rooms.sql")).await;
    let server = Program::on(&database).serve().await;
    let owner = server.visitor().sending("cookie", "noughts_session=Qy42xbDt62lOWfYFiltBnpo5AfY41dS0");
    let guest = server.visitor().sending("cookie", "noughts_guest=2zWpQzkF9Uf8BUpO5RaMrE4ZkrNpBIH8");

    let export = owner.get("/me/export").await.unwrap();

    assert_keeps(&export, &serde_json::from_str(include_str!("data/first-release-export.json")).unwrap());
    let playing =
        Room(guest.get("/rooms").await.unwrap()["rooms"][0]["room"]["code"].as_str().unwrap().into());
    assert_eq!(owner.play(&playing, "d4").await.unwrap()["room"]["moves"], json!(["b2", "c3", "a1", "d4"]));
}

#[tokio::test]
async fn the_first_releases_rooms_expire_by_their_last_change() {
    let database = Database::new().await;
    database.fill(1, include_str!("data/first-release-rooms.sql")).await;
    let six_days_ago = noughts::server::Clock::default().now() - 6 * DAY;
    database.texts(&format!("UPDATE rooms SET changed_at = {}", six_days_ago.0)).await;
    let site = Site::on(database, &[]).await;

    site.clock.advance(DAY + HOUR);
    let count = async |rows| site.database.count(rows).await;
    eventually("the waiting room to close", async || count("rooms WHERE NOT closed").await == 2).await;
    site.clock.advance(23 * DAY);
    eventually("those with moves to close", async || count("rooms WHERE NOT closed").await == 0).await;
    eventually("the first closed one to go", async || count("rooms").await == 3).await;
}

#[tokio::test]
async fn the_second_releases_tournaments_and_running_clocks_open() {
    const WRITTEN_AT: i64 = 1_798_590_350_000;
    let database = Database::new().await;
    database.fill(5, include_str!("data/second-release.sql")).await;
    let clock = noughts::server::Clock::adjustable();
    clock.hold();
    clock.set_back(std::time::Duration::from_millis((clock.now().0 - WRITTEN_AT) as u64));
    let site = Site::by_clock(clock, database, &[]).await;
    let (teacher, mia) = (site.visitor(), site.visitor());
    teacher.sign_in("teacher@example.org", PASSWORD).await.unwrap();
    mia.sign_in("mia@example.org", PASSWORD).await.unwrap();
    let [ann, bob] = ["aBpOX6dDszWtPhX4bUllPVXbZ1slpRbL", "whTBcHG2EfydwuczPtgJit0fqqedMqx7"]
        .map(|cookie| site.visitor().sending("cookie", &format!("noughts_guest={cookie}")));
    let [finished, waiting, playing] = ["9Z8GF8", "FBVRC7", "96WGF3"]
        .map(|code| Tournament { code: code.into(), organiser: teacher.clone() });

    let room = Room(playing.look(&ann).await.unwrap()["you"]["room"].as_str().unwrap().into());
    Table { room, host: ann.clone(), guest: bob }.play("b1 b2 c1").await;
    assert_eq!(column(&playing.settled().await, "points"), json!([3, 0]));
    let clocked = Room("R3VJFR".into());
    ann.socket(&clocked).await.until(|room| room["deadline_extended"] == true).await;
    assert_eq!(waiting.order("start").await["player_count"], 2);
    assert_eq!(verdict(mia.join(&clocked, "Mia").await), "403 removed");
    mia.delete_account().await.unwrap();
    assert!(!site.database.holds("zl0QHy1VvyfJDGgG").await);

    assert_eq!(verdict(finished.look(&site.visitor()).await), "ok");
    site.clock.advance(HOUR);
    assert_eq!(verdict(finished.look(&site.visitor()).await), "410 tournament_ended");
    assert_eq!(column(&finished.state().await, "points"), json!([3, 0]));
}

#[tokio::test]
async fn another_programs_database_is_refused_untouched() {
    let database = Database::new().await;
    database.texts("CREATE TABLE accounts (owner TEXT)").await;
    database.texts("INSERT INTO accounts VALUES ('someone else')").await;

    assert_says(&Program::on(&database).run("serve").await.unwrap_err(), "another program's tables");

    assert_eq!(database.dump().await, "accounts: someone else");
}
