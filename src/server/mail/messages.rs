//! Each mail, in the words of the catalogue. None holds a user's name: anyone can have us write to any address, so a
//! mail carries nothing that they typed.

use crate::server::clock::Timestamp;
use crate::server::domain::Mail;
use crate::server::input::{Email, Name, PublicUrl};
use crate::server::language::Language;
use crate::server::token::{Token, new_id};

#[derive(Clone, Copy)]
pub enum Message<'a> {
    Confirm(&'a Token),
    AccountExists,
    Reset(&'a Token),
    ConfirmEmail(&'a Token),
    EmailChanged,
    Test,
}

/// What every mail says of the site.
pub struct Letterhead {
    name: Name,
    url: PublicUrl,
}

impl Letterhead {
    pub fn new(name: Name, url: PublicUrl) -> Self {
        Self { name, url }
    }

    pub fn write(&self, message: Message, to: &Email, language: &Language, expires_at: Timestamp) -> Mail {
        let url = &self.url;
        let (kind, link) = match message {
            Message::Confirm(token) => ("confirm", format!("{url}/confirm#token={}", token.reveal())),
            Message::AccountExists => ("account_exists", format!("{url}/signin")),
            Message::Reset(token) => ("reset", format!("{url}/reset#token={}", token.reveal())),
            Message::ConfirmEmail(token) => {
                ("confirm_email", format!("{url}/email#token={}", token.reveal()))
            }
            Message::EmailChanged => ("email_changed", format!("{url}/about")),
            Message::Test => ("test", url.to_string()),
        };
        let catalogue = language.catalogue();
        let text = |part| {
            catalogue.text(&format!("mail.{kind}.{part}"), &[("link", &link), ("site", self.name.as_str())])
        };
        Mail { id: new_id(), email: to.clone(), subject: text("subject"), body: text("body"), expires_at }
    }
}
