//! A mail server on loopback that keeps what it is sent.
//!
//! It knows no `missing@`, refuses `refused@`, never answers for `hangs@`, takes 16 s to accept for `slow@`, and
//! does not answer `QUIT` after `mute@`.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};

use mail_parser::MessageParser;
use tempfile::NamedTempFile;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;

use super::{SECOND, eventually};

#[derive(Clone, Copy, PartialEq)]
pub enum Tls {
    None,
    Start,
    Implicit,
}

#[derive(Clone, Debug, Default)]
pub struct Mail {
    pub to: Vec<String>,
    pub text: String,
    pub encrypted: bool,
    /// What followed `AUTH PLAIN`.
    pub login: String,
    pub hello: String,
    pub from: String,
}

impl Mail {
    /// Its subject and its body, as a mail program shows them.
    pub fn read(&self) -> (String, String) {
        let message = MessageParser::default().parse(&self.text).unwrap();
        (message.subject().unwrap().into(), message.body_text(0).unwrap().replace("\r\n", "\n"))
    }

    pub fn token(&self) -> String {
        let (_, body) = self.read();
        let (_, rest) = body.split_once("#token=").unwrap_or_else(|| panic!("no link in {body}"));
        rest.chars().take_while(char::is_ascii_alphanumeric).collect()
    }
}

pub struct MailServer {
    pub port: u16,
    /// Its certificate, for `localhost`.
    pub ca_file: NamedTempFile,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    unread: Vec<Mail>,
    is_down: bool,
    refuses_logins: bool,
    /// Replies that replace the usual ones, by command.
    replies: HashMap<&'static str, &'static str>,
    /// Every `AUTH` and `RCPT` line.
    attempts: Vec<String>,
}

impl MailServer {
    pub async fn start(tls: Tls) -> Self {
        let issued = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(issued.signing_key.serialize_der()).into();
        #[allow(
            deprecated,
            reason = "ring lacks only post-quantum key exchange, and needs no more than a C compiler"
        )]
        let config = ServerConfig::builder()
            .with_no_client_auth()
            .with_single_cert(vec![issued.cert.der().clone()], key);
        let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        let server = Self { port, ca_file: NamedTempFile::new().unwrap(), state: Arc::default() };
        std::fs::write(&server.ca_file, issued.cert.pem()).unwrap();

        let state = server.state.clone();
        tokio::spawn(async move {
            while let Ok((mut stream, _)) = listener.accept().await {
                let (acceptor, state) = (acceptor.clone(), state.clone());
                tokio::spawn(async move {
                    if tls == Tls::Implicit || converse(&mut stream, tls, false, &state).await? {
                        converse(acceptor.accept(stream).await?, tls, true, &state).await?;
                    }
                    io::Result::Ok(())
                });
            }
        });
        server
    }

    pub fn set_down(&self, is_down: bool) {
        self.state.lock().unwrap().is_down = is_down;
    }

    pub fn refuse_logins(&self, refuses: bool) {
        self.state.lock().unwrap().refuses_logins = refuses;
    }

    pub fn answer(&self, command: &'static str, reply: &'static str) {
        self.state.lock().unwrap().replies.insert(command, reply);
    }

    /// How many `AUTH` and `RCPT` lines have had this text.
    pub fn attempts(&self, text: &str) -> usize {
        self.state.lock().unwrap().attempts.iter().filter(|line| line.contains(text)).count()
    }

    pub fn unread(&self) -> Vec<Mail> {
        self.state.lock().unwrap().unread.clone()
    }

    /// Waits for the oldest unread mail to `address`.
    pub async fn take(&self, address: &str) -> Mail {
        let find = || self.unread().iter().position(|mail| mail.to[0].eq_ignore_ascii_case(address));
        eventually(&format!("a mail to {address}"), async || find().is_some()).await;
        let place = find().unwrap();
        self.state.lock().unwrap().unread.remove(place)
    }
}

/// Gives whether the client asked to start TLS.
async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    tls: Tls,
    encrypted: bool,
    state: &Mutex<State>,
) -> io::Result<bool> {
    let (mut lines, mut mail) = (BufReader::new(stream).lines(), Mail { encrypted, ..Mail::default() });
    if state.lock().unwrap().is_down {
        return lines.get_mut().write_all(b"421 down for repairs\r\n").await.map(|()| false);
    }
    if !(encrypted && tls == Tls::Start) {
        lines.get_mut().write_all(b"220 localhost\r\n").await?;
    }
    while let Some(line) = lines.next_line().await? {
        let (verb, rest) = line.split_at(line.len().min(4));
        match verb {
            "EHLO" => rest.trim().clone_into(&mut mail.hello),
            "MAIL" => rest[" FROM:".len()..].clone_into(&mut mail.from),
            "AUTH" | "RCPT" => state.lock().unwrap().attempts.push(line.clone()),
            _ => {}
        }
        let is_for = |user| mail.to.iter().any(|to: &String| to.starts_with(user));
        let replaced = state.lock().unwrap().replies.get(verb).copied();
        let reply = match verb {
            _ if let Some(reply) = replaced => reply,
            "AUTH" if state.lock().unwrap().refuses_logins => "535 5.7.8 wrong password",
            "MAIL" | "RCPT" if line.contains("<missing@") => "550 5.1.1 no such user",
            "RCPT" if line.contains("<refused@") => "550 5.7.1 relaying denied",
            "RCPT" if line.contains("<hangs@") => std::future::pending().await,
            "QUIT" if is_for("mute@") => std::future::pending().await,
            "EHLO" if tls == Tls::Start && !encrypted => "250-localhost\r\n250 STARTTLS",
            "EHLO" => "250-localhost\r\n250 AUTH PLAIN",
            "STAR" => return lines.get_mut().write_all(b"220 go ahead\r\n").await.map(|()| true),
            "AUTH" => {
                mail.login = line["AUTH PLAIN ".len()..].to_owned();
                "235 welcome"
            }
            "RCPT" => {
                mail.to.push(line["RCPT TO:".len()..].trim_matches(['<', '>']).to_owned());
                "250 ok"
            }
            "DATA" => {
                lines.get_mut().write_all(b"354 go ahead\r\n").await?;
                while let Some(line) = lines.next_line().await?.filter(|line| line != ".") {
                    mail.text += &(line + "\n");
                }
                state.lock().unwrap().unread.push(mail.clone());
                if mail.to[0].starts_with("slow@") {
                    tokio::time::sleep(16 * SECOND).await;
                }
                "250 queued"
            }
            "QUIT" => "221 bye",
            _ => "250 ok",
        };
        lines.get_mut().write_all(format!("{reply}\r\n").as_bytes()).await?;
    }
    Ok(false)
}
