//! Each mail, in the words of the catalogue. None holds a name: anyone can have us write to any address, so a mail
//! carries nothing that they typed.

use crate::server::clock::Timestamp;
use crate::server::input::{Email, PublicUrl};
use crate::server::language::Language;
use crate::server::store::Mail;
use crate::server::token::{Token, new_id};

pub fn confirm(
    to: &Email,
    language: &Language,
    site: &PublicUrl,
    token: &Token,
    expires_at: Timestamp,
) -> Mail {
    mail(to, language, "confirm", &format!("{site}/confirm#token={}", token.reveal()), expires_at)
}

pub fn account_exists(to: &Email, language: &Language, site: &PublicUrl, expires_at: Timestamp) -> Mail {
    mail(to, language, "account_exists", &format!("{site}/signin"), expires_at)
}

pub fn reset(
    to: &Email,
    language: &Language,
    site: &PublicUrl,
    token: &Token,
    expires_at: Timestamp,
) -> Mail {
    mail(to, language, "reset", &format!("{site}/reset#token={}", token.reveal()), expires_at)
}

pub fn test(to: &Email, site: &PublicUrl) -> Mail {
    mail(to, Language::english(), "test", &site.to_string(), Timestamp::default())
}

fn mail(to: &Email, language: &Language, kind: &str, link: &str, expires_at: Timestamp) -> Mail {
    let text = |part| language.text(&format!("mail.{kind}.{part}"), &[("link", link)]);
    Mail { id: new_id(), email: to.clone(), subject: text("subject"), body: text("body"), expires_at }
}
