use crate::support::*;

const OLD: &str = "host@example.org";
const NEW: &str = "new@example.org";

async fn ask(visitor: &Visitor, email: &str) -> Answer {
    visitor.post("/me/email", json!({"email": email, "password": PASSWORD})).await
}

async fn link_for(site: &Site, visitor: &Visitor, email: &str) -> String {
    ask(visitor, email).await.unwrap();
    let token = site.mail.take(email).await.token();
    site.database.outbox_empties().await;
    token
}

async fn confirm(visitor: &Visitor, token: &str) -> Answer {
    visitor.post("/me/email/confirm", json!({"token": token})).await
}

#[tokio::test]
async fn the_address_changes_only_with_the_link_and_the_old_one_is_told_and_loses_its_links() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    host.post("/accounts/forgot", json!({"email": OLD})).await.unwrap();
    let reset = json!({"token": site.mail.take(OLD).await.token(), "password": "another horse 8"});
    let token = link_for(&site, &host, NEW).await;
    assert_eq!(verdict(site.visitor().sign_in(NEW, PASSWORD).await), "401 bad_credentials");
    assert_eq!(host.get("/me").await.unwrap()["email"], OLD);

    assert_eq!(confirm(&host, &token).await.unwrap()["email"], NEW);

    assert_says(&site.mail.take(OLD).await.read().0, "has changed");
    assert_eq!(verdict(site.visitor().sign_in(NEW, PASSWORD).await), "ok");
    assert_eq!(verdict(site.visitor().sign_in(OLD, PASSWORD).await), "401 bad_credentials");
    assert_eq!(verdict(site.visitor().post("/accounts/reset", reset).await), "400 bad_token");
    assert_eq!(verdict(confirm(&host, &token).await), "400 bad_token");
}

#[tokio::test]
async fn a_link_is_for_one_account_for_a_day_and_a_new_password_voids_it() {
    let site = Site::start().await;
    let (host, other) = (site.confirmed_host().await, site.member("Other").await);
    let late = link_for(&site, &host, NEW).await;
    assert_eq!(verdict(confirm(&other, &late).await), "400 bad_token");
    assert_eq!(verdict(confirm(&site.visitor(), &late).await), "401 signed_out");
    site.clock.advance(DAY);
    assert_eq!(verdict(confirm(&host, &late).await), "400 bad_token");

    let voided = link_for(&site, &host, NEW).await;
    host.call("PATCH /me", json!({"password": PASSWORD, "new_password": "another horse 8"})).await.unwrap();
    assert_eq!(verdict(confirm(&host, &voided).await), "400 bad_token");

    let in_time = link_for(&site, &other, NEW).await;
    site.clock.advance(DAY - MINUTE);
    assert_eq!(verdict(confirm(&other, &in_time).await), "ok");
}

#[tokio::test]
async fn of_two_accounts_that_race_for_an_address_one_gets_it() {
    let site = Site::start().await;
    let (host, other) = (site.confirmed_host().await, site.member("Other").await);
    let tokens = [link_for(&site, &host, NEW).await, link_for(&site, &other, NEW).await];

    let (one, two) = tokio::join!(confirm(&host, &tokens[0]), confirm(&other, &tokens[1]));

    let mut verdicts = [verdict(one), verdict(two)];
    verdicts.sort();
    assert_eq!(verdicts, ["409 email_taken", "ok"]);
}

#[tokio::test]
async fn asking_shows_no_account_and_obeys_the_domains_and_the_limit_on_mail() {
    let site = Site::with(&["--signup-domains=example.org"]).await;
    let (host, _) = (site.confirmed_host().await, site.member("Other").await);

    assert_eq!(verdict(ask(&host, "other@example.org").await), "ok");
    assert_eq!(verdict(ask(&host, "kim@example.com").await), "403 domain_not_allowed");
    for _ in 0..6 {
        ask(&host, NEW).await.unwrap();
    }

    assert_eq!(site.database.count(&format!("email_links WHERE email = '{NEW}'")).await, 5);
}

#[tokio::test]
async fn an_address_is_refused_in_the_wrong_route_or_with_no_dot_in_its_domain() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;

    let refusal = host.call("PATCH /me", json!({"name": "Kim", "email": NEW})).await.unwrap_err();
    assert_eq!((refusal.status, &host.get("/me").await.unwrap()["name"]), (422, &json!("Host")));
    assert_says(refusal.body["errors"]["email"].as_str().unwrap(), "POST /me/email");
    assert_eq!(verdict(ask(&host, "kim@gmail").await), "422 invalid");
    assert_eq!(verdict(site.visitor().sign_up("kim@gmail", "Kim", PASSWORD).await), "422 invalid");
}

#[tokio::test]
async fn the_operator_can_change_an_address_but_not_to_one_that_is_taken() {
    let site = Site::start().await;
    let (host, _) = (site.confirmed_host().await, site.member("Other").await);
    let program = Program::on(&site.database);

    assert_says(
        &program.run(&format!("user set-email {OLD} other@example.org")).await.unwrap_err(),
        "already",
    );
    program.run(&format!("user set-email {OLD} {NEW}")).await.unwrap();

    assert_eq!(host.get("/me").await.unwrap()["email"], NEW);
}
