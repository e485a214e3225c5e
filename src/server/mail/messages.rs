//! The text of each mail. None holds a name: anyone can have us write to any address, so a mail
//! carries nothing that they typed.

use crate::server::clock::Timestamp;
use crate::server::input::{Email, PublicUrl};
use crate::server::store::Mail;
use crate::server::token::{Token, new_id};

pub fn confirm(to: &Email, site: &PublicUrl, token: &Token, expires_at: Timestamp) -> Mail {
    let body = format!(
        "Welcome to Noughts. To confirm your address, open this link within 24 hours\n\
         and enter the password that you chose:\n\n\
         {site}/confirm#token={}\n\n\
         If you did not sign up, do nothing, and no account will be made.\n",
        token.reveal()
    );
    mail(to, "Confirm your address for Noughts", body, expires_at)
}

pub fn account_exists(to: &Email, site: &PublicUrl, expires_at: Timestamp) -> Mail {
    let body = format!(
        "Someone tried to sign up to Noughts with this address, but an account\n\
         already exists for it. Nothing has changed.\n\n\
         If that was you, sign in, or ask for a new password there:\n\n\
         {site}/signin\n"
    );
    mail(to, "You already have a Noughts account", body, expires_at)
}

pub fn reset(to: &Email, site: &PublicUrl, token: &Token, expires_at: Timestamp) -> Mail {
    let body = format!(
        "To choose a new password for Noughts, open this link within an hour:\n\n\
         {site}/reset#token={}\n\n\
         If you did not ask for it, do nothing, and your password stays as it is.\n",
        token.reveal()
    );
    mail(to, "Reset your Noughts password", body, expires_at)
}

pub fn test(to: &Email, site: &PublicUrl) -> Mail {
    mail(to, "Test mail from Noughts", format!("Mail from {site} works.\n"), Timestamp::default())
}

fn mail(to: &Email, subject: &str, body: String, expires_at: Timestamp) -> Mail {
    Mail { id: new_id(), email: to.clone(), subject: subject.to_owned(), body, expires_at }
}
