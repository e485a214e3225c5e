//! The mail settings, which depend on each other.

use lettre::Address;
use lettre::message::Mailbox;
use url::Host;

use super::files::{read, secret};
use super::{Checked, Settings, bad};
use crate::server::mail::Smtp;

const LOCALHOST: &str = "localhost";

pub fn smtp(settings: &Settings, warnings: &mut Vec<String>) -> Checked<Option<Smtp>> {
    let security = settings.smtp_tls.clone()?;
    let port = settings.smtp_port.clone()?.unwrap_or(security.usual_port());
    let from = settings.mail_from.clone()?;
    let username =
        secret("NOUGHTS_SMTP_USERNAME", settings.smtp_username.as_deref(), &settings.smtp_username_file)?;
    let password =
        secret("NOUGHTS_SMTP_PASSWORD", settings.smtp_password.as_deref(), &settings.smtp_password_file)?;
    let needs = |missing, set| bad(missing, format!("must be set along with {set}"));
    let login = match (username, password) {
        (Some(_), None) => return Err(needs("NOUGHTS_SMTP_PASSWORD", "NOUGHTS_SMTP_USERNAME")),
        (None, Some(_)) => return Err(needs("NOUGHTS_SMTP_USERNAME", "NOUGHTS_SMTP_PASSWORD")),
        (username, password) => username.zip(password),
    };
    let ca = read("NOUGHTS_SMTP_CA_FILE", &settings.smtp_ca_file)?;
    if ca.as_ref().is_some_and(|pem| !pem.contains("BEGIN CERTIFICATE")) {
        return Err(bad("NOUGHTS_SMTP_CA_FILE", "holds no PEM certificate"));
    }
    let Some(host) = settings.smtp_host.clone()? else {
        return login.map_or(Ok(None), |_| Err(needs("NOUGHTS_SMTP_HOST", "NOUGHTS_SMTP_USERNAME")));
    };

    let site_host = settings.public_url.clone()?.and_then(|url| match Host::parse(url.host()) {
        Ok(Host::Domain(name)) if name != LOCALHOST => Some(name.trim_end_matches('.').to_owned()),
        _ => None,
    });
    let from = match from {
        Some(from) => from,
        None => default_sender(settings, site_host.as_deref(), warnings)?,
    };
    let own_name = site_host.unwrap_or_else(|| from.email.domain().to_owned());
    let smtp = Smtp::new((host, port), security, login, ca.as_deref().map(str::as_bytes), (from, own_name));
    smtp.map(Some).map_err(|error| bad("NOUGHTS_SMTP_CA_FILE", format!("cannot be used: {error}")))
}

fn default_sender(
    settings: &Settings,
    site_host: Option<&str>,
    warnings: &mut Vec<String>,
) -> Checked<Mailbox> {
    if site_host.is_none() {
        let cause = "NOUGHTS_PUBLIC_URL has no host name, so mail comes from noughts@localhost";
        warnings.push(format!("{cause}, which most mail servers refuse. Set NOUGHTS_MAIL_FROM"));
    }
    let address = Address::new("noughts", site_host.unwrap_or(LOCALHOST));
    let address = address
        .map_err(|_| bad("NOUGHTS_MAIL_FROM", "must be set: the public URL's host cannot send mail"))?;
    Ok(Mailbox::new(Some(settings.site_name.clone()?.as_str().to_owned()), address))
}
