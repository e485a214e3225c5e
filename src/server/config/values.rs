//! How clap reads a setting's value.

use std::error::Error;
use std::ffi::OsStr;
use std::net::{IpAddr, SocketAddr};

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};
use ipnet::IpNet;
use lettre::message::Mailbox;

use super::{Checked, bad};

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
        Ok(self.0.parse_ref(cmd, arg, value).map_err(|error| {
            let choices = self.possible_values().into_iter().flatten();
            let choices: Vec<_> = choices.map(|choice| choice.get_name().to_owned()).collect();
            let problem = match error.source() {
                Some(problem) => problem.to_string(),
                None if choices.is_empty() => "must be UTF-8 text".to_owned(),
                None => format!("must be {}, not {value:?}", choices.join(" or ")),
            };
            bad(&setting.get_env().unwrap_or_default().to_string_lossy(), problem)
        }))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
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

pub fn sender(text: &str) -> Result<Mailbox, &'static str> {
    text.parse().or(Err("must be an address such as Noughts <noughts@example.org>"))
}

pub fn ranges(text: &str) -> Result<Vec<IpNet>, String> {
    let range = |part: &str| {
        let range = part.parse().or_else(|_| part.parse::<IpAddr>().map(IpNet::from));
        range.map_err(|_| format!("must list addresses or ranges such as 10.0.0.0/8, not {part:?}"))
    };
    text.split([',', ' ']).filter(|part| !part.is_empty() && *part != "none").map(range).collect()
}
