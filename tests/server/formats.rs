//! Data as a release stored it. Every later version must open it, so these rows never change.

use crate::support::*;

const FIRST_RELEASE: &str = include_str!("data/first-release.sql");

#[tokio::test]
async fn the_first_releases_data_opens() {
    let database = Database::new().await;
    database.fill(1, FIRST_RELEASE).await;
    let server = Program::on(&database).serve().await;
    let guest = server.visitor().sending("cookie", "noughts_guest=7VvkLBoXUDB9iJ1eemvEUOiWHG1jooKj");
    let (host, room) = (server.visitor(), Room("2GH9JN".into()));

    host.sign_in("host@example.org", PASSWORD).await.unwrap();

    let seated = guest.look(&room).await.unwrap();
    assert_eq!([&seated["you"], &seated["room"]["result"]["reason"]], ["guest", "resigned"]);
    assert_eq!([&seated["room"]["round"], &seated["room"]["guest"]["wins"]], [2, 1]);
    assert_eq!([&seated["room"]["host"]["rematch"], &seated["room"]["guest"]["rematch"]], [false, true]);
    assert_eq!(host.look(&room).await.unwrap()["you"], "host");
    assert_eq!(host.get("/games").await.unwrap()["games"][0]["moves"], json!(["c3", "b2"]));
}
