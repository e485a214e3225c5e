//! Each mail, in the words of the catalogue. None holds a name: anyone can have us write to any address, so a mail
//! carries nothing that they typed.

use crate::server::clock::Timestamp;
use crate::server::input::{Email, PublicUrl};
use crate::server::language::Language;
use crate::server::store::Mail;
use crate::server::token::{Token, new_id};

pub fn confirm(to: &Email, site: &PublicUrl, token: &Token, expires_at: Timestamp) -> Mail {
    mail(to, "confirm", &format!("{site}/confirm#token={}", token.reveal()), expires_at)
}

pub fn account_exists(to: &Email, site: &PublicUrl, expires_at: Timestamp) -> Mail {
    mail(to, "account_exists", &format!("{site}/signin"), expires_at)
}

pub fn reset(to: &Email, site: &PublicUrl, token: &Token, expires_at: Timestamp) -> Mail {
    mail(to, "reset", &format!("{site}/reset#token={}", token.reveal()), expires_at)
}

pub fn test(to: &Email, site: &PublicUrl) -> Mail {
    mail(to, "test", &site.to_string(), Timestamp::default())
}

fn mail(to: &Email, kind: &str, link: &str, expires_at: Timestamp) -> Mail {
    let text = |part| Language::english().text(&format!("mail.{kind}.{part}"), &[("link", link)]);
    Mail { id: new_id(), email: to.clone(), subject: text("subject"), body: text("body"), expires_at }
}
