//! Commands that try something, and say whether it works.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use clap::Subcommand;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use super::{CliResult, say};
use crate::server::Config;
use crate::server::clock::Timestamp;
use crate::server::input::Email;
use crate::server::language::Language;
use crate::server::mail::{Letterhead, Message};

#[derive(Subcommand)]
pub enum MailCommand {
    /// Send one mail now, or name the setting that is wrong
    Test {
        /// Where to send it
        #[arg(value_parser = Email::parse)]
        address: Email,
    },
}

pub async fn test_mail(MailCommand::Test { address }: MailCommand, config: &Config) -> CliResult {
    let unset = "NOUGHTS_SMTP_HOST is not set, so mail is only printed in the server's log";
    let smtp = config.smtp.as_ref().ok_or(unset)?;
    let mail = Letterhead::new(config.site_name.clone(), config.site_url()).write(
        Message::Test,
        &address,
        Language::english(),
        Timestamp::default(),
    );
    smtp.send(smtp.connect().await?, &mail).await?;
    say(format!("The mail to {address} was accepted by {smtp}."))
}

pub async fn check_health(config: &Config) -> CliResult {
    let address = match config.listen {
        SocketAddr::V4(any) if any.ip().is_unspecified() => (Ipv4Addr::LOCALHOST, any.port()).into(),
        SocketAddr::V6(any) if any.ip().is_unspecified() => (Ipv6Addr::LOCALHOST, any.port()).into(),
        address => address,
    };
    let ask = async {
        let mut stream = TcpStream::connect(address).await?;
        stream.write_all(b"GET /readyz HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\n\r\n").await?;
        BufReader::new(stream).lines().next_line().await
    };
    match tokio::time::timeout(Duration::from_secs(5), ask).await {
        Ok(Ok(Some(status))) if status.starts_with("HTTP/1.1 200") => say("ready"),
        Ok(Ok(status)) => {
            Err(format!("the server at {address} is not ready: {:?}", status.unwrap_or_default()).into())
        }
        Ok(Err(error)) => Err(format!("no server answers at {address}: {error}").into()),
        Err(_) => Err(format!("the server at {address} did not answer in time").into()),
    }
}
