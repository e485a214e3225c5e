//! What is logged for a request carries the id that its answer was given.

use crate::support::*;

#[tokio::test]
async fn an_error_carries_its_requests_id_even_when_only_errors_are_logged() {
    let database = Database::new().await;
    let program = Program::on(&database).set("RUST_LOG", "error");
    let server = program.serve().await;
    let table = Table::new(&program.member(&server, "Host").await, 3).await;
    let mut socket = table.host.socket(&table.room).await;
    database.protect("rooms", "version > 0").await;

    let refusal = table.host.play(&table.room, "b2").await.unwrap_err();
    let line = server.lines_with(refusal.headers["x-request-id"].to_str().unwrap()).await.concat();
    assert_says(&line, "a protected row");

    assert_eq!(socket.play("b2").await, "unavailable");
    let line = server.lines_with("/rooms/{code}/socket").await.concat();
    assert_says(&line, "request{id=");
    assert_says(&line, "a protected row");
}

#[tokio::test]
async fn a_client_cannot_choose_its_requests_id() {
    let site = Site::start().await;
    let visitor = site.visitor().sending("x-request-id", "mine");

    let response = visitor.send(visitor.request("GET /api/v1/site")).await.unwrap();

    let ids: Vec<_> = response.headers().get_all("x-request-id").iter().map(|id| id.len()).collect();
    assert_eq!(ids, [16]);
}
