//! Every route and every command of a tournament, against every role.

use std::collections::BTreeSet;

use crate::support::*;

const OK: &str = "ok";
const OUT: &str = "401 signed_out";
const NO: &str = "403 not_allowed";

/// Signed out, a player, a removed player, the organiser, a player who runs another tournament, and the
/// organiser once disabled.
type ByRole = [&'static str; 6];
const ANYONE: ByRole = [OK; 6];
const ORGANISER: ByRole = [NO, NO, NO, OK, NO, NO];

pub const ROUTES: [(&str, ByRole); 14] = [
    ("GET /codes/{code}", ANYONE),
    ("POST /tournaments", [OUT, OUT, OUT, OK, OK, OUT]),
    ("GET /tournaments", ANYONE),
    ("GET /tournaments/{code}", ANYONE),
    ("GET /tournaments/{code}/games", ANYONE),
    ("GET /tournaments/{code}/standings.csv", ORGANISER),
    ("GET /tournaments/{code}/socket", ["426 upgrade_required"; 6]),
    ("GET /tournaments/{code}/updates", ANYONE),
    ("POST /tournaments/{code}/commands", ANYONE),
    ("POST /tournaments/{code}/seat-link", ORGANISER),
    ("POST /tournaments/{code}/join", [OK, OK, "403 removed", OK, OK, OK]),
    ("GET /tournaments/{code}/series", ORGANISER),
    ("DELETE /tournaments/{code}", ORGANISER),
    ("DELETE /tournaments/{code}/series", ORGANISER),
];

const COMMANDS: [(&str, ByRole); 12] = [
    ("ping", ANYONE),
    ("pause", [NO, OK, NO, NO, OK, NO]),
    ("set_minutes", ORGANISER),
    ("lock", ORGANISER),
    ("start", ORGANISER),
    ("pause_all", ORGANISER),
    ("rename", ORGANISER),
    ("remove", ORGANISER),
    ("restore", ORGANISER),
    ("remove_many", ORGANISER),
    ("end", ORGANISER),
    ("leave", ANYONE),
];

/// For each role: who has it, a tournament of their own to try it on, and the id of another player there.
async fn cast(site: &Site) -> Vec<(Visitor, Tournament, String)> {
    let (player, removed) = (site.visitor(), site.visitor());
    let (organiser, other, disabled) =
        (site.member("Teacher").await, site.member("Other").await, site.member("Disabled").await);
    Tournament::create(&other, json!({})).await;
    let mut cast = Vec::new();
    let anyone = site.visitor();
    let roles = [&anyone, &player, &removed, &organiser, &other].map(|visitor| (visitor, &organiser));
    for (visitor, creator) in roles.into_iter().chain([(&disabled, &disabled)]) {
        let cup = Tournament::create(creator, json!({})).await;
        cup.join(&player, "Player").await.unwrap();
        cup.join(&other, "Other").await.unwrap();
        let joined = cup.join(&removed, "Removed").await.unwrap();
        cup.command(json!({"type": "remove", "player": joined["you"]["player"]})).await.unwrap();
        let target = cup.add("Target").await;
        cast.push((visitor.clone(), cup, target));
    }
    site.database.disable("disabled@example.org").await;
    cast
}

#[tokio::test]
async fn each_route_admits_just_its_roles() {
    let site = Site::start().await;
    for (role, (visitor, cup, target)) in cast(&site).await.into_iter().enumerate() {
        for (route, expected) in ROUTES {
            let body =
                route.starts_with("POST").then(|| json!({"type": "ping", "name": "New", "player": target}));
            // The route before it has deleted the organiser's tournament.
            let is_gone = route == "DELETE /tournaments/{code}/series" && expected[role] == OK;
            let code =
                if is_gone { Tournament::create(&visitor, json!({})).await.code } else { cup.code.clone() };
            let answer = visitor.call(&route.replace("{code}", &code), body.unwrap_or_default()).await;
            assert_eq!(verdict(answer), expected[role], "{route} as role {role}");
        }
    }
}

#[tokio::test]
async fn each_command_admits_just_its_roles() {
    let site = Site::start().await;
    for (role, (visitor, cup, target)) in cast(&site).await.into_iter().enumerate() {
        let mut socket = cup.connect(&visitor).await.unwrap();
        for (kind, expected) in COMMANDS {
            let command = json!({
                "type": kind, "paused": true, "minutes": 5, "locked": true, "name": "New", "player": target, "players": [target],
            });
            let over_http = verdict(visitor.post(&cup.path("/commands"), command.clone()).await);
            if kind == "leave" {
                socket = cup.connect(&visitor).await.unwrap();
            }
            let on_a_socket = socket.ask(command).await;
            assert_eq!(over_http, expected[role], "{kind} as role {role}");
            assert!(expected[role].ends_with(&on_a_socket), "{kind} as role {role}: {on_a_socket}");
        }
    }

    let description = site.visitor().get("/openapi.json").await.unwrap();
    let described = description["components"]["schemas"]["TournamentCommand"]["oneOf"].as_array().unwrap();
    let kinds = described.iter().map(|command| command["properties"]["type"]["enum"][0].as_str().unwrap());
    assert_eq!(kinds.collect::<BTreeSet<_>>(), COMMANDS.map(|(kind, _)| kind).into());
}
