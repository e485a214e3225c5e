//! Reading a Postgres URL as libpq does, where sqlx alone would be less safe, or would fail late.

use std::collections::BTreeMap;
use std::{env, fs};

use sqlx::ConnectOptions;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use url::{ParseError, Url};

const MALFORMED: &str = "is not a valid Postgres URL. A password in it must be percent-encoded, or can be given as PGPASSWORD instead";
const NO_HOST: &str = "has a user or a port, but no host. For a socket folder, write postgres:///DATABASE?host=/FOLDER&user=USER";
const SEVERAL_HOSTS: &str =
    "names several hosts, and Noughts takes one. Give an address that always leads to the primary";
/// What sqlx acts on, besides the TLS parameters.
const HONOURED: [&str; 8] =
    ["host", "hostaddr", "port", "dbname", "user", "password", "options", "statement-cache-capacity"];
/// libpq's variable for each TLS parameter, and the parameter's spellings.
const TLS: [(&str, &[&str]); 4] = [
    ("PGSSLMODE", &["sslmode", "ssl-mode"]),
    ("PGSSLROOTCERT", &["sslrootcert", "ssl-root-cert", "ssl-ca"]),
    ("PGSSLCERT", &["sslcert", "ssl-cert"]),
    ("PGSSLKEY", &["sslkey", "ssl-key"]),
];

/// The options, and what the operator should know of them. Each message follows the URL's name, and quotes no secret.
pub fn parse(text: &str, password: Option<&str>) -> Result<(PgConnectOptions, Vec<String>), String> {
    let mut url = parse_url(text)?;
    let mut parameters: Vec<_> = url.query_pairs().into_owned().collect();
    let mut take = |is_wanted: &dyn Fn(&str) -> bool| {
        Vec::from_iter(parameters.extract_if(.., |(key, _)| is_wanted(key)))
    };
    let honoured = take(&|key| HONOURED.contains(&key) || key.starts_with("options["));
    // `ssl=true` and `requiressl=1` are other ways to ask for TLS.
    let requires_tls = take(&|key| matches!(key, "ssl" | "requiressl")).iter().any(|(_, value)| is_on(value));
    let [mode, root, certificate, key] = TLS.map(|(variable, spellings)| {
        let value = take(&|key| spellings.contains(&key)).pop().map(|(_, value)| value);
        [value, env::var(variable).ok()].into_iter().flatten().find(|value| !value.is_empty())
    });
    let mut caveats = Vec::from_iter(BTreeMap::from_iter(parameters).keys().map(|key| ignored(key)));

    let has_password = url.password().is_some() || honoured.iter().any(|(key, _)| key == "password");
    url.query_pairs_mut().clear().extend_pairs(honoured);
    let options = PgConnectOptions::from_url(&url).or(Err(MALFORMED))?;
    if options.get_host().contains(',') {
        return Err(SEVERAL_HOSTS.into());
    }
    // PgBouncer refuses `extra_float_digits` unless it is told to ignore it.
    let mut options =
        options.extra_float_digits(None).application_name("noughts").disable_statement_logging();
    if let Some(password) = password.filter(|_| !has_password) {
        options = options.password(password);
    }
    if let Some(certificate) = certificate {
        options = options.ssl_client_cert_from_pem(pem("sslcert", certificate)?);
    }
    if let Some(key) = key {
        options = options.ssl_client_key_from_pem(pem("sslkey", key)?);
    }
    Ok((verifying(options, mode, requires_tls, root, &mut caveats)?, caveats))
}

fn parse_url(text: &str) -> Result<Url, &'static str> {
    let after_login = text.rsplit_once('@').or(text.split_once("://")).map_or("", |(_, rest)| rest);
    let hosts = after_login.split(['/', '?']).next().unwrap_or_default();
    let url = Url::parse(text).map_err(|error| match error {
        ParseError::EmptyHost => NO_HOST,
        _ if hosts.contains(',') => SEVERAL_HOSTS,
        _ => MALFORMED,
    })?;
    // A raw `/`, `?` or `#` in a password pushes the rest of it into parts that we print.
    let is_cut_short = url.path().contains('@')
        || url.fragment().is_some()
        || url.query_pairs().any(|(key, _)| key.contains('@'));
    if is_cut_short { Err(MALFORMED) } else { Ok(url) }
}

fn is_on(value: &str) -> bool {
    !matches!(&*value.to_lowercase(), "false" | "no" | "off" | "0")
}

fn ignored(parameter: &str) -> String {
    let advice = match parameter {
        "channel_binding" | "require_auth" | "gssencmode" => {
            ". To be sure which server answers, use sslmode=verify-full"
        }
        _ => "",
    };
    format!("has the parameter {parameter:?}, which is ignored{advice}")
}

fn verifying(
    options: PgConnectOptions,
    mode: Option<String>,
    requires_tls: bool,
    root: Option<String>,
    caveats: &mut Vec<String>,
) -> Result<PgConnectOptions, String> {
    use PgSslMode::{Prefer, Require, VerifyCa, VerifyFull};

    let choices = "disable, allow, prefer, require, verify-ca or verify-full";
    let mode =
        mode.map(|mode| mode.parse().or(Err(format!("has sslmode={mode:?}, which must be {choices}"))));
    let mode = mode.transpose()?;
    if root.as_deref() == Some("system") {
        if !matches!(mode, None | Some(VerifyFull)) {
            return Err("has sslrootcert=system, which goes only with sslmode=verify-full".into());
        }
        // The public authorities are built in. OpenSSL's variable adds the system's own.
        let options = options.ssl_mode(VerifyFull);
        return Ok(match env::var("SSL_CERT_FILE").ok().filter(|file| !file.is_empty()) {
            Some(file) => options.ssl_root_cert_from_pem(pem("sslrootcert=system, so SSL_CERT_FILE", file)?),
            None => options.ssl_root_cert_from_pem(Vec::new()),
        });
    }

    let mode = mode.unwrap_or(Prefer);
    if !requires_tls && !matches!(mode, Require | VerifyCa | VerifyFull) {
        caveats.extend(root.map(|_| ignored("sslrootcert") + " unless sslmode is require or stricter"));
        return Ok(options.ssl_mode(mode));
    }
    let usual_root = || fs::read(env::home_dir()?.join(".postgresql/root.crt")).ok();
    let root = root.map(|root| pem("sslrootcert", root)).transpose()?.or_else(usual_root);
    // sqlx trusts the public authorities besides the given one. With no check of the name, anyone's certificate would pass.
    let mode = if matches!(mode, VerifyCa | VerifyFull) || root.is_some() { VerifyFull } else { Require };
    Ok(root.into_iter().fold(options.ssl_mode(mode), PgConnectOptions::ssl_root_cert_from_pem))
}

/// The value itself, or the file that it names. sqlx would read that only as it connects, when a missing one looks
/// like a server that is not up yet.
fn pem(parameter: &str, value: String) -> Result<Vec<u8>, String> {
    if value.contains("-----BEGIN") {
        return Ok(value.into());
    }
    fs::read(&value).map_err(|error| format!("has {parameter}={value:?}, which cannot be read: {error}"))
}
