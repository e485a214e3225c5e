//! Mail servers as they really behave, and what they expect of a sender.

use mail_parser::MessageParser;

use crate::support::*;

async fn sign_up(site: &Site, email: &str) {
    site.visitor().sign_up(email, "Name", PASSWORD).await.unwrap();
}

async fn due_times(site: &Site) -> Vec<i64> {
    let times = site.database.texts("SELECT CAST(due_at AS TEXT) FROM outbox").await;
    times.iter().map(|time| time.parse().unwrap()).collect()
}

#[tokio::test]
async fn the_greeting_and_the_sender_have_real_host_names() {
    let mail = MailServer::start(Tls::None).await;
    for (url, from, hello, sender) in [
        ("https://games.example.org/ttt", "", "games.example.org", "<noughts@games.example.org>"),
        (
            "https://spiele.münchen.example",
            "",
            "spiele.xn--mnchen-3ya.example",
            "<noughts@spiele.xn--mnchen-3ya.example>",
        ),
        (
            "http://192.168.1.20:8080",
            "Club <club@münchen.example>",
            "xn--mnchen-3ya.example",
            "<club@xn--mnchen-3ya.example>",
        ),
        ("", "club@example.org", "example.org", "<club@example.org>"),
        ("http://192.168.1.20:8080", "", "localhost", "<noughts@localhost>"),
        ("http://[2001:db8::1]:8080", "", "localhost", "<noughts@localhost>"),
    ] {
        let program = Program::bare()
            .mailing(&mail, "none")
            .set("NOUGHTS_PUBLIC_URL", url)
            .set("NOUGHTS_MAIL_FROM", from);

        let said = program.run("mail test to@example.org").await.unwrap();

        let sent = mail.take("to@example.org").await;
        assert_eq!((&*sent.hello, &*sent.from), (hello, sender));
        assert_says(&sent.text, &format!("@{}\n", &sender[sender.find('@').unwrap() + 1..]));
        assert!(sent.text.is_ascii());
        assert_eq!(said.contains("Set NOUGHTS_MAIL_FROM"), hello == "localhost", "{said}");
    }
}

#[tokio::test]
async fn the_sites_name_stays_text_in_mail() {
    let mail = MailServer::start(Tls::None).await;
    for name in ["Chess club", r#"Zoë's "club", <b@c.example>; {{link}} \ (x)"#, "نادي المدرسة"] {
        let program = Program::bare().mailing(&mail, "none").set("NOUGHTS_SITE_NAME", name);

        program.run("mail test to@example.org").await.unwrap();

        let sent = mail.take("to@example.org").await;
        let message = MessageParser::default().parse(&sent.text).unwrap();
        let senders =
            Vec::from_iter(message.from().unwrap().iter().map(|from| (from.name(), from.address())));
        assert_eq!(senders, [(Some(name), Some("noughts@localhost"))]);
        assert_eq!(sent.read().0, format!("Test mail from {name}"));
    }
}

#[tokio::test]
async fn a_server_that_needs_oauth_is_named_as_the_cause_and_not_the_password() {
    for (command, reply) in [
        ("EHLO", "250-localhost\r\n250 AUTH XOAUTH2"),
        ("AUTH", "550 5.7.30 Basic authentication is not supported for Client Submission."),
        ("AUTH", "535 5.7.139 Authentication unsuccessful, basic authentication is disabled."),
    ] {
        let mail = MailServer::start(Tls::None).await;
        mail.answer(command, reply);
        let program = Program::bare().mailing(&mail, "none").set("NOUGHTS_SMTP_USERNAME", "user");

        let error =
            program.set("NOUGHTS_SMTP_PASSWORD", "secret").run("mail test to@example.org").await.unwrap_err();

        assert_says(&error, "needs OAuth, which Noughts does not support. Use a relay");
        assert!(!error.contains("NOUGHTS_SMTP_PASSWORD"), "{error}");
    }
}

#[tokio::test]
async fn a_server_that_is_slow_to_accept_gets_one_copy() {
    let site = Site::start().await;
    sign_up(&site, "slow@example.org").await;
    site.mail.take("slow@example.org").await;

    // Well past the lease that the mail was claimed with.
    for _ in 0..8 {
        let before = due_times(&site).await;
        site.clock.advance(10 * SECOND);
        eventually("a renewal", async || before.is_empty() || due_times(&site).await != before).await;
    }

    site.database.outbox_empties().await;
    assert_eq!(site.mail.attempts("slow@"), 1);
}

#[tokio::test]
async fn a_server_that_does_not_answer_quit_gets_one_copy() {
    let site = Site::start().await;

    sign_up(&site, "mute@example.org").await;

    site.database.outbox_empties().await;
    assert_eq!(site.mail.attempts("mute@"), 1);
}

#[tokio::test]
async fn a_mail_to_nobody_is_dropped_but_one_that_is_refused_waits_longer_each_time() {
    let site = Site::start().await;
    sign_up(&site, "missing@example.org").await;
    site.database.outbox_empties().await;
    assert_eq!(site.mail.attempts("missing@"), 1);

    site.clock.hold();
    sign_up(&site, "refused@example.org").await;

    for (attempts, minutes) in (1..).zip([1, 2, 4, 8, 16, 30, 30]) {
        let due = site.clock.now() + minutes * MINUTE;
        eventually("the next try to be set", async || due_times(&site).await == [due.0]).await;
        assert_eq!(site.mail.attempts("refused@"), attempts);
        site.clock.advance(minutes * MINUTE);
    }
}

#[tokio::test]
async fn a_mail_is_kept_when_it_is_the_sender_that_is_unknown() {
    let site = Site::with(&["--mail-from=missing@example.org"]).await;
    site.clock.hold();

    sign_up(&site, "good@example.org").await;

    let due = site.clock.now() + MINUTE;
    eventually("the next try to be set", async || due_times(&site).await == [due.0]).await;
}

#[tokio::test]
async fn a_wrong_password_is_tried_once_for_the_whole_queue() {
    let (database, mail) = (Database::new().await, MailServer::start(Tls::None).await);
    let program = Program::on(&database).mailing(&mail, "none");
    let program = program.set("NOUGHTS_SMTP_USERNAME", "user").set("NOUGHTS_SMTP_PASSWORD", "old");
    let mut server = program.serve().await;
    mail.refuse_logins(true);
    let addresses = ["a@example.org", "b@example.org", "c@example.org"];

    for address in addresses {
        server.visitor().sign_up(address, "Name", PASSWORD).await.unwrap();
    }
    let line = server.lines_with("cannot send any mail").await.concat();
    server.terminate().await;

    assert_says(&line, "again in 60s");
    assert_says(&line, "NOUGHTS_SMTP_PASSWORD");
    assert_eq!(mail.attempts("AUTH"), 1);
    mail.refuse_logins(false);
    let _server = program.serve().await;
    for address in addresses {
        mail.take(address).await;
    }
}

#[tokio::test]
async fn a_good_mail_does_not_wait_for_three_that_hang() {
    let site = Site::start().await;
    for number in 1..=3 {
        sign_up(&site, &format!("hangs@{number}.example.org")).await;
    }
    eventually("all three to hang", async || site.mail.attempts("hangs@") == 3).await;

    sign_up(&site, "good@example.org").await;

    site.mail.take("good@example.org").await;
    assert_eq!(site.database.count("outbox WHERE email LIKE 'hangs@%' AND attempts = 1").await, 3);
}
