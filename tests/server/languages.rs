use std::collections::BTreeSet;

use crate::support::*;

const EMAIL: &str = "host@example.org";

fn message(language: &str, key: &str) -> String {
    let file = format!("{}/static/locales/{language}.json", env!("CARGO_MANIFEST_DIR"));
    let catalogue: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    catalogue[key].as_str().unwrap().into()
}

async fn languages_of(site: &Site) -> Vec<String> {
    serde_json::from_value(site.visitor().get("/language").await.unwrap()["languages"].clone()).unwrap()
}

#[tokio::test]
async fn each_mail_arrives_whole_in_the_language_of_the_page_that_caused_it() {
    let public_url = "https://games.a-school-with-a-rather-long-name.example.org/clubs/tic-tac-toe";
    let site = Site::with(&[&format!("--public-url={public_url}")]).await;
    for language in languages_of(&site).await {
        let (page, email) =
            (site.visitor().sending("accept-language", &language), format!("{language}@example.org"));
        // Another tab has chosen since.
        page.call("PUT /language", json!({"language": "es"})).await.unwrap();
        let take = async |kind: &str, path: &str| {
            let mail = site.mail.take(&email).await;
            assert!(mail.text.is_ascii(), "a relay need not carry more than seven bits");
            let token = if path.ends_with('=') { mail.token() } else { String::new() };
            let text =
                |part| message(&language, &format!("mail.{kind}.{part}")).replace("{{site}}", "Noughts");
            let body = text("body").replace("{{link}}", &format!("{public_url}{path}{token}"));
            let (subject, arrived) = mail.read();
            assert_eq!((subject, arrived.trim_end()), (text("subject"), body.trim_end()));
            token
        };

        page.sign_up(&email, "Host", PASSWORD).await.unwrap();
        take("confirm", "/confirm#token=").await;
        page.post("/accounts/resend", json!({"email": email, "password": PASSWORD})).await.unwrap();
        page.confirm(&take("confirm", "/confirm#token=").await, PASSWORD).await.unwrap();
        page.sign_up(&email, "Host", PASSWORD).await.unwrap();
        take("account_exists", "/signin").await;
        page.post("/accounts/forgot", json!({"email": email})).await.unwrap();
        let token = take("reset", "/reset#token=").await;
        page.post("/accounts/reset", json!({"token": token, "password": PASSWORD})).await.unwrap();
    }
}

#[tokio::test]
async fn a_page_is_in_the_chosen_language_or_else_the_first_of_the_browsers_that_we_have() {
    let site = Site::start().await;
    let opening = async |visitor: &Visitor| {
        visitor
            .text("/signin")
            .await
            .unwrap()
            .lines()
            .nth(1)
            .unwrap()
            .split(" data-")
            .next()
            .unwrap()
            .to_owned()
    };
    for (accepted, attributes) in [
        ("", r#"lang="en" dir="ltr""#),
        ("*", r#"lang="en" dir="ltr""#),
        ("fr-CA, fr;q=0.9", r#"lang="en" dir="ltr""#),
        ("fr, DE-ch;q=0.9, en;q=0.8", r#"lang="de" dir="ltr""#),
        ("es-419", r#"lang="es" dir="ltr""#),
        ("ar-EG,ar;q=0.9,en;q=0.8", r#"lang="ar" dir="rtl""#),
    ] {
        let visitor = site.visitor().sending("accept-language", accepted);
        assert_eq!(opening(&visitor).await, format!("<html {attributes}"), "{accepted}");
    }

    let visitor = site.visitor().sending("accept-language", "de");
    assert_eq!(visitor.get("/language").await.unwrap()["chosen"], Value::Null);
    visitor.call("PUT /language", json!({"language": "ar"})).await.unwrap();
    let refusal = visitor.call("PUT /language", json!({"language": "tlh"})).await.unwrap_err();

    assert_says(refusal.body["errors"]["language"].as_str().unwrap(), "GET /language");
    assert_eq!(opening(&visitor).await, r#"<html lang="ar" dir="rtl""#);
    assert_eq!(
        visitor.get("/language").await.unwrap(),
        json!({"chosen": "ar", "languages": ["en", "ar", "de", "es"]})
    );
}

#[tokio::test]
async fn the_api_speaks_english_to_everyone() {
    let site = Site::start().await;
    let detail =
        async |visitor: Visitor| visitor.sign_in(EMAIL, PASSWORD).await.unwrap_err().body["detail"].clone();

    assert_eq!(detail(site.visitor().sending("accept-language", "ar")).await, detail(site.visitor()).await);
}

#[tokio::test]
async fn a_tournaments_title_and_generated_names_are_in_its_organisers_language() {
    let site = Site::with(&["--rate-limits=off"]).await;
    let organiser = site.confirmed_host().await;
    for language in languages_of(&site).await {
        let page = organiser.sending("accept-language", &language);
        let cup = Tournament::create(&page, json!({"names": "generated"})).await;
        let list = message(&language, "names.animals");
        let animals: Vec<_> = list.split([',', '،']).map(str::trim).collect();
        assert!(animals.len() >= 40, "a class gets through {language} without a numeral");

        for _ in &animals {
            cup.join(&cup.stranger().sending("accept-language", "de"), "Ignored").await.unwrap();
        }

        let tournament = cup.settled().await;
        let names = column(&tournament, "name");
        let names = names.as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        assert_eq!(BTreeSet::from_iter(names), BTreeSet::from_iter(animals));
        assert_eq!(tournament["title"], message(&language, "names.tournament"));
    }
}
