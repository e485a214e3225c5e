//! The command line, against a server that is running.

use crate::support::*;

const EMAIL: &str = "host@example.org";

#[tokio::test]
async fn accounts_are_made_listed_and_confirmed() {
    let site = Site::start().await;
    let program = Program::on(&site.database).set("NOUGHTS_SIGNUP", "closed");
    site.visitor().sign_up("late@example.org", "Late", PASSWORD).await.unwrap();

    let made = program.run("user create host@example.org --name Host").await.unwrap();
    let password = made.split_once("Password: ").unwrap().1.trim();
    assert_eq!(verdict(site.visitor().sign_in(EMAIL, password).await), "ok");
    assert_says(&program.run("user create HOST@example.org --name Twin").await.unwrap_err(), "already");

    let list = program.run("user list").await.unwrap();
    assert!(list.lines().any(|line| line.contains("late@") && line.contains("unconfirmed")), "{list}");
    program.run("user confirm late@example.org").await.unwrap();
    assert_eq!(verdict(site.visitor().sign_in("late@example.org", PASSWORD).await), "ok");
    assert_says(&program.run("user disable nobody@example.org").await.unwrap_err(), "has no account");
}

#[tokio::test]
async fn disabling_resetting_and_deleting_reach_open_sockets() {
    let site = Site::start().await;
    let (program, table) = (Program::on(&site.database), site.table(3).await);
    let elsewhere = site.member("Friend").await.create_room(3).await;
    let mut host = table.host.socket(&elsewhere).await;

    program.run("user disable host@example.org").await.unwrap();
    assert_eq!(host.close_code().await, 4403);
    assert_eq!(verdict(table.host.sign_in(EMAIL, PASSWORD).await), "403 disabled");
    assert_eq!(verdict(table.host.sign_in(EMAIL, "a wrong password").await), "401 bad_credentials");

    program.run("user enable host@example.org").await.unwrap();
    table.host.sign_in(EMAIL, PASSWORD).await.unwrap();
    let table = Table::new(&table.host, 3).await;
    let (mut host, mut guest) = (table.host.socket(&table.room).await, table.guest_socket().await);
    program
        .feed("user reset-password host@example.org --password-stdin", b"a new password 8\r\n")
        .await
        .unwrap();
    assert_eq!(host.close_code().await, 4403);
    assert_eq!(verdict(table.host.sign_in(EMAIL, "a new password 8").await), "ok");

    program.run("user delete host@example.org").await.unwrap();
    assert_eq!(guest.close_code().await, 4410);
}

#[tokio::test]
async fn a_game_is_erased() {
    let site = Site::start().await;
    let (program, game) = (Program::on(&site.database), site.table(3).await.finish(X_WINS).await);

    program.run(&format!("game delete {}", game_id(&game))).await.unwrap();

    assert_eq!(verdict(site.visitor().get(&game).await), "404 game_not_found");
    assert_says(&program.run(&format!("game delete {}", game_id(&game))).await.unwrap_err(), "no game");
}

#[tokio::test]
async fn a_backup_of_a_live_sqlite_database_serves_the_same_game() {
    let program = Program::bare();
    let server = program.serve().await;
    let table = Table::new(&program.member(&server, "Host").await, 3).await;
    table.play("a1 a2").await;

    program.run("db backup copy.db").await.unwrap();

    assert_says(&program.run("db backup copy.db").await.unwrap_err(), "never overwrites");
    let restored = program.set("DATABASE_URL", "sqlite://copy.db").serve().await;
    assert_eq!(table.at(&restored.url).play("b1 b2 c1").await["status"], "finished");
}

#[tokio::test]
async fn the_health_check_follows_the_server() {
    let program = Program::bare();
    let mut server = program.serve().await;
    let check = program.set("NOUGHTS_LISTEN", &server.url["http://".len()..]);

    assert_eq!(check.run("healthcheck").await.unwrap(), "ready\n");
    server.kill();
    assert!(check.run("healthcheck").await.is_err());
}

#[tokio::test]
async fn the_metrics_count_commits_and_waiting_mail_and_are_not_on_the_site() {
    let site = Site::start().await;
    site.table(3).await.play("b2").await;
    site.mail.set_down(true);
    site.visitor().sign_up("late@example.org", "Late", PASSWORD).await.unwrap();

    assert_eq!(site.metric("noughts_commit_seconds_count").await, 2.0);
    assert_eq!(site.metric("noughts_batch_size_sum").await, 2.0);
    site.clock.advance(5 * SECOND);
    eventually("the queue to show", async || site.metric("noughts_mail_queue").await == 1.0).await;
    assert_eq!(site.visitor().request("GET /metrics").send().await.unwrap().status(), 404);
}

#[tokio::test]
async fn the_status_and_the_gauges_count_the_whole_site() {
    let site = Site::start().await;
    let (program, table) = (Program::on(&site.database), site.table(3).await);
    table.finish(X_WINS).await;
    site.database.texts("UPDATE games SET finished_at = finished_at - 86400000").await;
    table.rematch().await;
    table.finish(X_WINS).await;
    site.database.texts("UPDATE games SET finished_at = finished_at + 3600000 WHERE finished_at = (SELECT MAX(finished_at) FROM games)").await;
    table.host.create_room(4).await;
    table.host.order(&table.host.create_room(5).await, "close").await.unwrap();
    Tournament::create(&table.host, json!({"size": 3})).await.order("end").await;
    Tournament::create(&table.host, json!({"size": 3})).await;
    site.mail.set_down(true);
    site.visitor().sign_up("late@example.org", "Late", PASSWORD).await.unwrap();

    let status: Value = serde_json::from_str(&program.run("status --json").await.unwrap()).unwrap();
    site.clock.advance(MINUTE);

    let counts = json!({"accounts": 1, "sign_ups": 1, "open_rooms": 2, "unfinished_tournaments": 1});
    assert_keeps(&status, &counts);
    let schema = std::fs::read_dir("migrations").unwrap().count();
    assert_keeps(&status, &json!({"schema": schema, "mail_queue": 1, "tournaments": 2, "games_today": 1}));
    assert_says(&program.run("status").await.unwrap(), "Open rooms   2\n");
    for (name, count) in counts.as_object().unwrap() {
        eventually(name, async || Some(site.metric(&format!("noughts_{name}")).await) == count.as_f64())
            .await;
    }
    assert_eq!(site.metric("noughts_games_total").await, 2.0);
}
