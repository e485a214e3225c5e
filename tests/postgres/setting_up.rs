use url::Url;

use crate::support::*;

#[tokio::test]
async fn a_copy_keeps_accounts_sign_ins_history_and_a_game_in_progress() {
    let (old, new) = (Program::bare(), Database::postgres().await);
    let mut server = old.serve().await;
    let table = Table::new(&old.member(&server, "Host").await, 3).await;
    table.play(DRAW).await;
    table.rematch().await;
    table.play("a1 a2").await;
    let (before, copy) = (table.host.get("/me/export").await.unwrap(), format!("db copy --to {}", new.url));
    assert_says(&old.run(&copy).await.unwrap_err(), "the server is running");
    server.terminate().await;

    assert_says(&old.run(&copy).await.unwrap(), "games: 1 of 1");

    let server = Program::on(&new).serve().await;
    let table = table.at(&server.url);
    assert_eq!(table.host.get("/me/export").await.unwrap(), before);
    assert_eq!(table.play("b1 b2 c1").await["status"], "finished");
    assert_eq!(verdict(server.visitor().sign_in("host@example.org", PASSWORD).await), "ok");
    assert_says(&old.run(&copy).await.unwrap_err(), "empty");
    assert_eq!(new.count("games").await, 2);
}

#[tokio::test]
async fn a_copy_of_an_older_releases_database_works_and_leaves_it_untouched() {
    let (old, new) = (Database::sqlite(), Database::postgres().await);
    old.fill(1, FIRST_RELEASE).await;
    let before = std::fs::read(old.file()).unwrap();

    Program::on(&old).run(&format!("db copy --to {}", new.url)).await.unwrap();

    assert!(std::fs::read(old.file()).unwrap() == before, "the source was changed");
    let server = Program::on(&new).serve().await;
    let host = server.visitor();
    host.sign_in("host@example.org", PASSWORD).await.unwrap();
    assert_eq!(host.look(&Room("2GH9JN".into())).await.unwrap()["you"], "host");
    assert_eq!(host.get("/games").await.unwrap()["games"][0]["moves"], json!(["c3", "b2"]));
}

#[tokio::test]
async fn any_password_works_and_a_changed_one_is_explained_and_neither_is_logged() {
    let (database, password) = (Database::postgres().await, r"p@ss:/#%?$x \ü");
    let mut url = Url::parse(&database.url).unwrap();
    let role = url.path()[1..].to_owned();
    database.texts(&format!("CREATE ROLE {role} LOGIN PASSWORD '{password}'")).await;
    database.texts(&format!("GRANT ALL ON SCHEMA public TO {role}")).await;
    url.set_username(&role).and(url.set_password(None)).unwrap();
    let program = Program::bare().set("DATABASE_URL", url).set("RUST_LOG", "debug");

    let log = program.set("PGPASSWORD", password).serve().await.log();
    let error = program.set("PGPASSWORD", "p@ss, changed").run("serve").await.unwrap_err();

    assert_says(&error, "the volume keeps the password of its first start");
    assert!(!log.contains("p@ss") && !error.contains("p@ss"));
    database.texts(&format!("DROP OWNED BY {role}")).await;
    database.texts(&format!("DROP ROLE {role}")).await;
}

#[tokio::test]
async fn a_role_that_does_not_own_the_database_is_told_so() {
    let database = Database::postgres().await;
    let (mut url, role) = (Url::parse(&database.url).unwrap(), database.name());
    database.texts(&format!("CREATE ROLE {role} LOGIN PASSWORD 'password'")).await;
    url.set_username(&role).and(url.set_password(Some("password"))).unwrap();
    let stranger = Program::bare().set("DATABASE_URL", url);

    let when_empty = stranger.run("serve").await;
    drop(Program::on(&database).serve().await);
    let when_anothers = stranger.run("serve").await;

    database.texts(&format!("DROP ROLE {role}")).await;
    for error in [when_empty, when_anothers] {
        assert_says(&error.unwrap_err(), "The role must own the database");
    }
}

#[tokio::test]
async fn a_latin1_database_is_refused() {
    let database = Database::postgres().await;
    let name = format!("{}_latin1", database.name());
    database.texts(&format!("CREATE DATABASE {name} ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")).await;

    let error =
        Program::bare().set("DATABASE_URL", database.url.replace(&database.name(), &name)).run("serve").await;

    database.texts(&format!("DROP DATABASE {name} WITH (FORCE)")).await;
    assert_says(&error.unwrap_err(), "encoding is LATIN1");
}

#[tokio::test]
async fn the_busy_tables_are_tuned_and_an_operators_own_settings_are_kept() {
    let database = Database::postgres().await;
    let settings = "SELECT reloptions::text || attstattarget FROM pg_class, pg_attribute
                    WHERE oid = 'rooms'::regclass AND attrelid = 'games'::regclass AND attname = 'id'";

    drop(Program::on(&database).serve().await);
    assert_eq!(database.texts(settings).await, ["{fillfactor=50}5"]);

    database.texts("ALTER TABLE rooms SET (fillfactor = 30)").await;
    database.texts("ALTER TABLE games ALTER id SET STATISTICS 200").await;
    drop(Program::on(&database).serve().await);
    assert_eq!(database.texts(settings).await, ["{fillfactor=30}200"]);
}

#[tokio::test]
async fn a_server_waits_for_a_database_that_is_not_up_yet() {
    let database = Database::postgres().await;
    let relay = Relay::to(&database).await;
    let program = Program::bare().set("DATABASE_URL", &relay.url);
    relay.go_down();

    let (server, ()) = tokio::join!(program.serve(), async {
        eventually("a second attempt", async || relay.connections() > 1).await;
        relay.mend();
    });

    assert_says(&server.log(), "waiting for Postgres");
    assert_eq!(verdict(server.visitor().text("/readyz").await), "ok");
}
