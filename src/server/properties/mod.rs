//! What must hold of each of our parsers for any input. `tests.rs` and the fuzz targets share it.

#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::net::IpAddr;

use serde_json::Value;
use unicode_normalization::is_nfc;
use unicode_segmentation::UnicodeSegmentation;

use super::config::domains as parse_domains;
use super::input::{Code, Contact, Email, Name, PublicUrl};
use super::language::Language;
use super::rooms::Command;
use super::store::Database;
use super::web::{Envelope, client_of};
use crate::{Game, Mark, Position, Solver, Square, engine_rpc};

pub fn square(text: &str) {
    if let Ok(square) = text.parse::<Square>() {
        assert_eq!(square.to_string(), text.to_lowercase());
    }
}

pub fn position(text: &str) {
    match text.parse::<Position>() {
        Ok(position) => {
            assert_eq!(position.to_string().parse(), Ok(position));
            assert!(position.marks(Mark::X).len().abs_diff(position.marks(Mark::O).len()) <= 1);
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
}

pub fn game(text: &str) {
    if let Ok(game) = text.parse::<Game>() {
        assert_eq!(game.to_string(), text.trim().to_lowercase());
        assert_eq!(game.position().to_string().parse(), Ok(game.position()));
    }
}

pub fn code(text: &str) {
    if let Some(code) = Code::parse(text) {
        let letters = text.replace(|letter: char| !letter.is_alphanumeric(), "");
        assert_eq!(code.as_str(), letters.to_ascii_uppercase());
    }
}

pub fn name(text: &str) {
    if let Ok(name) = Name::parse(text) {
        let kept = name.as_str();
        assert_eq!(Name::parse(kept).as_ref(), Ok(&name));
        assert!(is_nfc(kept) && kept == kept.trim() && !kept.contains("  ") && !kept.contains('\u{202e}'));
        assert!(!kept.contains(char::is_control) && kept.len() <= 256 && kept.graphemes(true).count() <= 24);
    }
}

/// A command is what its JSON says, and its `id` comes back even if it is refused.
pub fn command(bytes: &[u8]) {
    let Envelope { id, command } = Envelope::<Command>::parse(bytes);
    let json: Value = serde_json::from_slice(bytes).unwrap_or_default();
    assert_eq!(id.as_ref(), json["id"].as_number().filter(|id| !id.is_f64()));
    match command {
        Ok(Command::Move { square, ply, .. }) => {
            assert_eq!((json["type"].as_str(), json["square"].as_str()), (Some("move"), Some(&*square)));
            assert_eq!(json["ply"].as_u64(), ply);
        }
        Ok(Command::Ping) => assert_eq!(json["type"], "ping"),
        Ok(Command::Close) => assert_eq!(json["type"], "close"),
        Ok(_) => assert!(json["type"].is_string()),
        Err(_) => assert_ne!(json, serde_json::json!({"type": "ping"})),
    }
}

/// Nothing that a client writes in `X-Forwarded-For` changes who it is taken to be.
pub fn forwarded(written: &[u8]) {
    let proxy = IpAddr::from([10, 0, 0, 1]);
    let client = IpAddr::from([192, 0, 2, 1]);
    let trusted = [proxy.into()];
    let added = b"192.0.2.1".as_slice();
    let appended = [written, b", ", added].concat();
    assert_eq!(client_of(proxy, [appended.as_slice()].into_iter(), &trusted), client);
    assert_eq!(client_of(proxy, [written, added].into_iter(), &trusted), client);
    assert_eq!(client_of(client, [written].into_iter(), &trusted), client);

    let believed = client_of(proxy, [written].into_iter(), &trusted);
    assert_eq!(client_of(proxy, [believed.to_string().as_bytes()].into_iter(), &trusted), believed);
}

/// An address is safe in a mail's header, and is not changed by being read again.
pub fn email(text: &str) {
    if let Ok(email) = Email::parse(text) {
        assert_eq!(Email::parse(email.as_str()).as_ref(), Ok(&email));
        assert!(email.as_str().bytes().all(|byte| byte.is_ascii_graphic() && !b"<>".contains(&byte)));
    }
}

pub fn contact(text: &str) {
    if let Ok(Contact { link, .. }) = Contact::parse(text) {
        assert!(["https://", "http://", "mailto:"].iter().any(|scheme| link.starts_with(scheme)));
        assert!(link.bytes().all(|byte| byte.is_ascii_graphic()));
    }
}

/// Each domain on the list lets in the addresses at it.
pub fn domains(text: &str) {
    for domain in parse_domains(text).unwrap_or_default() {
        assert_eq!(Email::parse(&format!("kim@{domain}")).map(|email| email.domain()), Ok(domain));
    }
}

/// Its path goes into pages and cookies unescaped.
pub fn public_url(text: &str) {
    if let Ok(url) = PublicUrl::parse(text) {
        assert_eq!(PublicUrl::parse(&url.to_string()).map(|again| again.to_string()), Ok(url.to_string()));
        assert!(!url.prefix().contains(['"', '\'', '<', '&', ';', ' ']) && !url.prefix().starts_with("//"));
    }
}

/// Whatever follows a password in a URL, nothing that we print depends on the password.
pub fn database_url(rest: &str) {
    let printed = |password: &str| match Database::parse(&format!("postgres://kim:{password}@{rest}"), None) {
        Ok((database, caveats)) => format!("{database} {caveats:?}"),
        Err(problem) => problem,
    };
    assert_eq!(printed("hunter2"), printed("swordfish"));
}

/// The first language that we have wins, whatever its region or weight, and whatever else is listed.
pub fn accept_language(others: &str) {
    let chosen = |header: &str| Language::negotiate(header).tag();
    for ours in Language::real().map(Language::tag) {
        assert_eq!(chosen(&format!("xx, {}-AT;q=0.9,{others}", ours.to_uppercase())), ours);
    }
    assert_eq!(chosen(&format!("xx-DE;q=0.5,{others}")), chosen(others));
}

/// Whatever was pasted for analysis, the browser's engine answers with a legal position or an error's code.
pub fn engine_request(line: &str) {
    thread_local!(static SOLVER: RefCell<Solver> = RefCell::default());
    let answer = SOLVER.with_borrow_mut(|solver| engine_rpc::answer(&format!("view|{line}"), solver));
    let answer: Value = serde_json::from_str(&answer).expect("an answer is JSON");
    let position = answer["position"].as_str().map(|text| text.parse::<Position>().expect("it is legal"));
    assert_ne!(position.is_some(), answer["code"].is_string());
    if let Ok(game) = line.parse::<Game>() {
        assert_eq!(position, Some(game.position()));
    }
}
