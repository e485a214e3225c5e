use crate::support::*;

const EMAIL: &str = "host@example.org";
const NEW_PASSWORD: &str = "a new password 8";

#[tokio::test]
async fn signing_out_closes_that_sign_ins_sockets_and_no_others() {
    let site = Site::start().await;
    let Table { room, host, .. } = site.table(3).await;
    let (other_device, stolen) = (site.visitor(), host.headers().remove(0).1);
    other_device.sign_in(EMAIL, PASSWORD).await.unwrap();
    let (mut here, mut there) = (host.socket(&room).await, other_device.socket(&room).await);

    host.call("DELETE /session", Value::Null).await.unwrap();

    assert_eq!(here.close_code().await, 4403);
    assert_eq!(verdict(site.visitor().sending("cookie", &stolen).get("/me").await), "401 signed_out");
    assert_eq!(there.play("b2").await, "ok");
}

#[tokio::test]
async fn a_reset_signs_in_and_ends_every_other_sign_in_and_link() {
    let site = Site::start().await;
    let (host, phone) = (site.confirmed_host().await, site.visitor());
    let mut socket = host.socket(&host.create_room(3).await).await;
    for email in ["nobody@example.org", EMAIL, EMAIL] {
        phone.post("/accounts/forgot", json!({"email": email})).await.unwrap();
    }
    let (first, second) = (site.mail.take(EMAIL).await.token(), site.mail.take(EMAIL).await.token());
    let reset = async |token, password| {
        verdict(phone.post("/accounts/reset", json!({"token": token, "password": password})).await)
    };

    assert_eq!(reset(&first, "short").await, "422 invalid");
    assert_eq!(reset(&first, NEW_PASSWORD).await, "ok");

    assert_eq!([reset(&first, PASSWORD).await, reset(&second, PASSWORD).await], ["400 bad_token"; 2]);
    assert_eq!(socket.close_code().await, 4403);
    assert_eq!([verdict(host.get("/me").await), verdict(phone.get("/me").await)], ["401 signed_out", "ok"]);
    assert_eq!(verdict(host.sign_in(EMAIL, PASSWORD).await), "401 bad_credentials");
    assert_eq!(verdict(host.sign_in(EMAIL, NEW_PASSWORD).await), "ok");
    assert!(site.mail.unread().is_empty());
}

#[tokio::test]
async fn a_new_password_needs_the_old_one_and_ends_the_other_sign_ins() {
    let site = Site::start().await;
    let (host, phone) = (site.confirmed_host().await, site.visitor());
    phone.sign_in(EMAIL, PASSWORD).await.unwrap();
    let change = async |old| {
        verdict(host.call("PATCH /me", json!({"password": old, "new_password": NEW_PASSWORD})).await)
    };

    assert_eq!(change("a wrong password").await, "401 bad_credentials");
    let copied_cookie = site.visitor().sending("cookie", &host.headers()[0].1);
    assert_eq!(change(PASSWORD).await, "ok");
    assert_eq!(verdict(copied_cookie.get("/me").await), "401 signed_out");

    assert_eq!([verdict(host.get("/me").await), verdict(phone.get("/me").await)], ["ok", "401 signed_out"]);
    assert_eq!(verdict(phone.sign_in(EMAIL, NEW_PASSWORD).await), "ok");
}

#[tokio::test]
async fn a_new_name_reaches_a_live_room_and_is_not_written_over() {
    let site = Site::start().await;
    let table = site.table(3).await;
    let mut guest = table.guest.socket(&table.room).await;

    table.host.call("PATCH /me", json!({"name": "Renamed"})).await.unwrap();

    assert_eq!(table.host.play(&table.room, "b2").await.unwrap()["room"]["host"]["name"], "Renamed");
    guest.until(|room| room["host"]["name"] == "Renamed" && room["moves"] == json!(["b2"])).await;
}

#[tokio::test]
async fn an_export_has_the_account_its_rooms_and_its_games_and_no_secret() {
    let site = Site::start().await;
    let table = site.table(3).await;
    table.play(X_WINS).await;

    let export = table.host.get("/me/export").await.unwrap();

    assert_eq!(export["account"]["email"], EMAIL);
    assert_eq!(export["rooms"][0]["room"]["code"], table.room.0);
    assert_eq!(export["games"][0]["result"]["winner"], "x");
    assert_eq!(export["sign_ins"].as_array().unwrap().len(), 1);
    assert!(!export.to_string().contains("argon2"));
}

#[tokio::test]
async fn an_export_is_read_from_the_database_only_as_it_is_downloaded() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    site.database.add_games(30_000, "Host").await;
    site.database.add_rooms(600, "Host", 'B', true, FAR_FUTURE).await;

    let unread = host.send(host.request("GET /api/v1/me/export")).await.unwrap();
    // The oldest game comes last, megabytes past what any buffer on the way holds.
    site.database.texts("DELETE FROM games WHERE finished_at = 1").await;

    let export: Value = unread.json().await.unwrap();
    assert_eq!(["rooms", "games"].map(|list| export[list].as_array().unwrap().len()), [600, 29_999]);
}

#[tokio::test]
async fn an_export_that_fails_part_of_the_way_does_not_look_whole() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    site.database.add_games(30_000, "Host").await;
    let unread = host.send(host.request("GET /api/v1/me/export")).await.unwrap();

    site.database.texts("ALTER TABLE games RENAME TO gone").await;

    assert!(unread.bytes().await.is_err());
}

#[tokio::test]
async fn of_a_change_and_a_reset_that_race_only_one_sets_the_password() {
    let site = Site::start().await;
    let (thief, owner) = (site.confirmed_host().await, site.visitor());
    owner.post("/accounts/forgot", json!({"email": EMAIL})).await.unwrap();
    let token = site.mail.take(EMAIL).await.token();

    let (change, reset) = tokio::join!(
        thief.call("PATCH /me", json!({"password": PASSWORD, "new_password": "the thief's own"})),
        owner.post("/accounts/reset", json!({"token": token, "password": NEW_PASSWORD})),
    );

    assert_ne!(change.is_ok(), reset.is_ok());
    assert_eq!(site.visitor().sign_in(EMAIL, NEW_PASSWORD).await.is_ok(), reset.is_ok());
}

#[tokio::test]
async fn a_strangers_sign_ups_leave_the_owner_mails_for_a_reset() {
    let site = Site::start().await;
    let owner = site.confirmed_host().await;
    for _ in 0..6 {
        site.visitor().sign_up(EMAIL, "Stranger", "stranger one").await.unwrap();
    }

    owner.post("/accounts/forgot", json!({"email": EMAIL})).await.unwrap();

    eventually("the reset link", async || {
        site.mail.unread().iter().any(|mail| mail.text.contains("/reset#"))
    })
    .await;
}
