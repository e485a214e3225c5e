use futures_util::future::join_all;

use crate::support::*;

/// Two real processes, started together on one empty database. The second reaches it through a relay.
struct Pair {
    servers: [Process; 2],
    relay: Relay,
    host: Visitor,
    mail: MailServer,
    database: Database,
}

impl Pair {
    async fn start() -> Self {
        Self::with_rate_limits("on").await
    }

    async fn with_rate_limits(switch: &str) -> Self {
        let (database, mail) = (Database::postgres().await, MailServer::start(Tls::None).await);
        let (relay, program) = (Relay::to(&database).await, Program::on(&database).mailing(&mail, "none"));
        let program = program.set("NOUGHTS_RATE_LIMITS", switch);
        let relayed = program.set("DATABASE_URL", &relay.url);
        let servers = <[_; 2]>::from(tokio::join!(program.serve(), relayed.serve()));
        Self { host: program.member(&servers[0], "Host").await, servers, relay, mail, database }
    }

    /// The host is on the first server, and the guest on the second.
    async fn table(&self) -> Table {
        Table::seat(&self.host, self.host.create_room(3).await, self.servers[1].visitor()).await
    }

    /// A table's sockets, once each server knows of the other's.
    async fn sockets(&self) -> (Socket, Socket) {
        let table = self.table().await;
        let (mut host, mut guest) = (self.host.socket(&table.room).await, table.guest_socket().await);
        host.until(|room| room["guest"]["online"] == true).await;
        guest.until(|room| room["host"]["online"] == true).await;
        (host, guest)
    }
}

#[tokio::test]
async fn joins_presence_moves_and_sign_outs_cross_between_servers() {
    let pair = Pair::start().await;
    let room = pair.host.create_room(3).await;
    let mut host = pair.host.socket(&room).await;

    let mut guest = Table::seat(&pair.host, room, pair.servers[1].visitor()).await.guest_socket().await;
    host.until(|room| room["guest"]["online"] == true).await;
    assert_eq!(guest.room["host"]["name"], "Host");
    guest.until(|room| room["host"]["online"] == true).await;

    // Nobody waits to be told, so each server may be asked while its copy is behind.
    for (ply, square) in X_WINS.split(' ').enumerate() {
        assert_eq!([&mut host, &mut guest][ply % 2].play(square).await, "ok");
    }
    assert_eq!(guest.until(|room| room["status"] == "finished").await, &host.room);

    pair.host.at(&pair.servers[1].url).call("DELETE /session", Value::Null).await.unwrap();
    assert_eq!(host.close_code().await, 4403);
    guest.until(|room| room["host"]["online"] == false).await;
}

#[tokio::test]
async fn a_batch_of_moves_reaches_the_other_server() {
    let pair = Pair::with_rate_limits("off").await;
    let mut tables = join_all((0..120).map(|_| pair.sockets())).await;
    for (host, guest) in &mut tables {
        assert_eq!(host.play("b2").await, "ok");
        guest.until(|room| room["turn"] == "o").await;
    }
    // While the first move is on its way to the database, the others gather into one batch.
    pair.relay.set_latency(SECOND / 4);

    join_all(tables.iter_mut().map(async |(host, guest)| {
        assert_eq!(guest.play("a1").await, "ok");
        assert_eq!(host.until(|room| room["turn"] == "x").await, &guest.room);
    }))
    .await;
}

#[tokio::test]
async fn a_forged_notice_changes_no_board_and_ends_no_session() {
    let pair = Pair::start().await;
    let (mut host, mut guest) = pair.sockets().await;
    let code = host.room["code"].as_str().unwrap();
    let play = r#"{"game":"3x-a1","round":1,"wins":[0,0],"draws":0,"rematch":[false,false]}"#;
    let session = pair.database.texts("SELECT token_hash FROM sign_ins").await.remove(0);

    for word in [format!("s:{session}"), format!("p:{code},3,{},false,false,{play}", now()), code.to_owned()]
    {
        pair.database.texts(&format!("SELECT pg_notify('noughts', 'forger {word}')::text")).await;
    }

    // Notices arrive in order, so the first server has dealt with those by the time that it tells of this.
    assert_eq!(guest.ask(json!({"type": "react", "reaction": "hi"})).await, "ok");
    assert_eq!(host.until(|room| room["guest"]["reaction"].is_object()).await["moves"], json!([]));
    assert_eq!(host.play("b2").await, "ok");
}

#[tokio::test]
async fn a_server_that_has_missed_a_version_reads_the_room_and_so_gets_its_seats_right() {
    let pair = Pair::start().await;
    let (mut host, mut guest) = pair.sockets().await;
    pair.database.texts("UPDATE seats SET seating = replace(seating, 'Host', 'Renamed')").await;
    pair.database.texts("UPDATE rooms SET version = version + 1").await;

    assert_eq!(host.play("b2").await, "ok");

    assert_eq!(guest.until(|room| room["turn"] == "o").await["host"]["name"], "Renamed");
}

#[tokio::test]
async fn raced_joins_and_moves_have_one_winner() {
    let pair = Pair::start().await;
    let hosts = pair.servers.each_ref().map(|server| pair.host.at(&server.url));
    for _ in 0..15 {
        let room = pair.host.create_room(3).await;
        let _keep_both_copies = (hosts[0].socket(&room).await, hosts[1].socket(&room).await);

        let joins =
            join_all((0..10).map(async |guest| pair.servers[guest % 2].visitor().join(&room, "Guest").await))
                .await;
        let moves = join_all([hosts[0].play(&room, "a1"), hosts[1].play(&room, "c3")]).await;

        assert_eq!([joins.iter().flatten().count(), moves.iter().flatten().count()], [1, 1]);
        for host in &hosts {
            let winner = moves.iter().flatten().next().unwrap();
            assert_eq!(host.look(&room).await.unwrap()["room"]["moves"], winner["room"]["moves"]);
        }
    }
}

#[tokio::test]
async fn a_killed_servers_player_carries_on_through_the_other_and_the_rest_show_as_away() {
    let mut pair = Pair::start().await;
    let (moving, left) = (pair.table().await, pair.table().await);
    let (mut watcher, _absent) = (pair.host.socket(&left.room).await, left.guest_socket().await);
    watcher.until(|room| room["guest"]["online"] == true).await;
    moving.play("a1 a2").await;

    pair.servers[1].kill();

    assert_eq!(moving.at(&pair.servers[0].url).play("b1 b2 c1").await["status"], "finished");
    watcher.until(|room| room["guest"]["online"] == false).await;
}

#[tokio::test]
async fn no_board_stays_stale_when_the_listener_is_cut_or_goes_silent() {
    let pair = Pair::start().await;
    for silently in [false, true] {
        let table = pair.table().await;
        let mut guest = table.guest_socket().await;

        if silently {
            pair.relay.stall_listeners()
        } else {
            pair.relay.cut()
        }
        pair.host.play(&table.room, "b2").await.unwrap();

        guest.until(|room| room["moves"] == json!(["b2"])).await;
        assert_eq!(guest.play("a1").await, "ok");
    }
}

#[tokio::test]
async fn each_mail_is_sent_once_and_limits_hold_across_servers() {
    let pair = Pair::start().await;
    let visitors = pair.servers.each_ref().map(Process::visitor);

    join_all((0..20).map(async |number| {
        let visitor = &visitors[number % 2];
        visitor.sign_up(&format!("pupil{number}@example.org"), "Pupil", PASSWORD).await.unwrap();
        visitor.post("/accounts/forgot", json!({"email": "host@example.org"})).await.unwrap();
    }))
    .await;
    pair.database.outbox_empties().await;
    assert_eq!(pair.mail.unread().len(), 20 + 5);

    for attempt in 0..12 {
        let answer = verdict(visitors[attempt % 2].sign_in("host@example.org", "a wrong password").await);
        assert_eq!(answer, if attempt < 10 { "401 bad_credentials" } else { "429 rate_limited" });
    }
}
