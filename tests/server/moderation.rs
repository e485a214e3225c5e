//! An operator who knows only a name, while the server runs.

use crate::support::*;

/// With a capital, a space and a Cyrillic letter that a search for `rude` must see through.
const RUDE: &str = "xR ud\u{435}x";

async fn found(program: &Program, kind: &str, field: &str) -> Vec<String> {
    let lines = program.run(&format!("{kind} list rude --json")).await.unwrap();
    lines
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()[field].as_str().unwrap().into())
        .collect()
}

async fn assert_nothing_is_found(program: &Program) {
    for kind in ["user", "room", "game", "tournament"] {
        assert_eq!(program.run(&format!("{kind} list rude --json")).await.unwrap(), "", "{kind}");
    }
}

#[tokio::test]
async fn an_accounts_name_leaves_its_rooms_replays_and_tournaments_at_once() {
    let site = Site::start().await;
    let (program, table) = (Program::on(&site.database), site.table(3).await);
    table.host.call("PATCH /me", json!({"name": RUDE})).await.unwrap();
    let game = table.finish(X_WINS).await;
    let tournament = site.tournament().await;
    let (x, [mut o]) = (tournament.enter(&table.host, RUDE).await, tournament.guests(["Ada"]).await);
    tournament.order("start").await;
    let tournament_game = tournament.table(&x, &o).await.finish(X_WINS).await;
    let mut socket = table.guest_socket().await;
    for (kind, field, count) in [("room", "code", 1), ("game", "id", 2), ("tournament", "code", 1)] {
        assert_eq!(found(&program, kind, field).await.len(), count, "{kind}");
    }

    let email = found(&program, "user", "email").await.concat();
    program.run(&format!("user rename {email} --name Polite")).await.unwrap();

    socket.until(|room| room["host"]["name"] == "Polite").await;
    site.clock.advance(SECOND);
    o.socket
        .read_until(|socket| {
            column(&socket.tournament, "name").as_array().unwrap().contains(&json!("Polite"))
        })
        .await;
    for game in [game, tournament_game] {
        assert_eq!(site.visitor().get(&game).await.unwrap()["host"]["name"], "Polite");
    }
    assert_nothing_is_found(&program).await;
    assert!(!site.database.holds(RUDE).await);
}

#[tokio::test]
async fn a_guests_name_goes_with_their_room_and_games_and_others_stay() {
    let site = Site::start().await;
    let (program, other) = (Program::on(&site.database), site.table(3).await);
    let other_game = other.finish(X_WINS).await;
    let table =
        Table { room: other.host.create_room(3).await, host: other.host.clone(), guest: site.visitor() };
    table.guest.join(&table.room, RUDE).await.unwrap();
    let game = table.finish(X_WINS).await;
    table.rematch().await;
    table.play("a1 a2").await;
    let mut socket = table.guest_socket().await;

    let code = found(&program, "room", "code").await.concat();
    program
        .run(&format!("room close https://example.org/r/{}/?from=chat", code.to_lowercase()))
        .await
        .unwrap();
    let error =
        program.run(&format!("game delete nothing {}", found(&program, "game", "id").await.join(" "))).await;

    assert_says(&error.unwrap_err(), r#"no game has the id "nothing""#);
    assert_eq!(socket.close_code().await, 4410);
    assert_eq!(verdict(site.visitor().get(&game).await), "404 game_not_found");
    assert_nothing_is_found(&program).await;
    assert!(!site.database.holds(RUDE).await);
    assert_eq!(site.database.count("games").await, 1);
    assert_eq!(verdict(site.visitor().get(&other_game).await), "ok");
    assert_eq!(other.state().await["status"], "finished");
    assert_says(&program.run(&format!("room close {code}")).await.unwrap_err(), "no open room");
}

#[tokio::test]
async fn a_tournaments_guest_is_renamed_in_mid_game_and_a_rude_title_is_deleted() {
    let site = Site::start().await;
    let program = Program::on(&site.database);
    let tournament = site.tournament_with(json!({"size": 3, "move_seconds": 120, "title": "Cup"})).await;
    let rude = Tournament::create(&tournament.organiser, json!({"size": 3, "title": RUDE})).await;
    let [x, o] = tournament.guests(["-Rudest", "Ada"]).await;
    tournament.order("start").await;
    let table = tournament.table(&x, &o).await;
    let rename =
        async |rest: &str| program.run(&format!("tournament rename {} {rest}", tournament.code)).await;

    let list = program.run("tournament list rude").await.unwrap();
    assert!(
        list.lines().any(|line| line.starts_with(&tournament.code) && line.ends_with("-Rudest")),
        "{list}"
    );
    assert_says(&rename("rude --name Bo").await.unwrap_err(), "whole name");
    assert_says(&rename("-rudest --name ada").await.unwrap_err(), "looks too much like");
    assert_says(
        &program.run(&format!("room close {}", table.room.0)).await.unwrap_err(),
        "outside a tournament",
    );
    rename("-rudest --name Bo").await.unwrap();
    program.run(&format!("tournament delete {}", rude.code)).await.unwrap();

    assert_eq!(table.play(X_WINS).await["host"]["name"], "Bo");
    assert_eq!(column(&tournament.settled().await, "name"), json!(["Bo", "Ada"]));
    eventually("the deletion to be seen", async || {
        verdict(rude.look(&rude.organiser).await) == "404 tournament_not_found"
    })
    .await;
    assert_nothing_is_found(&program).await;
}

#[tokio::test]
async fn nobody_is_left_waiting_for_a_disabled_account() {
    let site = Site::start().await;
    let (program, table) = (Program::on(&site.database), site.table(3).await);
    let game = table.finish(X_WINS).await;
    let friend = site.member("Friend").await;
    let visited = Table::seat(&friend, friend.create_room(3).await, table.host.clone()).await;
    let unstarted = Tournament::create(&table.host, json!({"size": 3})).await;
    let [mut waiting] = unstarted.guests(["Ada"]).await;
    let (mut guest, mut friend) = (table.guest_socket().await, friend.socket(&visited.room).await);

    program.run("user disable host@example.org").await.unwrap();

    assert_eq!(guest.close_code().await, 4410);
    friend.until(|room| room["status"] == "waiting").await;
    waiting.socket.read_until(|socket| socket.tournament["status"] == "finished").await;
    assert_eq!(site.visitor().get(&game).await.unwrap()["host"]["name"], "Host");
}

#[tokio::test]
async fn a_long_list_is_whole_and_ends_quietly_when_its_reader_does() {
    let site = Site::start().await;
    let games = "games (id, host_name, starter, notation, finished_at)";
    site.database.add_rows(2_500, games, "'g' || n, 'Host', 'host', '3x', n").await;

    let list = Program::on(&site.database).run("game list").await.unwrap();

    let ids = Vec::from_iter(list.lines().skip(1).map(|line| line.split(' ').next().unwrap()));
    assert_eq!(ids, Vec::from_iter((1..=2500).map(|number| format!("g{number}"))));
    assert!(
        list.starts_with(
            "ID     FINISHED    TOURNAMENT  HOST  GUEST\ng1     1970-01-01  -           Host  -\n"
        )
    );
    for arguments in ["game list", "game list --json", "status", "user create a@example.org --name A"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_noughts"));
        command.args(arguments.split(' ')).env_clear().env("DATABASE_URL", &site.database.url).stdout(writer);
        let output = command.output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments}: {output:?}");
    }
}
