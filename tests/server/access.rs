//! Every route and every command, against every role. A tournament has roles, and so a table, of its own.

use std::collections::BTreeSet;

use crate::support::*;
use crate::tournaments::access::ROUTES as TOURNAMENT_ROUTES;

const OK: &str = "ok";
const OUT: &str = "401 signed_out";
const NO: &str = "403 not_allowed";
const FULL: &str = "409 room_full";

/// Signed out, the guest, a removed guest, the host, another room's host, and this room's host once disabled.
type ByRole = [&'static str; 6];
const ANYONE: ByRole = [OK; 6];
const MEMBERS: ByRole = [OUT, OUT, OUT, OK, OK, OUT];

fn routes() -> Vec<(&'static str, Value, ByRole)> {
    let credentials = json!({"email": "other@example.org", "password": PASSWORD});
    let link = json!({"token": "0".repeat(32), "password": PASSWORD});
    let (wrong, dead) = ("401 bad_credentials", "400 bad_token");
    vec![
        ("GET /site", Value::Null, ANYONE),
        ("GET /language", Value::Null, ANYONE),
        ("PUT /language", json!({"language": "de"}), ANYONE),
        ("POST /accounts", json!({"email": "new@example.org", "name": "New", "password": PASSWORD}), ANYONE),
        ("POST /accounts/confirm", link.clone(), ["400 bad_token"; 6]),
        ("POST /accounts/resend", credentials, ANYONE),
        ("POST /accounts/forgot", json!({"email": "other@example.org"}), ANYONE),
        ("POST /accounts/reset", link.clone(), ["400 bad_token"; 6]),
        ("POST /accounts/link", link, ["400 bad_token"; 6]),
        ("GET /session", Value::Null, ANYONE),
        (
            "POST /session",
            json!({"email": "disabled@example.org", "password": PASSWORD}),
            ["403 disabled"; 6],
        ),
        ("GET /me", Value::Null, MEMBERS),
        ("PATCH /me", json!({"name": "Renamed"}), MEMBERS),
        ("DELETE /me", json!({"password": "a wrong password"}), [OUT, OUT, OUT, wrong, wrong, OUT]),
        (
            "POST /me/email",
            json!({"email": "new@example.org", "password": "wrong"}),
            [OUT, OUT, OUT, wrong, wrong, OUT],
        ),
        ("POST /me/email/confirm", json!({"token": "0".repeat(32)}), [OUT, OUT, OUT, dead, dead, OUT]),
        ("GET /me/export", Value::Null, MEMBERS),
        ("GET /me/totals", Value::Null, MEMBERS),
        ("POST /rooms", json!({"size": 3, "starter": "host"}), MEMBERS),
        ("GET /rooms", Value::Null, ANYONE),
        ("GET /rooms/{code}", Value::Null, ANYONE),
        ("POST /rooms/{code}/join", json!({"name": "Joiner"}), [FULL, OK, "403 removed", OK, FULL, FULL]),
        ("POST /rooms/{code}/adopt", Value::Null, [OUT, OUT, OUT, OK, NO, OUT]),
        ("POST /rooms/{code}/seat-link", Value::Null, [NO, OK, NO, OK, NO, NO]),
        ("POST /rooms/{code}/commands", json!({"type": "ping"}), ANYONE),
        ("GET /rooms/{code}/socket", Value::Null, ["426 upgrade_required"; 6]),
        ("GET /rooms/{code}/updates", Value::Null, ANYONE),
        ("GET /games", Value::Null, MEMBERS),
        ("GET /games/{id}", Value::Null, ANYONE),
        ("GET /guest/games", Value::Null, ANYONE),
        ("GET /guest/totals", Value::Null, ANYONE),
        ("GET /guest/adopt", Value::Null, MEMBERS),
        ("POST /guest/adopt", Value::Null, MEMBERS),
        ("DELETE /guest", Value::Null, ANYONE),
        ("DELETE /session", Value::Null, ANYONE),
    ]
}

struct Cast {
    site: Site,
    roles: [Visitor; 6],
    disabled_room: Room,
}

/// Places among the roles.
const HOST: usize = 3;
const DISABLED: usize = 5;

impl Cast {
    async fn new() -> Self {
        let site = Site::with(&["--rate-limits=off"]).await;
        let (host, other, disabled) =
            (site.confirmed_host().await, site.member("Other").await, site.member("Disabled").await);
        other.create_room(3).await;
        let disabled_room = Table::new(&disabled, 3).await.room;
        site.database.disable("disabled@example.org").await;
        Self {
            roles: [site.visitor(), site.visitor(), site.visitor(), host, other, disabled],
            site,
            disabled_room,
        }
    }

    /// A new room for each try, in which the host is to move.
    async fn room_for(&self, role: usize) -> Room {
        let [_, guest, removed, host, ..] = &self.roles;
        if role == DISABLED {
            return self.disabled_room.clone();
        }
        let room = Table::seat(host, host.create_room(3).await, removed.clone()).await.room;
        host.order(&room, "remove_guest").await.unwrap();
        Table::seat(host, room, guest.clone()).await.room
    }
}

#[tokio::test]
async fn each_route_admits_just_its_roles() {
    let cast = Cast::new().await;
    let game = Table::new(&cast.roles[HOST], 3).await.finish(X_WINS).await;
    for (route, body, expected) in routes() {
        for (role, visitor) in cast.roles.iter().enumerate() {
            let code = if route.contains("{code}") { cast.room_for(role).await.0 } else { String::new() };
            let line = route.replace("{code}", &code).replace("/games/{id}", &game);
            assert_eq!(
                verdict(visitor.call(&line, body.clone()).await),
                expected[role],
                "{route} as role {role}"
            );
        }
    }

    let description = cast.site.visitor().get("/openapi.json").await.unwrap();
    let described = description["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        methods.as_object().unwrap().keys().map(move |method| format!("{} {path}", method.to_uppercase()))
    });
    let tried =
        routes().into_iter().map(|(route, ..)| route).chain(TOURNAMENT_ROUTES.map(|(route, _)| route));
    assert_eq!(described.collect::<BTreeSet<_>>(), tried.map(str::to_owned).collect());
}

#[tokio::test]
async fn each_command_admits_just_its_roles() {
    let cast = Cast::new().await;
    let early = "409 not_finished";
    for (kind, expected) in [
        ("move", [NO, "409 not_your_turn", NO, OK, NO, NO]),
        ("resign", [NO, OK, NO, OK, NO, NO]),
        ("claim_draw", [NO, "409 lines_remain", NO, "409 lines_remain", NO, NO]),
        ("react", [NO, OK, NO, OK, NO, NO]),
        ("rematch", [NO, early, NO, early, NO, NO]),
        ("drop_offer", [NO, OK, NO, OK, NO, NO]),
        ("leave", [NO, OK, NO, NO, NO, NO]),
        ("remove_guest", [NO, NO, NO, OK, NO, NO]),
        ("close", [NO, NO, NO, OK, NO, NO]),
        ("ping", ANYONE),
    ] {
        let command = json!({"type": kind, "square": "b2", "reaction": "hi"});
        for (role, visitor) in cast.roles.iter().enumerate() {
            let over_http = verdict(visitor.command(&cast.room_for(role).await, command.clone()).await);
            let on_a_socket = visitor.socket(&cast.room_for(role).await).await.ask(command.clone()).await;
            assert_eq!(over_http, expected[role], "{kind} as role {role}");
            assert!(expected[role].ends_with(&on_a_socket), "{kind} as role {role}: {on_a_socket}");
        }
    }
}
