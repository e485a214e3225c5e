use crate::support::*;

#[tokio::test]
async fn a_hang_up_is_a_clean_stop() {
    let program = Program::bare();
    // If the tests themselves run under nohup, the server would inherit that.
    // SAFETY: this installs no handler.
    #[allow(unsafe_code, reason = "no safe call restores a signal's default")]
    unsafe {
        libc::signal(libc::SIGHUP, libc::SIG_DFL)
    };
    let mut server = program.serve().await;
    let mut socket = Table::new(&program.member(&server, "Host").await, 3).await.guest_socket().await;

    server.signal("HUP");

    assert_eq!(socket.close_code().await, 1012);
    assert!(server.exit().await.success());
    assert_says(&server.log(), "stopped");
}

#[tokio::test]
async fn under_nohup_a_hang_up_is_ignored() {
    let program = Program::bare();
    let server = program.serve_after("trap '' HUP").await;

    server.signal("HUP");

    let table = Table::new(&program.member(&server, "Host").await, 3).await;
    assert_eq!(table.play(X_WINS).await["status"], "finished");
}
