use crate::support::*;

#[tokio::test]
async fn a_bad_setting_stops_the_start_and_is_named() {
    for (name, value) in [
        ("NOUGHTS_LISTEN", "everywhere"),
        ("DATABASE_URL", "mysql://user:secret@localhost/games"),
        ("DATABASE_URL", "postgres://user:secret/#@localhost/games"),
        ("DATABASE_URL_FILE", "missing.txt"),
        ("NOUGHTS_PUBLIC_URL", "example.org"),
        ("NOUGHTS_PUBLIC_URL", "https://user:secret@example.org"),
        ("NOUGHTS_PUBLIC_URL", "https://example.org,"),
        ("NOUGHTS_PUBLISHED", "8080"),
        ("NOUGHTS_SMTP_HOST", "localhost:25"),
        ("NOUGHTS_SMTP_PORT", "65536"),
        ("NOUGHTS_SMTP_TLS", "maybe"),
        ("NOUGHTS_SMTP_PASSWORD", "secret"),
        ("NOUGHTS_MAIL_FROM", "nobody"),
        ("NOUGHTS_MAIL_FROM", "noughts@192.168.1.20"),
        ("NOUGHTS_SITE_NAME", "Club\nBcc: someone@example.org"),
        ("NOUGHTS_CONTACT", "javascript:alert(1)"),
        ("NOUGHTS_NOTICE_FILE", "missing.txt"),
        ("NOUGHTS_SIGNUP", "ajar"),
        ("NOUGHTS_SIGNUP_DOMAINS", "*.example.org"),
        ("NOUGHTS_SIGNUP_DOMAINS", "someone@example.org"),
        ("NOUGHTS_SIGNUP_DOMAINS", ","),
        ("NOUGHTS_SIGNUP_DOMAINS", "none"),
        ("NOUGHTS_CONTACT", "https://example.org/help or room 12"),
        ("NOUGHTS_TRUSTED_PROXIES", "10.0.0.0/33"),
        ("NOUGHTS_SHARED_NETWORKS", "school"),
        ("NOUGHTS_DATABASE_CONNECTIONS", "3"),
        ("NOUGHTS_RATE_LIMITS", "0"),
        ("NOUGHTS_MAX_SOCKETS", "0"),
        ("NOUGHTS_METRICS_LISTEN", "9090"),
        ("NOUGHTS_LOG_FORMAT", "xml"),
        ("RUST_LOG", "noughts=loud"),
    ] {
        let error = Program::bare().set(name, value).run("serve").await.unwrap_err();
        assert!(error.contains(name) && !error.contains("secret"), "{name}: {error}");
    }
}

#[tokio::test]
async fn quotes_that_were_kept_and_a_secrets_carriage_return_are_refused_by_name() {
    let mailing = Program::bare().set("NOUGHTS_SMTP_HOST", "localhost").set("NOUGHTS_SMTP_USERNAME", "user");
    let mailing = mailing.set("NOUGHTS_SMTP_PASSWORD", "secret");
    for (name, value, cause) in [
        ("NOUGHTS_DATA_DIR", r#""/srv/noughts""#, "has quotes"),
        ("NOUGHTS_DATA_DIR", r#""""#, "has quotes"),
        ("NOUGHTS_SMTP_HOST", "'localhost'", "has quotes"),
        ("NOUGHTS_PUBLIC_URL", r#""https://example.org""#, "has quotes"),
        ("DATABASE_URL", "'postgres://user:secret@localhost/games'\r", "has quotes"),
        ("NOUGHTS_NOTICE_FILE", "'notice.txt'", "has quotes"),
        ("NOUGHTS_SITE_NAME", "'Our club'", "has quotes"),
        ("NOUGHTS_PUBLIC_URL", r#"https://play.example.org""#, "has a stray quote"),
        ("NOUGHTS_PUBLIC_URL", "https://play.example.org”", "has a stray quote"),
        ("NOUGHTS_SMTP_HOST", "localhost'", "has a stray quote"),
        ("NOUGHTS_DATA_DIR", r#""/srv/noughts"#, "has a stray quote"),
        ("DATABASE_URL", r#"sqlite://noughts.db""#, "has a stray quote"),
        ("NOUGHTS_SMTP_USERNAME", "secret\r", "ends in a carriage return"),
        ("NOUGHTS_SMTP_PASSWORD", "secret\r", "ends in a carriage return"),
        ("PGPASSWORD", "secret\r", "ends in a carriage return"),
    ] {
        let error = mailing.set(name, value).run("serve").await.unwrap_err();
        assert!(error.contains(&format!("{name} {cause}")) && !error.contains("secret"), "{name}: {error}");
    }
    assert_eq!(std::fs::read_dir(mailing.folder.path()).unwrap().count(), 0);
}

#[tokio::test]
async fn a_sites_name_may_end_with_an_apostrophe() {
    let server = Program::bare().set("NOUGHTS_SITE_NAME", "The Owls'").serve().await;

    assert_eq!(server.visitor().get("/site").await.unwrap()["name"], "The Owls'");
}

#[tokio::test]
async fn a_postgres_url_that_cannot_work_is_refused_with_its_real_cause() {
    for (url, cause) in [
        ("postgres://user:secret@localhost:5432,localhost:5433/games", "names several hosts"),
        ("postgres://user:secret@localhost,localhost/games", "names several hosts"),
        ("postgres:///games?host=localhost,localhost", "names several hosts"),
        ("postgres://user:secret@/games?host=/run/postgresql", "For a socket folder"),
        ("postgres://user:sec,ret/@localhost/games", "must be percent-encoded"),
    ] {
        let error = Program::bare().set("DATABASE_URL", url).run("serve").await.unwrap_err();
        assert!(error.contains(cause) && !error.contains("secret"), "{url}: {error}");
    }
}

#[tokio::test]
async fn a_misspelt_variable_is_warned_of() {
    let program = Program::bare().set("NOUGHTS_SIGNUPS", "secret");

    for said in
        [program.serve().await.lines_with("WARN").await.concat(), program.run("status").await.unwrap()]
    {
        assert_says(&said, "NOUGHTS_SIGNUPS is not a setting");
        assert!(!said.contains("NOUGHTS_LISTEN") && !said.contains("secret"), "{said}");
    }
}

#[tokio::test]
async fn a_commands_help_shows_only_the_settings_that_it_uses() {
    let database = "DATABASE_URL DATABASE_URL_FILE NOUGHTS_DATA_DIR";
    for (command, names) in [
        ("solve --help", ""),
        ("healthcheck -h", "NOUGHTS_LISTEN"),
        ("status --help", database),
        ("help room", database),
        ("user rename --help", database),
    ] {
        assert_eq!(variables_in_help(command).await.join(" "), names, "{command}");
    }
    let mail = variables_in_help("mail test --help").await.join(" ");
    assert!(mail.contains("NOUGHTS_SMTP_HOST") && !mail.contains("DATABASE_URL"), "{mail}");
    assert_eq!(variables_in_help("serve --help").await, variables_in_help("--help").await);
}

async fn variables_in_help(arguments: &str) -> Vec<String> {
    let help = Program::bare().run(arguments).await.unwrap();
    help.split("[env:").skip(1).map(|rest| rest.split(']').next().unwrap().trim().to_owned()).collect()
}

#[tokio::test]
async fn a_setting_comes_from_a_flag_or_a_file_and_an_empty_one_is_unset() {
    let program =
        Program::bare().set("DATABASE_URL", "").set("NOUGHTS_SIGNUP", "").set("DATABASE_URL_FILE", "url.txt");
    std::fs::write(program.folder.path().join("url.txt"), "\u{feff}sqlite://from-file.db\r\n").unwrap();

    assert_says(&program.serve().await.log(), "SQLite at from-file.db");
    assert_says(&program.run("serve --signup ajar").await.unwrap_err(), "NOUGHTS_SIGNUP");
}

#[tokio::test]
async fn spaces_and_capitals_in_a_setting_change_nothing() {
    let program = Program::bare().set("NOUGHTS_SIGNUP", " Closed\r").set("NOUGHTS_SMTP_PORT", " ");
    let server = program.set("NOUGHTS_PUBLIC_URL", " https://example.org/ ").serve().await;

    let site = server.visitor().get("/site").await.unwrap();

    assert_eq!([&site["signup"], &site["public_url"]], ["closed", "https://example.org"]);
}

#[test]
fn a_bad_setting_exits_with_1_and_bad_usage_with_2_and_solve_needs_no_setting() {
    for (arguments, code) in [
        ("healthcheck", 1),
        ("user --nonsense", 2),
        ("solve 3x", 0),
        ("--data-dir elsewhere solve 3x --smtp-port 0", 0),
    ] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_noughts"));
        let output = command.args(arguments.split(' ')).env("NOUGHTS_SIGNUP", "ajar").output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{output:?}");
    }
}

#[tokio::test]
async fn a_flag_overrides_a_bad_variable_wherever_it_stands() {
    let program = Program::bare();
    program.serve().await.terminate().await;
    let program = program.set("NOUGHTS_SMTP_PORT", "tcp://10.0.0.1:25");

    for arguments in ["--smtp-port 25 user list", "user --smtp-port 25 list", "user list --smtp-port 25"] {
        program.run(arguments).await.unwrap();
    }
    assert_says(&program.run("user list").await.unwrap_err(), "NOUGHTS_SMTP_PORT must be a port");
}

#[tokio::test]
async fn the_docs_name_every_setting_and_compose_passes_on_each_that_it_does_not_decide() {
    let names = variables_in_help("--help").await;
    assert!(names.len() > 15);
    let decided =
        ["NOUGHTS_LISTEN", "NOUGHTS_PUBLISHED", "NOUGHTS_DATA_DIR", "DATABASE_URL", "DATABASE_URL_FILE"];
    for name in names {
        assert_says(include_str!("../../../docs/settings.md"), &format!("`{name}`"));
        if !decided.contains(&name.as_str()) {
            assert_says(include_str!("../../../docker-compose.yml"), &format!("{name}: ${{{name}:-}}"));
        }
    }
}

#[tokio::test]
async fn a_second_server_on_one_sqlite_file_is_refused() {
    let program = Program::bare();
    let _first = program.serve().await;

    assert_says(&program.run("serve").await.unwrap_err(), "another server is using");
}
