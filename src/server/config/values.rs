//! How clap reads a setting's value.

use std::ffi::OsStr;
use std::net::{IpAddr, SocketAddr};

use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::{ContextKind, ContextValue};
use clap::{Arg, Command};
use ipnet::IpNet;
use lettre::message::Mailbox;

// Under these names, clap leaves the whole value to our parser.
pub type Maybe<T> = Option<T>;
pub type Ranges = Vec<IpNet>;

/// Trims a value, and takes a blank one for the default, as Compose passes those that are unset.
/// An error names the variable.
#[derive(Clone)]
pub struct Setting<P>(pub P);

impl<P: TypedValueParser> TypedValueParser for Setting<P> {
    type Value = P::Value;

    fn parse_ref(&self, cmd: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<P::Value, clap::Error> {
        let setting = arg.expect("a setting is an argument");
        let value = value.to_str().map_or(value, |text| text.trim().as_ref());
        let value = if value.is_empty() { &setting.get_default_values()[0] } else { value };
        self.0.parse_ref(cmd, arg, value).map_err(|mut error| {
            let variable = setting.get_env().unwrap_or_default().display().to_string();
            error.insert(ContextKind::InvalidArg, ContextValue::String(variable));
            error
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}

/// Whether a [`Setting`] gave this error.
pub fn is_bad_setting(error: &clap::Error) -> bool {
    error.get(ContextKind::InvalidArg).is_some_and(|name| name.to_string().starts_with("NOUGHTS_"))
}

pub fn optional<T: Clone + Send + Sync + 'static>(
    parse: fn(&str) -> Result<T, &'static str>,
) -> impl TypedValueParser<Value = Maybe<T>> {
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

pub fn sender(text: &str) -> Result<Mailbox, &'static str> {
    text.parse().or(Err("must be an address such as Noughts <noughts@example.org>"))
}

pub fn ranges(text: &str) -> Result<Ranges, String> {
    let range = |part: &str| {
        let range = part.parse().or_else(|_| part.parse::<IpAddr>().map(IpNet::from));
        range.map_err(|_| format!("must list addresses or ranges such as 10.0.0.0/8, not {part:?}"))
    };
    text.split([',', ' ']).filter(|part| !part.is_empty() && *part != "none").map(range).collect()
}
