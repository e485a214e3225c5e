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
    assert_eq!([&seated["you"], &seated["room"]["result"]["reason"]], ["guest", "resigned"]);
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
async fn the_first_releases_rooms_expire_when_they_would_have() {
    let database = Database::new().await;
    database.fill(1, include_str!("data/first-release-rooms.sql")).await;
    let six_days_ago = noughts::server::Clock::default().now() - 6 * DAY;
    database.texts(&format!("UPDATE rooms SET changed_at = {}", six_days_ago.0)).await;
    let site = Site::on(database, &[]).await;

    site.clock.advance(DAY + HOUR);
    eventually("the open rooms to close", async || site.database.count("rooms WHERE closed").await == 4)
        .await;
    site.clock.advance(23 * DAY);
    eventually("the closed one to go", async || site.database.count("rooms").await == 3).await;
}
