use crate::support::*;

const EMAIL: &str = "host@example.org";
const AWKWARD: &str = r"p@ss:/#%?$x \ü";

fn trusting(mail: &MailServer, program: &Program) -> Program {
    program.set("NOUGHTS_SMTP_CA_FILE", mail.ca_file.path().display())
}

#[tokio::test]
async fn mail_is_delivered_in_all_three_modes_with_any_password() {
    for (tls, setting) in [(Tls::None, "none"), (Tls::Start, "starttls"), (Tls::Implicit, "tls")] {
        let (database, mail) = (Database::new().await, MailServer::start(tls).await);
        let program = trusting(&mail, &Program::on(&database).mailing(&mail, setting))
            .set("NOUGHTS_SMTP_USERNAME", "user")
            .set("NOUGHTS_SMTP_PASSWORD", AWKWARD)
            .set("NOUGHTS_MAIL_FROM", "Games <games@example.org>");
        let server = program.serve().await;

        server.visitor().sign_up(EMAIL, "Host", PASSWORD).await.unwrap();

        let sent = mail.take(EMAIL).await;
        // The name and the password, as AUTH PLAIN encodes them.
        assert_eq!((sent.encrypted, &*sent.login), (tls != Tls::None, "AHVzZXIAcEBzczovIyU/JHggXMO8"));
        assert_says(&sent.text, "Auto-Submitted: auto-generated\n");
        let headers: Vec<_> = sent.text.lines().map_while(|line| Some(line.split_once(": ")?.0)).collect();
        assert_eq!(
            headers.join(" "),
            "Auto-Submitted Message-ID From To Subject MIME-Version Date Content-Type Content-Transfer-Encoding"
        );
        assert_says(&sent.text, "From: Games <games@example.org>");
        assert_eq!(verdict(server.visitor().confirm(&sent.token(), PASSWORD).await), "ok");
        assert!(!server.log().contains("p@ss"));
    }
}

#[tokio::test]
async fn a_wrong_setting_is_named_and_tls_is_never_given_up() {
    let (plain, starttls) = (MailServer::start(Tls::None).await, MailServer::start(Tls::Start).await);
    let test = async |program: Program| program.run(&format!("mail test {EMAIL}")).await;
    for (program, setting) in [
        (Program::bare(), "NOUGHTS_SMTP_HOST"),
        (Program::bare().mailing(&starttls, "tls"), "NOUGHTS_SMTP_TLS=starttls"),
        (Program::bare().mailing(&starttls, "starttls"), "NOUGHTS_SMTP_CA_FILE"),
        (Program::bare().mailing(&plain, "starttls"), "NOUGHTS_SMTP_TLS"),
    ] {
        assert_says(&test(program).await.unwrap_err(), setting);
    }
    assert!(plain.unread().is_empty() && starttls.unread().is_empty());

    test(trusting(&starttls, &Program::bare().mailing(&starttls, "starttls"))).await.unwrap();
    assert!(starttls.take(EMAIL).await.encrypted);
}

#[tokio::test]
async fn a_mail_outlives_an_absent_mail_server_and_a_restart() {
    let (database, mail) = (Database::new().await, MailServer::start(Tls::None).await);
    let program = Program::on(&database).mailing(&mail, "none");
    let mut server = program.serve().await;
    mail.set_down(true);

    server.visitor().sign_up(EMAIL, "Host", PASSWORD).await.unwrap();
    server.logged("down for repairs").await;
    server.terminate().await;
    mail.set_down(false);
    let server = program.serve().await;

    assert_eq!(verdict(server.visitor().confirm(&mail.take(EMAIL).await.token(), PASSWORD).await), "ok");
}

#[tokio::test]
async fn with_nothing_set_the_link_is_in_the_log_and_the_data_in_a_folder() {
    let program = Program::bare().set("RUST_LOG", "error");
    let server = program.serve().await;
    let visitor = server.visitor();

    visitor.sign_up(EMAIL, "Host", PASSWORD).await.unwrap();

    assert_eq!(visitor.get("/site").await.unwrap()["mail"], "log");
    assert_eq!(verdict(visitor.confirm(&server.logged("/confirm#token=").await, PASSWORD).await), "ok");
    assert!(program.folder.path().join("data/noughts.db").exists());
    assert_says(&server.log(), "NOUGHTS_LISTEN=0.0.0.0");
}
