//! A club's own site: its name, contact and notice, and who may sign up.

use crate::support::*;

const NAME: &str = r#"<b>Zoë's & "Co"</b>"#;

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[tokio::test]
async fn with_nothing_set_it_is_noughts_and_has_no_contact() {
    let site = Site::with(&["--signup-domains=Any"]).await;
    let visitor = site.visitor();

    let described = visitor.get("/site").await.unwrap();

    assert_keeps(&described, &json!({"name": "Noughts", "contact": null, "signup_domains": []}));
    let about = visitor.text("/about").await.unwrap();
    assert!(about.contains("What is stored") && !about.contains("<p>Contact"), "{about}");
}

#[tokio::test]
async fn the_name_and_the_contact_are_in_the_api_the_pages_and_every_mail() {
    let site = Site::with(&[&format!("--site-name={NAME}"), "--contact=mailto:club@example.org"]).await;
    let visitor = site.visitor();

    assert_keeps(&visitor.get("/site").await.unwrap(), &json!({"name": NAME, "contact": "club@example.org"}));
    let manifest: Value =
        serde_json::from_str(&visitor.text("/manifest.webmanifest").await.unwrap()).unwrap();
    assert_eq!(manifest["name"], NAME);
    for path in ["/signup", "/signin", "/reset", "/about"] {
        let page = visitor.text(path).await.unwrap();
        assert_says(&page, r#"href="mailto:club@example.org""#);
        assert!(!page.contains("<b>Zo"), "{path}");
    }

    visitor.sign_up("host@example.org", "Host", PASSWORD).await.unwrap();
    let mut mails = vec![site.mail.take("host@example.org").await];
    visitor.confirm(&mails[0].token(), PASSWORD).await.unwrap();
    visitor.sign_up("host@example.org", "Host", PASSWORD).await.unwrap();
    visitor.post("/accounts/forgot", json!({"email": "host@example.org"})).await.unwrap();
    mails.extend([site.mail.take("host@example.org").await, site.mail.take("host@example.org").await]);
    for (subject, body) in mails.iter().map(Mail::read) {
        assert!(
            subject.contains(NAME) && body.contains(NAME) && !body.contains("Noughts"),
            "{subject}\n{body}"
        );
    }
}

#[tokio::test]
async fn a_notice_saved_on_windows_reads_as_the_clean_one() {
    let program = Program::bare().set("NOUGHTS_NOTICE_FILE", "notice.txt");
    let clean = "Für <i>alle</i> {{ base }}\n\nRoom 12\n";
    let mut pages = Vec::new();

    for text in
        [clean.to_owned(), format!("\u{feff}{}", clean.replace('\n', "\r\n")), clean.replace('\n', "\r")]
    {
        std::fs::write(program.folder.path().join("notice.txt"), text).unwrap();
        pages.push(program.serve().await.visitor().text("/about").await.unwrap());
    }

    assert_says(&pages[0], ">Für &lt;i&gt;alle&lt;&#x2f;i&gt; {{ base }}\n\nRoom 12</p>");
    assert!(pages.iter().all(|page| *page == pages[0]));
}

#[tokio::test]
async fn a_file_in_another_encoding_is_refused_by_name() {
    for variable in [
        "NOUGHTS_NOTICE_FILE",
        "PGPASSWORD_FILE",
        "DATABASE_URL_FILE",
        "NOUGHTS_SMTP_PASSWORD_FILE",
        "NOUGHTS_SMTP_CA_FILE",
    ] {
        for bytes in [utf16("\u{feff}secret\r\n"), b"secret f\xfcr".to_vec()] {
            let program = Program::bare().set(variable, "file.txt");
            std::fs::write(program.folder.path().join("file.txt"), bytes).unwrap();

            let error = program.run("serve").await.unwrap_err();

            assert_eq!(
                error,
                format!("error: {variable} names file.txt, which is not UTF-8 text. Save it as UTF-8\n")
            );
        }
    }
}

#[tokio::test]
async fn a_secret_or_a_new_password_with_a_control_character_is_refused() {
    let create = "user create host@example.org --name Host --password-stdin";
    for bytes in [utf16(PASSWORD), b"correct\thorse 7".to_vec()] {
        for variable in ["PGPASSWORD_FILE", "DATABASE_URL_FILE", "NOUGHTS_SMTP_PASSWORD_FILE"] {
            let program = Program::bare().set(variable, "file.txt");
            std::fs::write(program.folder.path().join("file.txt"), &bytes).unwrap();
            let expected =
                format!("error: {variable} names a file whose first line holds a control character\n");
            assert_eq!(program.run("serve").await.unwrap_err(), expected);
        }
        assert_says(&Program::bare().feed(create, &bytes).await.unwrap_err(), "control characters");
    }
    let error = Program::bare().set("PGPASSWORD", "secret\n").run("serve").await.unwrap_err();
    assert_says(&error, "PGPASSWORD holds a control character");

    let refusal = Site::start()
        .await
        .visitor()
        .sign_up("kim@example.org", "Kim", "correct\thorse 7")
        .await
        .unwrap_err();
    assert_says(refusal.body["errors"]["password"].as_str().unwrap(), "control characters");
}

#[tokio::test]
async fn only_the_clubs_domains_sign_up_however_either_is_written() {
    let site = Site::with(&["--signup-domains= @Example.org., münchen.example ,"]).await;
    let sign_up = async |email| site.visitor().sign_up(email, "Name", PASSWORD).await;

    for email in ["a@example.org", "B@EXAMPLE.ORG", "c@München.example", "d@xn--mnchen-3ya.example"] {
        assert_eq!(verdict(sign_up(email).await), "ok", "{email}");
    }
    for email in
        ["a@sub.example.org", "a@badexample.org", "a@example.org.example.com", "example.org@example.com"]
    {
        assert_eq!(verdict(sign_up(email).await), "403 domain_not_allowed", "{email}");
    }

    assert_eq!(site.database.count("sign_ups").await, 4);
    assert_says(&site.visitor().text("/signup").await.unwrap(), "example.org, xn--mnchen-3ya.example");
}

#[tokio::test]
async fn an_earlier_sign_up_elsewhere_cannot_confirm_but_accounts_and_the_operator_carry_on() {
    let program = Program::bare();
    let mut server = program.serve().await;
    program.member(&server, "Old").await;
    server.visitor().sign_up("late@example.org", "Late", PASSWORD).await.unwrap();
    let token = server.logged("/confirm#token=").await;
    server.terminate().await;

    let program = program.set("NOUGHTS_SIGNUP_DOMAINS", "example.com");
    let server = program.serve().await;

    assert_eq!(verdict(server.visitor().confirm(&token, PASSWORD).await), "403 domain_not_allowed");
    assert_eq!(verdict(server.visitor().sign_in("old@example.org", PASSWORD).await), "ok");
    program.member(&server, "New").await;
}
