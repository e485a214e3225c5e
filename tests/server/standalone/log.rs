//! Play goes on when the log cannot be written.

use std::fs::File;
use std::io::{BufRead, BufReader, pipe};
use std::net::TcpListener;
use std::process::Stdio;

use crate::support::*;

/// Plays until the log has lost lines, and then a whole game. `host` is a loopback address that no
/// other test uses, so the ports that are free there stay free.
async fn play_through_loss(log: impl Into<Stdio>, host: &str) -> Process {
    let listeners = [(); 2].map(|()| TcpListener::bind((host, 0)).unwrap());
    let [address, metrics] = listeners.map(|listener| listener.local_addr().unwrap().to_string());
    let program = Program::bare()
        .set("NOUGHTS_METRICS_LISTEN", &metrics)
        .set("NOUGHTS_RATE_LIMITS", "off")
        .set("RUST_LOG", "info,tungstenite=trace");
    let server = program.serve_logging_to(log, &address).await;
    let table = Table::new(&program.member(&server, "Host").await, 3).await;
    let (mut socket, metrics) =
        (table.guest_socket().await, Visitor::default().at(&format!("http://{metrics}")));

    eventually("lines to be lost", async || {
        for _ in 0..300 {
            assert_eq!(socket.ask(json!({"type": "ping"})).await, "ok");
        }
        metrics.metric("noughts_log_lines_lost_total").await > 0.0
    })
    .await;
    assert_eq!(table.play(X_WINS).await["status"], "finished");
    server
}

#[tokio::test]
async fn play_goes_on_with_the_log_on_a_full_disk() {
    let full_disk = File::options().write(true).open("/dev/full").unwrap();

    assert!(play_through_loss(full_disk, "127.0.1.1").await.terminate().await.success());
}

#[tokio::test]
async fn play_goes_on_with_the_log_in_a_closed_pipe() {
    let (_, writer) = pipe().unwrap();

    assert!(play_through_loss(writer, "127.0.1.2").await.terminate().await.success());
}

#[tokio::test]
async fn play_goes_on_with_the_log_in_a_pipe_that_nobody_reads() {
    let (_reader, writer) = pipe().unwrap();

    assert!(play_through_loss(writer, "127.0.1.3").await.terminate().await.success());
}

#[tokio::test]
async fn once_it_is_read_again_the_log_says_what_was_lost() {
    let (reader, writer) = pipe().unwrap();
    let _server = play_through_loss(writer, "127.0.1.4").await;

    let find =
        || BufReader::new(reader).lines().map(Result::unwrap).find(|line| line.contains("log was lost"));
    let warning = in_time("the warning", tokio::task::spawn_blocking(find)).await.unwrap().unwrap();

    assert!(warning.split_once("lines=").unwrap().1.parse::<u64>().unwrap() > 0);
}
