//! Delivery over SMTP, with errors that name the setting to change.
//!
//! It drives lettre's connection itself. Its transport would not tell a refusal of the sender from one of
//! the recipient, nor that a mail was accepted before the server has answered `QUIT`.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use lettre::Message;
use lettre::message::header::{ContentTransferEncoding, HeaderName, HeaderValue};
use lettre::message::{Body, Mailbox, SinglePart};
use lettre::transport::smtp::Error as SmtpError;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS, Mechanism};
use lettre::transport::smtp::client::{AsyncSmtpConnection, Certificate, TlsParameters};
use lettre::transport::smtp::commands;
use lettre::transport::smtp::extension::ClientId;
use tokio::time::timeout;

use crate::server::domain::Mail;

/// For the greeting, TLS and signing in.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// What RFC 5321 gives a server to accept a mail. Giving up sooner makes copies.
const SEND_TIMEOUT: Duration = Duration::from_mins(10);
const QUIT_TIMEOUT: Duration = Duration::from_secs(1);
/// RFC 3463's codes for a recipient who does not exist. Any other refusal may be of a setting that will be mended.
const NO_SUCH_RECIPIENT: [&str; 5] = ["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10"];
/// What Microsoft 365 answers to a password, where it takes only OAuth.
const PASSWORDS_REFUSED: [&str; 2] = ["5.7.30 ", "basic authentication is disabled"];
const NEEDS_OAUTH: &str = "This mail server needs OAuth, which Noughts does not support. Use a relay that takes a password, \
    or one that knows this server's address, such as a Microsoft 365 connector";

/// How the connection is protected. None of them falls back to a weaker one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "lower")]
pub enum Security {
    StartTls,
    Tls,
    None,
}

impl Security {
    pub fn usual_port(self) -> u16 {
        match self {
            Self::StartTls => 587,
            Self::Tls => 465,
            Self::None => 25,
        }
    }
}

#[derive(Clone)]
pub struct Smtp {
    host: String,
    port: u16,
    security: Security,
    tls: TlsParameters,
    credentials: Option<Credentials>,
    from: Mailbox,
    own_name: ClientId,
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}. {advice}")]
pub struct SendError {
    cause: String,
    advice: &'static str,
    pub outlook: Outlook,
}

/// What another try would bring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outlook {
    MaySucceed,
    /// The same refusal, until someone changes something.
    NeedsChange,
    Hopeless,
}

impl Smtp {
    /// `ca` is PEM, trusted besides the public roots. Fails only if it cannot be read.
    pub fn new(
        (host, port): (String, u16),
        security: Security,
        login: Option<(String, String)>,
        ca: Option<&[u8]>,
        (from, own_name): (Mailbox, String),
    ) -> Result<Self, SmtpError> {
        let mut tls = TlsParameters::builder(host.clone());
        if let Some(ca) = ca {
            tls = tls.add_root_certificate(Certificate::from_pem(ca)?);
        }
        let credentials = login.map(Credentials::from);
        Ok(Self {
            host,
            port,
            security,
            tls: tls.build()?,
            credentials,
            from,
            own_name: ClientId::Domain(own_name),
        })
    }

    /// A failure here would be every mail's.
    pub async fn connect(&self) -> Result<AsyncSmtpConnection, SendError> {
        let advice = "Check NOUGHTS_SMTP_HOST and NOUGHTS_SMTP_PORT. A port that speaks TLS from the start needs NOUGHTS_SMTP_TLS=tls";
        let connected = timeout(CONNECT_TIMEOUT, self.sign_in()).await;
        connected.unwrap_or_else(|_| Err(self.error("no answer", advice, Outlook::MaySucceed)))
    }

    async fn sign_in(&self) -> Result<AsyncSmtpConnection, SendError> {
        let explain = |error| self.explain(&error);
        let tls = (self.security == Security::Tls).then(|| self.tls.clone());
        let server = (self.host.as_str(), self.port);
        let mut connection = AsyncSmtpConnection::connect_tokio1(server, None, &self.own_name, tls, None)
            .await
            .map_err(explain)?;
        if self.security == Security::StartTls {
            connection.starttls(self.tls.clone(), &self.own_name).await.map_err(explain)?;
        }
        if let Some(credentials) = &self.credentials {
            let offered = connection.server_info();
            let takes_passwords = offered.get_auth_mechanism(DEFAULT_MECHANISMS).is_some();
            if !takes_passwords && offered.supports_auth_mechanism(Mechanism::Xoauth2) {
                return Err(self.error("it offers only XOAUTH2", NEEDS_OAUTH, Outlook::NeedsChange));
            }
            connection.auth(DEFAULT_MECHANISMS, credentials).await.map_err(explain)?;
        }
        Ok(connection)
    }

    pub async fn send(&self, mut connection: AsyncSmtpConnection, mail: &Mail) -> Result<(), SendError> {
        let message =
            self.compose(mail).map_err(|error| self.error(error, "Check the address", Outlook::Hopeless))?;
        let sent = timeout(SEND_TIMEOUT, self.transact(&mut connection, &message)).await;
        _ = timeout(QUIT_TIMEOUT, connection.abort()).await;
        sent.unwrap_or_else(|_| Err(self.error("no answer", "Check the mail server", Outlook::MaySucceed)))
    }

    async fn transact(
        &self,
        connection: &mut AsyncSmtpConnection,
        message: &Message,
    ) -> Result<(), SendError> {
        let explain = |error| self.explain(&error);
        connection
            .command(commands::Mail::new(Some(self.from.email.clone()), Vec::new()))
            .await
            .map_err(explain)?;
        for to in message.envelope().to() {
            connection.command(commands::Rcpt::new(to.clone(), Vec::new())).await.map_err(|error| {
                let reply = error.source().map(ToString::to_string).unwrap_or_default();
                let is_unknown =
                    reply.split_whitespace().next().is_some_and(|code| NO_SUCH_RECIPIENT.contains(&code));
                if is_unknown {
                    self.error(error, "Check the address", Outlook::Hopeless)
                } else {
                    explain(error)
                }
            })?;
        }
        connection.command(commands::Data).await.map_err(explain)?;
        connection.message(&message.formatted()).await.map(drop).map_err(explain)
    }

    fn compose(&self, mail: &Mail) -> Result<Message, Box<dyn Error>> {
        let body = if mail.body.is_ascii() {
            // lettre would fold a long link, which a program that reads the raw mail would find broken.
            let lines = mail.body.replace('\n', "\r\n").into_bytes();
            Body::dangerous_pre_encoded(lines, ContentTransferEncoding::SevenBit)
        } else {
            Body::new(mail.body.clone())
        };
        // By RFC 3834, this keeps out-of-office replies away.
        let automatic =
            HeaderValue::new(HeaderName::new_from_ascii_str("Auto-Submitted"), "auto-generated".into());
        Ok(Message::builder()
            .raw_header(automatic)
            .message_id(Some(format!("<{}@{}>", mail.id, self.from.email.domain())))
            .from(self.from.clone())
            .to(Mailbox::new(None, mail.email.as_str().parse()?))
            .subject(&mail.subject)
            .singlepart(SinglePart::plain(body))?)
    }

    fn error(&self, cause: impl fmt::Display, advice: &'static str, outlook: Outlook) -> SendError {
        // The cause can quote the mail server, which must not be able to forge a line of our log.
        let cause = format!("{}:{}: {cause}", self.host, self.port).replace(char::is_control, " ");
        SendError { cause, advice, outlook }
    }

    fn explain(&self, error: &SmtpError) -> SendError {
        let outlook = if error.is_permanent() { Outlook::NeedsChange } else { Outlook::MaySucceed };
        self.error(error, self.advice(error), outlook)
    }

    fn advice(&self, error: &SmtpError) -> &'static str {
        let text = error.to_string().to_lowercase();
        let status = error.status().map(u16::from);
        if PASSWORDS_REFUSED.iter().any(|reply| text.contains(reply)) {
            NEEDS_OAUTH
        } else if text.contains("certificate") {
            "Check that NOUGHTS_SMTP_HOST is the name on the certificate. For a private CA, set NOUGHTS_SMTP_CA_FILE"
        } else if text.contains("starttls") {
            "Check NOUGHTS_SMTP_TLS: `starttls` needs a server that offers it, and such a server may refuse `none`"
        } else if self.security == Security::Tls
            && (text.contains("corrupt message") || text.contains("handshake"))
        {
            "This port does not speak TLS from the start: set NOUGHTS_SMTP_TLS=starttls, or change NOUGHTS_SMTP_PORT"
        } else if matches!(status, Some(454 | 530 | 534 | 535)) || text.contains("authentication") {
            "Check NOUGHTS_SMTP_USERNAME and NOUGHTS_SMTP_PASSWORD"
        } else if status.is_some() {
            "The server refused the mail: check that it may send as NOUGHTS_MAIL_FROM, and to this address"
        } else {
            "Check NOUGHTS_SMTP_HOST, NOUGHTS_SMTP_PORT and NOUGHTS_SMTP_TLS"
        }
    }
}

impl fmt::Display for Smtp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let security = match self.security {
            Security::StartTls => "STARTTLS",
            Security::Tls => "TLS",
            Security::None => "no TLS",
        };
        write!(f, "{}:{} with {security}, from {}", self.host, self.port, self.from)
    }
}
