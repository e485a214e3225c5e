use std::io::IsTerminal;

use tracing_subscriber::EnvFilter;

use crate::server::Config;

/// Sends the log, and any panic, to standard output.
pub fn start(config: &Config) {
    let log = tracing_subscriber::fmt().with_env_filter(EnvFilter::new(&config.log_filter));
    if config.json_log {
        log.json().flatten_event(true).with_span_list(false).init();
    } else {
        log.with_target(false).with_ansi(std::io::stdout().is_terminal()).init();
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
}
