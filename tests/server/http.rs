//! Origins, headers, cookies and pages.

use std::process::Command;

use crate::support::*;

#[tokio::test]
async fn a_foreign_origin_can_neither_write_nor_connect_and_is_logged() {
    let database = Database::new().await;
    let program = Program::on(&database).set("NOUGHTS_PUBLIC_URL", "http://games.example:8443");
    let server = program.serve().await;
    let Table { room, host, .. } = Table::new(&program.member(&server, "Host").await, 3).await;

    for origin in
        ["http://evil.example", "null", "http://games.example", &format!("{}.evil.example", server.url)]
    {
        let forged = host.sending("origin", origin);
        assert_eq!(verdict(forged.play(&room, "b2").await), "403 foreign_origin");
        assert_eq!(verdict(forged.connect(&room).await), "403 foreign_origin");
    }
    assert_says(&server.lines_with("//evil.example").await[0], "games.example:8443");

    assert_eq!(verdict(host.sending("origin", &server.url).connect(&room).await), "ok");
    let port_dropped = host.sending("origin", "http://games.example:8443").sending("host", "games.example");
    assert_eq!(port_dropped.play(&room, "a1").await.unwrap()["room"]["moves"], json!(["a1"]));
}

#[tokio::test]
async fn the_public_url_decides_links_cookies_and_the_prefix_whatever_host_says() {
    let site = Site::with(&["--public-url=https://example.org/games/ttt/"]).await;
    let visitor = site.visitor().at(&format!("{}/games/ttt", site.url));
    let forged = visitor.sending("host", "evil.example").sending("x-forwarded-host", "evil.example");

    forged.sign_up("host@example.org", "Host", PASSWORD).await.unwrap();

    let mail = site.mail.take("host@example.org").await;
    assert_says(&mail.text, "\nhttps://example.org/games/ttt/confirm#token=");
    let confirm = visitor
        .request("POST /api/v1/accounts/confirm")
        .json(&json!({"token": mail.token(), "password": PASSWORD}));
    let reply = visitor.send(confirm).await.unwrap();
    for part in [
        "__Secure-noughts_session=",
        "HttpOnly",
        "SameSite=Lax",
        "Secure",
        "Path=/games/ttt",
        "Max-Age=2592000",
    ] {
        assert_says(reply.headers()["set-cookie"].to_str().unwrap(), part);
    }
    assert_says(&visitor.text("/").await.unwrap(), "href=\"/games/ttt/create\"");
    assert_eq!(verdict(site.visitor().get("/site").await), "ok", "a proxy may strip the prefix");
}

#[tokio::test]
async fn only_an_https_site_that_has_its_whole_host_sends_hsts() {
    for (url, is_sent) in
        [("https://example.org/", true), ("https://example.org/games", false), ("http://example.org", false)]
    {
        let site = Site::with(&[&format!("--public-url={url}")]).await;
        let visitor = site.visitor();

        let reply = visitor.send(visitor.request("GET /")).await.unwrap();

        assert_eq!(reply.headers().contains_key("strict-transport-security"), is_sent, "{url}");
    }
}

#[tokio::test]
async fn a_prefix_that_is_also_one_of_our_routes_works_whether_or_not_the_proxy_strips_it() {
    for prefix in ["/games", "/play", "/r", "/api", "/assets"] {
        let site = Site::with(&[&format!("--public-url=http://example.org{prefix}")]).await;
        for visitor in [site.visitor(), site.visitor().at(&format!("{}{prefix}", site.url))] {
            for (path, script) in
                [("/", "home"), ("/games/x", "replay"), ("/play", "play"), ("/r/x?a=b", "room")]
            {
                let page = visitor.text(path).await.unwrap();
                let script = page.split('"').find(|value| value.ends_with(&format!("/js/pages/{script}.js")));
                let script = script.unwrap_or_else(|| panic!("{}{path} is another page", visitor.url));
                assert_eq!(verdict(visitor.text(&script[prefix.len()..]).await), "ok");
            }
            assert_eq!(verdict(visitor.get("/site").await), "ok");
        }
    }
}

#[tokio::test]
async fn every_page_has_a_strict_policy_and_assets_that_never_change() {
    let site = Site::start().await;
    let visitor = site.visitor();
    let pages = "/ /signup /signin /confirm /reset /account /history /create /r/X /organise /t/X /t/X/screen \
                 /t/X/report /games/x /alden /play /learn /puzzles /analysis /about /offline";
    for path in pages.split(' ') {
        let page = visitor.send(visitor.request(&format!("GET {path}"))).await.unwrap();
        assert_says(page.headers()["content-security-policy"].to_str().unwrap(), "default-src 'none'");
        assert_eq!(page.headers()["cache-control"], "no-cache");
        let html = page.text().await.unwrap();
        let assets: Vec<_> = html.split('"').filter(|value| value.starts_with("/assets/")).collect();
        assert!(assets.len() > 5);
        for asset in assets {
            let reply = visitor.send(visitor.request(&format!("GET {asset}"))).await.expect(asset);
            assert_says(reply.headers()["cache-control"].to_str().unwrap(), "immutable");
        }
    }
    assert_eq!(verdict(visitor.text("/assets/another-build/css/site/base.css").await), "404 not_found");
    assert_eq!(verdict(visitor.get("/nothing").await), "404 not_found");
    assert_eq!(verdict(visitor.call("PUT /rooms", Value::Null).await), "405 method_not_allowed");
    assert_eq!(visitor.request("GET /nothing").send().await.unwrap().status(), 404);
}

#[tokio::test]
async fn a_module_is_served_as_it_is_written_and_compressed_for_whoever_asks() {
    let site = Site::start().await;
    let visitor = site.visitor();
    let build = visitor.get("/site").await.unwrap()["build"].take();
    let path = format!("/assets/{}/js/lib/dom.js", build.as_str().unwrap());

    assert_eq!(visitor.text(&path).await.unwrap(), include_str!("../../static/js/lib/dom.js"));
    for path in [&path, "/", "/api/v1/openapi.json"] {
        let reply =
            visitor.request(&format!("GET {path}")).header("accept-encoding", "gzip").send().await.unwrap();
        assert_eq!(reply.headers()["content-encoding"], "gzip", "{path}");
    }
}

#[tokio::test]
async fn a_link_preview_has_a_title_and_a_description_and_changes_nothing() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    let room = host.create_room(3).await;
    let before = host.look(&room).await.unwrap();

    for _ in 0..10 {
        let page = site.visitor().text(&format!("/r/{room}")).await.unwrap();
        assert_says(&page, r#"property="og:title" content="Join my game"#);
        assert_says(&page, r#"property="og:description" content="You are invited"#);
    }

    assert_eq!(host.look(&room).await.unwrap(), before);
}

#[tokio::test]
async fn the_curl_example_in_the_docs_plays_a_whole_game() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    let page = include_str!("../../docs/protocol.md");
    let script = page.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0;
    let folder = tempfile::tempdir().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(&folder).env("no_proxy", "*");
    shell.envs([("SITE", &*site.url), ("EMAIL", "host@example.org"), ("PASSWORD", PASSWORD)]);

    let output = tokio::task::spawn_blocking(move || shell.output().unwrap()).await.unwrap();

    assert!(output.status.success(), "{output:?}");
    let last: Value =
        serde_json::from_str(String::from_utf8(output.stdout).unwrap().lines().last().unwrap()).unwrap();
    assert_eq!(last["room"]["result"]["winner"], "x");
    assert_eq!(host.get("/games").await.unwrap()["games"][0]["id"], last["room"]["result"]["game"]);
}

#[tokio::test]
async fn the_description_has_no_made_up_defaults_and_has_the_timeout() {
    let description = Site::start().await.visitor().get("/openapi.json").await.unwrap();

    let text = description.to_string();
    let defaults = text.split(r#""default":"#).skip(1).map(|rest| rest.split(',').next().unwrap());
    assert_eq!(Vec::from_iter(defaults), ["10", "15", "5"], "a tournament's minutes, clock and size");
    assert_eq!(description["paths"]["/session"]["post"]["responses"]["408"]["description"], "`too_slow`");
}

#[tokio::test]
async fn an_old_connection_says_that_it_will_close_before_it_does() {
    use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
    let site = Site::start().await;
    let stream = tokio::net::TcpStream::connect(&site.url["http://".len()..]).await.unwrap();
    let mut lines = BufReader::new(stream).lines();

    for (age, says_so) in [(3 * MINUTE, false), (MINUTE, false), (MINUTE, true)] {
        lines.get_mut().write_all(b"GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n").await.unwrap();
        let mut reply = String::new();
        while !reply.ends_with("\nok\n") {
            reply += &(lines.next_line().await.unwrap().unwrap() + "\n");
        }
        assert_eq!(reply.contains("connection: close"), says_so, "{reply}");
        site.clock.advance(age);
    }
}
