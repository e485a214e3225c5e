use crate::support::*;

#[tokio::test]
async fn under_nohup_a_hang_up_is_ignored() {
    let program = Program::bare();
    let server = program.serve_after("trap '' HUP").await;

    server.signal("HUP");

    let table = Table::new(&program.member(&server, "Host").await, 3).await;
    assert_eq!(table.play(X_WINS).await["status"], "finished");
}
