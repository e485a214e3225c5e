use crate::support::*;

const EMAIL: &str = "owner@example.org";

#[tokio::test]
async fn a_sign_up_becomes_an_account_only_when_it_is_confirmed() {
    let site = Site::start().await;
    let visitor = site.visitor();
    let reply = visitor.sign_up(" Owner@Example.org ", "Owner", PASSWORD).await.unwrap();

    assert_eq!(reply, Value::Null);
    assert_eq!(verdict(visitor.sign_in(EMAIL, PASSWORD).await), "403 unconfirmed");
    assert_eq!(verdict(visitor.sign_in(EMAIL, "another password").await), "401 bad_credentials");
    assert_eq!(verdict(visitor.try_create(3, "host").await), "401 signed_out");
    assert_eq!(site.database.count("rooms").await + site.database.count("accounts").await, 0);

    let account = visitor.confirm(&site.mail.take(EMAIL).await.token(), PASSWORD).await.unwrap();
    assert_eq!(account["name"], "Owner");
    assert_eq!(visitor.get("/me").await.unwrap(), account);
    assert_eq!(verdict(visitor.try_create(3, "host").await), "ok");
    assert_eq!(site.visitor().sign_in("OWNER@example.org", PASSWORD).await.unwrap(), account);
}

#[tokio::test]
async fn a_link_survives_a_scanner_and_a_wrong_password_and_then_says_that_it_is_done() {
    let site = Site::start().await;
    site.visitor().sign_up(EMAIL, "Owner", PASSWORD).await.unwrap();
    let token = site.mail.take(EMAIL).await.token();

    site.visitor().text(&format!("/confirm?token={token}")).await.unwrap();
    assert_eq!(verdict(site.visitor().confirm(&token, "a wrong password").await), "401 bad_credentials");
    assert_eq!(verdict(site.visitor().confirm(&token[1..], PASSWORD).await), "400 bad_token");
    assert_eq!(verdict(site.visitor().confirm(&token, PASSWORD).await), "ok");
    assert_eq!(verdict(site.visitor().confirm(&token, PASSWORD).await), "409 already_confirmed");
}

#[tokio::test]
async fn strangers_who_sign_up_before_and_after_can_neither_take_nor_block_the_address() {
    let site = Site::start().await;
    let mut tokens = Vec::new();
    for (name, password) in [("Before", "stranger one"), ("Owner", PASSWORD), ("After", "stranger two")] {
        site.visitor().sign_up(EMAIL, name, password).await.unwrap();
        tokens.push(site.mail.take(EMAIL).await.token());
    }

    assert_eq!(verdict(site.visitor().confirm(&tokens[0], PASSWORD).await), "401 bad_credentials");
    assert_eq!(site.visitor().confirm(&tokens[1], PASSWORD).await.unwrap()["name"], "Owner");
    assert_eq!(verdict(site.visitor().confirm(&tokens[2], "stranger two").await), "409 already_confirmed");
    assert_eq!(verdict(site.visitor().sign_in(EMAIL, "stranger one").await), "401 bad_credentials");
}

#[tokio::test]
async fn signing_up_with_a_taken_address_looks_the_same_and_confirms_nothing() {
    let site = Site::start().await;
    site.member("Owner").await;

    site.visitor().sign_up(EMAIL, "Stranger", "stranger one").await.unwrap();

    let mail = site.mail.take(EMAIL).await;
    assert!(mail.text.contains("already") && !mail.text.contains("token"), "{}", mail.text);
    assert_eq!(verdict(site.visitor().sign_in(EMAIL, "stranger one").await), "403 unconfirmed");
    assert_eq!(site.visitor().sign_in(EMAIL, PASSWORD).await.unwrap()["name"], "Owner");
}

#[tokio::test]
async fn asking_again_voids_no_link_and_shows_nothing_about_an_address() {
    let site = Site::start().await;
    let visitor = site.visitor();
    visitor.sign_up(EMAIL, "Owner", PASSWORD).await.unwrap();
    let first = site.mail.take(EMAIL).await.token();

    for (email, password) in
        [("nobody@example.org", PASSWORD), (EMAIL, "a wrong password"), (EMAIL, PASSWORD)]
    {
        visitor.post("/accounts/resend", json!({"email": email, "password": password})).await.unwrap();
    }

    assert_ne!(site.mail.take(EMAIL).await.token(), first);
    site.database.outbox_empties().await;
    assert!(site.mail.unread().is_empty());
    assert_eq!(verdict(visitor.confirm(&first, PASSWORD).await), "ok");
}

#[tokio::test]
async fn each_bad_field_is_named() {
    let site = Site::start().await;
    let long = |bytes: usize| {
        format!("{}@{}.{}.{}.org", "a".repeat(64), "b".repeat(63), "c".repeat(63), "d".repeat(bytes - 197))
    };
    let cases = [
        (
            "email",
            vec![long(254)],
            vec![long(255), "nobody".into(), "a@b.org\r\nBcc: c@d.org".into(), "a\0@b.org".into()],
        ),
        (
            "name",
            vec!["é".repeat(24)],
            vec!["é".repeat(25), "  ".into(), "A\r\nBcc: c@d.org".into(), "👨‍👩‍👧‍👦".repeat(11)],
        ),
        (
            "password",
            vec!["x7#é9 qz".into(), "é1".repeat(64)],
            vec!["x7#é9 q".into(), "é1".repeat(64) + "x", "password1".into()],
        ),
    ];
    for (field, good, bad) in cases {
        for value in good.iter().chain(&bad) {
            let mut form = json!({"email": EMAIL, "name": "Owner", "password": PASSWORD});
            form[field] = json!(value);
            let errors = site.visitor().post("/accounts", form).await.err().map(|refusal| {
                assert_eq!((refusal.status, &*refusal.code), (422, "invalid"));
                refusal.body["errors"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
            });
            assert_eq!(errors, bad.contains(value).then(|| vec![field.to_owned()]), "{value:?}");
        }
    }
    assert_eq!(site.database.count("sign_ups").await, 4);
}

#[tokio::test]
async fn closed_sign_up_is_refused_and_advertised() {
    let site = Site::with(&["--signup=closed"]).await;

    assert_eq!(verdict(site.visitor().sign_up(EMAIL, "Owner", PASSWORD).await), "403 signup_closed");
    let about = site.visitor().get("/site").await.unwrap();
    assert_eq!(
        (&about["signup"], &about["mail"], &about["public_url"]),
        (&json!("closed"), &json!("smtp"), &Value::Null)
    );
}

#[tokio::test]
async fn a_sign_up_cannot_be_confirmed_once_sign_up_is_closed() {
    let (program, email) = (Program::bare(), "late@example.org");
    let mut server = program.serve().await;
    server.visitor().sign_up(email, "Late", PASSWORD).await.unwrap();
    let token = server.logged("/confirm#token=").await;
    server.terminate().await;
    let program = program.set("NOUGHTS_SIGNUP", "closed");
    let server = program.serve().await;

    assert_eq!(verdict(server.visitor().confirm(&token, PASSWORD).await), "403 signup_closed");
    let form = json!({"email": email, "password": PASSWORD, "token": token});
    for route in ["/session", "/accounts/resend", "/accounts/link"] {
        assert_eq!(verdict(server.visitor().post(route, form.clone()).await), "403 signup_closed", "{route}");
    }

    program.run(&format!("user confirm {email}")).await.unwrap();
    assert_eq!(verdict(server.visitor().confirm(&token, PASSWORD).await), "409 already_confirmed");
}
