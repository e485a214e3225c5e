//! What people type and paste into the API's fields.

use crate::support::*;

#[tokio::test]
async fn an_address_is_taken_as_it_is_copied() {
    let site = Site::start().await;
    site.member("Kim").await;

    for typed in [
        "\u{200b}kim@example.org",
        "\u{202a}kim@example.org\u{202c}\u{a0}",
        "mailto:kim@example.org",
        "MAILTO:kim@example.org?subject=Hello",
        "mailto:kim%40example.org",
        "kim@example.org.",
        "<kim@example.org>,",
        "Kim Lee <kim@example.org>",
        "ｋｉｍ＠example.org",
    ] {
        assert_eq!(
            site.visitor().sign_in(typed, PASSWORD).await.unwrap()["email"],
            "kim@example.org",
            "{typed:?}"
        );
    }
    for ambiguous in [
        "kim@example.org, al@example.org",
        "al@example.org <kim@example.org>",
        "A <al@example.org>, K <kim@example.org>",
    ] {
        assert_eq!(
            verdict(site.visitor().sign_in(ambiguous, PASSWORD).await),
            "422 invalid",
            "{ambiguous:?}"
        );
    }
}

#[tokio::test]
async fn each_bad_field_has_a_code() {
    let site = Site::start().await;

    let refusal = site.visitor().sign_up("é@example.org", " ", "password1").await.unwrap_err();

    let codes = json!({"email": "email_not_ascii", "name": "name_missing", "password": "password_common"});
    assert_eq!(refusal.body["error_codes"], codes);
    let refusal = site.visitor().post("/session", json!({"email": 7})).await.unwrap_err();
    assert_eq!(refusal.body["error_codes"], json!({"email": "bad_value"}));
}

#[tokio::test]
async fn a_mailed_link_gives_its_address_and_stays_good() {
    let site = Site::start().await;
    let (visitor, email) = (site.visitor(), "kim@example.org");
    let address_of = async |token: &str| visitor.post("/accounts/link", json!({"token": token})).await;
    visitor.sign_up(email, "Kim", PASSWORD).await.unwrap();
    let token = site.mail.take(email).await.token();

    assert_eq!(address_of(&token).await.unwrap(), json!({"email": email}));
    visitor.confirm(&token, PASSWORD).await.unwrap();
    assert_eq!(verdict(address_of(&token).await), "409 already_confirmed");

    visitor.post("/accounts/forgot", json!({"email": email})).await.unwrap();
    let token = site.mail.take(email).await.token();
    assert_eq!(address_of(&token).await.unwrap(), json!({"email": email}));
    site.clock.advance(HOUR);
    assert_eq!(verdict(address_of(&token).await), "400 bad_token");
}
