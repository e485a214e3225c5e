//! What must hold of each of our parsers for any input. `tests.rs` and the fuzz targets share it.

#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::net::IpAddr;

use unicode_normalization::is_nfc;
use unicode_segmentation::UnicodeSegmentation;

use super::config::domains as parse_domains;
use super::input::{Code, Contact, Email, Name, PublicUrl};
use super::language::Language;
use super::rooms::Command;
use super::store::{Database, Notice};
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

pub fn command(bytes: &[u8]) {
    let Envelope { id, command } = Envelope::<Command>::parse(bytes);
    assert!(id.is_none_or(|id| id.is_i64() || id.is_u64()));
    assert!(command.is_err() || bytes.trim_ascii_start().starts_with(b"{"));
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

/// Whatever follows a password in a URL, nothing that we print has it.
pub fn database_url(rest: &str) {
    const PASSWORD: &str = "hunter2";
    let printed = match Database::parse(&format!("postgres://kim:{PASSWORD}@{rest}"), None) {
        Ok((database, caveats)) => format!("{database} {caveats:?}"),
        Err(problem) => problem,
    };
    assert!(!printed.contains(PASSWORD) || rest.contains(PASSWORD));
}

/// What a browser lists after a language of ours changes nothing.
pub fn accept_language(header: &str) {
    let chosen = Language::negotiate(header).tag;
    assert!(chosen == "en" || header.to_ascii_lowercase().contains(&chosen.to_ascii_lowercase()));
    assert_eq!(Language::negotiate(&format!("de-AT;q=0.9,{header}")).tag, "de");
}

pub fn notice(word: &str) {
    let notice = Notice::parse(word);
    assert_eq!(Notice::parse(&notice.to_string()), notice);
}

/// The browser's engine answers with JSON, whatever was pasted for analysis.
pub fn engine_request(line: &str) {
    thread_local!(static SOLVER: RefCell<Solver> = RefCell::default());
    let answer = SOLVER.with_borrow_mut(|solver| engine_rpc::answer(&format!("view|{line}"), solver));
    let answer: serde_json::Value = serde_json::from_str(&answer).expect("an answer is JSON");
    assert!(answer["position"].is_string() || answer["code"].is_string());
}
