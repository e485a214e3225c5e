use crate::support::*;

#[tokio::test]
async fn a_deleted_account_leaves_no_trace_and_its_opponent_keeps_the_games() {
    let site = Site::start().await;
    let (leaver, stayer) = (site.member("Leaver").await, site.member("Stayer").await);
    let hosted = Table::seat(&leaver, leaver.create_room(3).await, stayer.clone()).await;
    let visited = Table { room: stayer.create_room(3).await, host: stayer.clone(), guest: leaver.clone() };
    leaver.post(&format!("/rooms/{}/join", visited.room), json!({})).await.unwrap();
    let shared = [hosted.finish(X_WINS).await, visited.finish(DRAW).await];
    let with_a_guest = Table::new(&leaver, 3).await.finish(X_WINS).await;
    site.mail.set_down(true);
    leaver.post("/accounts/forgot", json!({"email": "leaver@example.org"})).await.unwrap();
    leaver.sign_up("leaver@example.org", "Leaver", PASSWORD).await.unwrap();
    let mut socket = stayer.socket(&hosted.room).await;
    assert_says(&site.database.dump().await, "games: Leaver");

    assert_eq!(
        verdict(leaver.call("DELETE /me", json!({"password": "a wrong one"})).await),
        "401 bad_credentials"
    );
    leaver.delete_account().await.unwrap();

    assert_eq!(socket.close_code().await, 4410);
    let dump = site.database.dump().await;
    assert!(!dump.to_lowercase().contains("leaver"), "{dump}");
    assert_eq!(stayer.get(&shared[0]).await.unwrap()["host"]["name"], Value::Null);
    assert_eq!(stayer.get(&shared[1]).await.unwrap()["guest"]["name"], Value::Null);
    assert_eq!(stayer.get(&with_a_guest).await.unwrap()["host"]["name"], Value::Null);
    assert_eq!(visited.state().await["status"], "waiting");

    stayer.delete_account().await.unwrap();
    assert_eq!(
        site.database.count("games WHERE COALESCE(host_id, host_name, guest_id) IS NOT NULL").await,
        0
    );
    site.clock.advance(90 * DAY);
    eventually("the games to go", async || site.database.count("games").await == 0).await;
}

#[tokio::test]
async fn neither_the_database_nor_the_log_holds_a_password_or_a_token() {
    let (database, mail) = (Database::new().await, MailServer::start(Tls::None).await);
    let program = Program::on(&database)
        .mailing(&mail, "none")
        .set("RUST_LOG", "debug")
        .set("NOUGHTS_LOG_FORMAT", "json");
    let (server, email) = (program.serve().await, "host@example.org");
    let (host, name) = (server.visitor(), "<b>\"');DROP TABLE x;--");
    host.sign_up(email, name, PASSWORD).await.unwrap();
    let confirmation = mail.take(email).await;
    assert_eq!(host.confirm(&confirmation.token(), PASSWORD).await.unwrap()["name"], name);
    host.post("/accounts/forgot", json!({"email": email})).await.unwrap();
    let table = Table::new(&host, 3).await;
    let link = table.guest.post(&format!("/rooms/{}/seat-link", table.room), Value::Null).await.unwrap();
    assert_eq!(host.socket(&table.room).await.play("b2").await, "ok");

    let mut secrets = vec![PASSWORD.into(), confirmation.token(), mail.take(email).await.token()];
    secrets.extend(host.cookies().into_values().chain(table.guest.cookies().into_values()));
    secrets.push(seat_token(&link).into());
    database.outbox_empties().await;
    let id = host.send(host.request("GET /api/v1/site")).await.unwrap().headers()["x-request-id"].clone();
    // Lines are written in order, so this one comes after all that we look for.
    server.lines_with(id.to_str().unwrap()).await;
    let (dump, log) = (database.dump().await, server.log());
    assert_says(&dump, "$argon2id$");
    for secret in &secrets {
        assert!(!dump.contains(secret) && !log.contains(secret), "{secret} is kept");
    }

    assert!(!log.contains("DROP TABLE") && !confirmation.text.contains("DROP TABLE"));
    assert!(!host.text(&format!("/r/{}", table.room)).await.unwrap().contains("DROP TABLE"));
    let whole_lines = log.rsplit_once('\n').unwrap().0;
    assert!(whole_lines.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()), "{log}");
}
