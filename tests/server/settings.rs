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
        ("NOUGHTS_SMTP_HOST", "localhost:25"),
        ("NOUGHTS_SMTP_PORT", "65536"),
        ("NOUGHTS_SMTP_TLS", "maybe"),
        ("NOUGHTS_SMTP_PASSWORD", "secret"),
        ("NOUGHTS_MAIL_FROM", "nobody"),
        ("NOUGHTS_SIGNUP", "ajar"),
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
async fn the_hosting_guide_names_every_setting() {
    let help = Program::bare().run("--help").await.unwrap();
    let names: Vec<_> =
        help.split("[env:").skip(1).map(|rest| rest.split(']').next().unwrap().trim()).collect();
    assert!(names.len() > 15);
    for name in names {
        assert_says(include_str!("../../docs/hosting.md"), &format!("`{name}`"));
    }
}

#[tokio::test]
async fn a_second_server_on_one_sqlite_file_is_refused() {
    let program = Program::bare();
    let _first = program.serve().await;

    assert_says(&program.run("serve").await.unwrap_err(), "another server is using");
}

#[tokio::test]
async fn another_programs_database_is_refused_untouched() {
    let database = Database::new().await;
    database.texts("CREATE TABLE accounts (owner TEXT)").await;
    database.texts("INSERT INTO accounts VALUES ('someone else')").await;

    assert_says(&Program::on(&database).run("serve").await.unwrap_err(), "another program's tables");

    assert_eq!(database.dump().await, "accounts: someone else");
}
