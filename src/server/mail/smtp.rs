//! Delivery over SMTP, with errors that name the setting to change.

use std::fmt;
use std::time::Duration;

use lettre::message::header::ContentTransferEncoding;
use lettre::message::{Body, Mailbox, SinglePart};
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Certificate, Tls, TlsParameters};
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};

use crate::server::store::Mail;

/// For the whole exchange: lettre's own timeout covers only the TCP connect.
const SEND_TIMEOUT: Duration = Duration::from_secs(15);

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
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
    server: String,
    security: Security,
}

#[derive(Debug, thiserror::Error)]
#[error("{cause}. {advice}")]
pub struct SendError {
    cause: String,
    advice: &'static str,
}

impl Smtp {
    /// `ca` is PEM, trusted besides the public roots. Fails only if it cannot be read.
    pub fn new(
        (host, port): (&str, u16),
        security: Security,
        login: Option<(String, String)>,
        ca: Option<&[u8]>,
        from: Mailbox,
    ) -> Result<Self, lettre::transport::smtp::Error> {
        let mut parameters = TlsParameters::builder(host.to_owned());
        if let Some(ca) = ca {
            parameters = parameters.add_root_certificate(Certificate::from_pem(ca)?);
        }
        let tls = match security {
            Security::StartTls => Tls::Required(parameters.build()?),
            Security::Tls => Tls::Wrapper(parameters.build()?),
            Security::None => Tls::None,
        };
        let mut builder = AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(host).port(port).tls(tls);
        if let Some((username, password)) = login {
            builder = builder.credentials(Credentials::new(username, password));
        }
        Ok(Self { transport: builder.build(), from, server: format!("{host}:{port}"), security })
    }

    pub async fn send(&self, mail: &Mail) -> Result<(), SendError> {
        let failed = |cause: &dyn fmt::Display, advice| {
            // The cause can quote the mail server, which must not be able to forge a line of our log.
            SendError { cause: format!("{}: {cause}", self.server).replace(char::is_control, " "), advice }
        };
        let message = self.compose(mail).map_err(|error| failed(&error, "Check the address"))?;
        match tokio::time::timeout(SEND_TIMEOUT, self.transport.send(message)).await {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) => Err(failed(&error, self.advice(&error))),
            Err(_) => Err(failed(
                &"no answer",
                "Check NOUGHTS_SMTP_HOST and NOUGHTS_SMTP_PORT. A port that speaks TLS from the start needs NOUGHTS_SMTP_TLS=tls",
            )),
        }
    }

    fn compose(&self, mail: &Mail) -> Result<Message, Box<dyn std::error::Error>> {
        let body = if mail.body.is_ascii() {
            // lettre would fold a long link, which a program that reads the raw mail would find broken.
            let lines = mail.body.replace('\n', "\r\n").into_bytes();
            Body::dangerous_pre_encoded(lines, ContentTransferEncoding::SevenBit)
        } else {
            Body::new(mail.body.clone())
        };
        Ok(Message::builder()
            .message_id(Some(format!("<{}@{}>", mail.id, self.from.email.domain())))
            .from(self.from.clone())
            .to(Mailbox::new(None, mail.email.as_str().parse()?))
            .subject(&mail.subject)
            .singlepart(SinglePart::plain(body))?)
    }

    fn advice(&self, error: &lettre::transport::smtp::Error) -> &'static str {
        let text = error.to_string().to_lowercase();
        let status = error.status().map(u16::from);
        if text.contains("certificate") {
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
        write!(f, "{} with {security}, from {}", self.server, self.from)
    }
}
