use std::io;

use super::CliResult;
use crate::server::log::Log;
use crate::server::{Clock, Config, Server};

pub async fn run(config: Config) -> CliResult {
    let mut log = Log::start(&config.log_filter, config.json_log);
    let result = serve(config, &mut log).await;
    log.finish().await;
    result
}

async fn serve(config: Config, log: &mut Log) -> CliResult {
    config.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    // Listen for signals first: as a container's first process, we get none that we do not handle.
    let mut stop = Box::pin(stop_signal()?);
    let server = tokio::select! {
        server = Server::start(config, Clock::default()) => server?,
        () = &mut stop => return Ok(()),
    };
    log.print(&introduction(server.config()));
    server.run(stop).await;
    tracing::info!("stopped");
    Ok(())
}

fn introduction(config: &Config) -> Vec<String> {
    let mut lines = vec![
        format!("Noughts {} is at {}", env!("CARGO_PKG_VERSION"), config.site_url()),
        format!("Listening on {}", config.listen),
        format!("Database: {}", config.database),
        match &config.smtp {
            Some(smtp) => format!("Mail: through {smtp}"),
            None => {
                "Mail: printed here, confirmation links included. Set NOUGHTS_SMTP_HOST to send it".to_owned()
            }
        },
    ];
    lines.extend(config.metrics_listen.map(|address| format!("Metrics: http://{address}/metrics")));
    if config.public_url.is_none() {
        lines.push(how_to_invite(config));
    }
    lines
}

fn how_to_invite(config: &Config) -> String {
    let address = config.outer_address();
    let port = address.port();
    if address.ip().is_loopback() {
        return format!(
            "Only this computer can connect. For other devices, set NOUGHTS_LISTEN=0.0.0.0:{port}"
        );
    }
    let url = config
        .network_url()
        .map_or(format!("this computer's address, on port {port}"), |url| url.to_string());
    let mut line =
        format!("Other devices can connect at {url} (plain http, so only for a network that you trust)");
    if address.ip().is_unspecified() {
        line += &format!(". This computer can also use http://localhost:{port}");
    }
    line
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
