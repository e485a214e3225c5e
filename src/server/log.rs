//! The log, which a thread of its own writes to standard output. When that is full, closed or
//! unread, lines are counted and dropped: play never waits for the log.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tracing_appender::non_blocking::{ErrorCounter, NonBlocking, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;

/// Enough for every player of a large site to reconnect at once.
const QUEUED_LINES: usize = 8_192;
const FLUSH_TIMEOUT: Duration = Duration::from_millis(300);

/// The lines that found the queue full.
static DROPPED: OnceLock<ErrorCounter> = OnceLock::new();
/// The lines that standard output refused.
static FAILED: AtomicU64 = AtomicU64::new(0);

pub struct Log {
    queue: NonBlocking,
    worker: WorkerGuard,
    is_json: bool,
}

impl Log {
    /// Starts the process's one log. Panics go there too.
    pub fn start(filter: &str, is_json: bool) -> Self {
        let (queue, worker) =
            NonBlockingBuilder::default().buffered_lines_limit(QUEUED_LINES).finish(Output { reported: 0 });
        DROPPED.get_or_init(|| queue.error_counter());
        let log =
            tracing_subscriber::fmt().with_writer(queue.clone()).with_env_filter(EnvFilter::new(filter));
        if is_json {
            log.json().flatten_event(true).with_span_list(false).init();
        } else {
            log.with_target(false).with_ansi(io::stdout().is_terminal()).init();
        }
        std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
        Self { queue, worker, is_json }
    }

    /// Writes lines for whoever started the server. As text, they are plain and pass any filter.
    pub fn print(&mut self, lines: &[String]) {
        if self.is_json {
            lines.iter().for_each(|line| tracing::info!("{line}"));
        } else {
            _ = self.queue.write_all((lines.join("\n") + "\n").as_bytes());
        }
    }

    /// Writes what is queued, unless nobody is reading.
    pub async fn finish(self) {
        let flush = tokio::task::spawn_blocking(move || drop(self.worker));
        _ = tokio::time::timeout(FLUSH_TIMEOUT, flush).await;
    }
}

pub fn lost_lines() -> u64 {
    DROPPED.get().map_or(0, |dropped| dropped.dropped_lines() as u64) + FAILED.load(Ordering::Relaxed)
}

/// Standard output, counting what it loses.
struct Output {
    reported: u64,
}

impl Write for Output {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let written = io::stdout().write_all(line).map(|()| line.len());
        written.inspect_err(|_| _ = FAILED.fetch_add(1, Ordering::Relaxed))
    }

    /// Called when a line has been written and the queue is empty, so the log works again.
    fn flush(&mut self) -> io::Result<()> {
        let lost = lost_lines() - self.reported;
        if lost > 0 {
            self.reported += lost;
            tracing::warn!(lines = lost, "part of the log was lost, because it could not be written");
        }
        Ok(())
    }
}
