//! How clap reads a setting's value.

use std::error::Error;
use std::ffi::OsStr;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};
use ipnet::IpNet;
use lettre::Address;
use lettre::message::Mailbox;
use url::Host;

use super::{Checked, bad};
use crate::server::input::{Email, Name};

/// Trims a value, and takes a blank one for the default, as Compose passes those that are unset.
///
/// A bad value is kept as an error until the setting is used. Otherwise clap would refuse a variable
/// that a flag overrides, or that `solve` has no use for, and would quote any password in it.
#[derive(Clone)]
pub struct Setting<P>(pub P);

impl<P: TypedValueParser> TypedValueParser for Setting<P> {
    type Value = Checked<P::Value>;

    fn parse_ref(&self, cmd: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<Self::Value, clap::Error> {
        let setting = arg.expect("a setting is an argument");
        let value = value.to_str().map_or(value, |text| text.trim().as_ref());
        let value = if value.is_empty() { &setting.get_default_values()[0] } else { value };
        let variable = setting.get_env().unwrap_or_default().to_string_lossy();
        let parsed = self.0.parse_ref(cmd, arg, value).map_err(|error| {
            let choices = self.possible_values().into_iter().flatten();
            let choices: Vec<_> = choices.map(|choice| choice.get_name().to_owned()).collect();
            let problem = match error.source() {
                Some(problem) => problem.to_string(),
                None if choices.is_empty() => "must be UTF-8 text".to_owned(),
                None => format!("must be {}, not {value:?}", choices.join(" or ")),
            };
            bad(&variable, problem)
        });
        Ok(check_unquoted(&variable, &value.to_string_lossy()).and(parsed))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}

/// Refuses the quotes of a shell or an env file, whether both were kept or only one.
pub fn check_unquoted(variable: &str, value: &str) -> Checked<()> {
    /// A name can begin or end with a quote of its own.
    const NAMES: [&str; 2] = ["NOUGHTS_SITE_NAME", "NOUGHTS_MAIL_FROM"];
    if ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote)) {
        return Err(bad(
            variable,
            "has quotes around it. Take them off: `docker run --env-file` passes them on",
        ));
    }
    let quotes = ['"', '\'', '“', '”', '‘', '’'];
    if !NAMES.contains(&variable) && (value.starts_with(quotes) || value.ends_with(quotes)) {
        return Err(bad(variable, "has a stray quote at its start or end. Take it off"));
    }
    Ok(())
}

pub fn optional<T: Clone + Send + Sync + 'static>(
    parse: fn(&str) -> Result<T, &'static str>,
) -> impl TypedValueParser<Value = Checked<Option<T>>> {
    Setting(move |text: &str| (!text.is_empty()).then(|| parse(text)).transpose())
}

pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let numeric = text.replace("localhost:", "127.0.0.1:");
    numeric.parse().or(Err("must be an IP address and a port, such as 0.0.0.0:8080"))
}

pub fn published(text: &str) -> Result<SocketAddr, &'static str> {
    address(text).or(Err(
        "must be an IP address and a port, such as 127.0.0.1:8080. Compose takes it from NOUGHTS_LISTEN",
    ))
}

pub fn address_or_off(text: &str) -> Result<Option<SocketAddr>, &'static str> {
    (text != "off").then(|| address(text)).transpose()
}

pub fn port(text: &str) -> Result<u16, &'static str> {
    text.parse().ok().filter(|&port| port > 0).ok_or("must be a port from 1 to 65535")
}

pub fn connections(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|count| (4..=10_000).contains(count)).ok_or("must be a number from 4 to 10000")
}

pub fn count(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("must be a whole number above 0")
}

pub fn host(text: &str) -> Result<String, &'static str> {
    match Host::parse(text) {
        Ok(Host::Domain(ascii)) => Ok(ascii),
        Ok(Host::Ipv6(address)) => Ok(address.to_string()),
        Err(_) if text.parse::<IpAddr>().is_err() => {
            Err("must be a bare host name. The port goes in NOUGHTS_SMTP_PORT")
        }
        _ => Ok(text.to_owned()),
    }
}

pub fn path(text: &str) -> Result<PathBuf, &'static str> {
    Ok(text.into())
}

/// With an international domain in Punycode, which every mail server takes.
pub fn sender(text: &str) -> Result<Mailbox, &'static str> {
    const MALFORMED: &str = "must be an address at a host name, such as Noughts <noughts@example.org>";
    let Mailbox { name, email } = text.parse().or(Err(MALFORMED))?;
    if !email.user().is_ascii() {
        return Err("must have only unaccented Latin letters before the @");
    }
    let Ok(Host::Domain(domain)) = Host::parse(email.domain()) else { return Err(MALFORMED) };
    Ok(Mailbox::new(name, Address::new(email.user(), domain).or(Err(MALFORMED))?))
}

pub fn site_name(text: &str) -> Result<Name, &'static str> {
    Name::parse_title(text).ok().flatten().ok_or("must be one line of at most 60 characters")
}

/// As [`Email::domain`] gives them.
pub fn domains(text: &str) -> Result<Vec<String>, String> {
    if text.eq_ignore_ascii_case("any") {
        return Ok(Vec::new());
    }
    let domain = |part: &str| {
        let email = Email::parse(&format!("someone@{}", part.trim_start_matches('@')));
        let email = email.ok().filter(|_| !part.trim_start_matches('@').contains(['@', '*']));
        email
            .map(|email| email.domain())
            .filter(|domain| domain.contains('.'))
            .ok_or(format!("must list whole domains such as example.org, not {part:?}"))
    };
    let domains: Vec<_> =
        text.split([',', ';', ' ']).filter(|part| !part.is_empty()).map(domain).collect::<Result<_, _>>()?;
    if domains.is_empty() { Err("names no domain".to_owned()) } else { Ok(domains) }
}

pub fn ranges(text: &str) -> Result<Vec<IpNet>, String> {
    let range = |part: &str| {
        let range = part.parse().or_else(|_| part.parse::<IpAddr>().map(IpNet::from));
        range.map_err(|_| format!("must list addresses or ranges such as 10.0.0.0/8, not {part:?}"))
    };
    text.split([',', ' ']).filter(|part| !part.is_empty() && *part != "none").map(range).collect()
}
