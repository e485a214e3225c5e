//! The limit on wrong passwords.

use futures_util::future::join_all;

use crate::support::*;

const EMAIL: &str = "host@example.org";
const LIMITED: &str = "429 rate_limited";

#[tokio::test]
async fn ten_wrong_passwords_stop_one_address_and_not_the_owner() {
    let site = Site::start().await;
    let (owner, guesser) = (site.confirmed_host().await, site.visitor_from("192.0.2.1"));
    for _ in 0..10 {
        assert_eq!(verdict(guesser.sign_in(EMAIL, "a wrong password").await), "401 bad_credentials");
    }

    assert_eq!(verdict(guesser.sign_in(EMAIL, PASSWORD).await), LIMITED);
    assert_eq!(verdict(owner.sign_in(EMAIL, PASSWORD).await), "ok");
    site.clock.advance(15 * MINUTE);
    assert_eq!(verdict(guesser.sign_in(EMAIL, PASSWORD).await), "ok");
}

#[tokio::test]
async fn fifteen_right_sign_ins_at_once_all_succeed_even_after_nine_wrong_ones() {
    let site = Site::start().await;
    site.confirmed_host().await;
    for _ in 0..9 {
        site.visitor().sign_in(EMAIL, "a wrong password").await.unwrap_err();
    }

    let answers =
        join_all((0..15).map(async |_| verdict(site.visitor().sign_in(EMAIL, PASSWORD).await))).await;

    assert_eq!(answers, ["ok"; 15]);
}

#[tokio::test]
async fn of_thirty_guesses_sent_together_only_ten_are_answered() {
    let site = Site::start().await;
    site.confirmed_host().await;

    let answers =
        join_all((0..30).map(async |_| verdict(site.visitor().sign_in(EMAIL, "a guess").await))).await;

    let count = |expected: &str| answers.iter().filter(|answer| *answer == expected).count();
    assert_eq!([count("401 bad_credentials"), count(LIMITED)], [10, 20]);
}

#[tokio::test]
async fn a_reset_clears_the_count_for_every_address() {
    let site = Site::start().await;
    let (phone, laptop) = (site.confirmed_host().await, site.visitor_from("192.0.2.1"));
    for _ in 0..10 {
        laptop.sign_in(EMAIL, "a wrong password").await.unwrap_err();
    }
    assert_eq!(verdict(laptop.sign_in(EMAIL, PASSWORD).await), LIMITED);

    phone.post("/accounts/forgot", json!({"email": EMAIL})).await.unwrap();
    let token = site.mail.take(EMAIL).await.token();
    phone.post("/accounts/reset", json!({"token": token, "password": PASSWORD})).await.unwrap();

    assert_eq!(verdict(laptop.sign_in(EMAIL, PASSWORD).await), "ok");
}
