use std::io;
use std::sync::Arc;

use clap::{Args, Subcommand};
use serde::Serialize;

use super::listing::Listing;
use super::{CliResult, remark, say, with_store};
use crate::server::accounts::{AccountError, Accounts};
use crate::server::cascade::Cascade;
use crate::server::clock::Timestamp;
use crate::server::input::{Email, Name, Password};
use crate::server::mail::Outbox;
use crate::server::store::{Account, Store};
use crate::server::token::new_id;
use crate::server::{Clock, Config};

#[derive(Subcommand)]
pub enum Command {
    /// Make a confirmed account, with no mail. It works when sign-up is closed
    Create {
        /// The account's address
        #[arg(value_parser = Email::parse)]
        email: Email,
        /// The name that other players see
        #[arg(long, value_parser = Name::parse)]
        name: Name,
        #[command(flatten)]
        password: NewPassword,
    },
    /// List the accounts, then the sign-ups that wait for confirmation. A name is looked for in addresses too
    List(Listing),
    /// Give an account a new name, in its rooms, its recorded games and its tournaments too
    Rename {
        /// The account's address
        #[arg(value_parser = Email::parse)]
        email: Email,
        /// The name that other players see
        #[arg(long, value_parser = Name::parse)]
        name: Name,
    },
    /// Confirm a sign-up without its link
    ///
    /// Anyone can sign up with any address, so first ask its owner whether they did.
    Confirm(Address),
    /// Give an account a new password, and end its sign-ins
    ResetPassword {
        /// The account's address
        #[arg(value_parser = Email::parse)]
        email: Email,
        #[command(flatten)]
        password: NewPassword,
    },
    /// End an account's sign-ins, refuse new ones, and close its rooms. Its games stay
    Disable(Address),
    /// Let a disabled account sign in again
    Enable(Address),
    /// Delete an account or a sign-up for good, and close its rooms
    Delete(Address),
}

#[derive(Args)]
pub struct Address {
    /// The account's address
    #[arg(value_parser = Email::parse)]
    email: Email,
}

#[derive(Args)]
pub struct NewPassword {
    /// Read the password from the first line of standard input, instead of making one up and printing it
    #[arg(long)]
    password_stdin: bool,
}

impl NewPassword {
    /// The password, and a line that tells it if we made it up.
    fn get(&self) -> CliResult<(Password, String)> {
        if !self.password_stdin {
            let made_up = new_id();
            return Ok((Password::choose(&made_up)?, format!("\nPassword: {made_up}")));
        }
        const NOT_UTF_8: &str = "standard input is not UTF-8 text. Save the file as UTF-8";
        let line = match io::stdin().lines().next().unwrap_or(Ok(String::new())) {
            // UTF-16 with no byte-order mark passes for UTF-8 with a NUL after each letter.
            Ok(line) if line.contains('\0') => Err(NOT_UTF_8)?,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(NOT_UTF_8)?,
            line => line.map_err(|error| format!("cannot read standard input: {error}"))?,
        };
        Ok((Password::choose(line.trim_start_matches('\u{feff}'))?, String::new()))
    }
}

pub async fn run(command: Command, config: &Config) -> CliResult {
    // The first account may come before the first start.
    if matches!(command, Command::Create { .. }) && config.database.must_exist().is_err() {
        remark(format!("Making a new database: {}. Start the server with the same one.", config.database));
        Store::open(&config.database).await?.close().await;
    }
    with_store(config, async |store| execute(command, store, config).await).await
}

async fn execute(command: Command, store: &Store, config: &Config) -> CliResult {
    let outbox = Arc::new(Outbox::new(store.clone(), Clock::default(), None));
    let accounts = &Accounts::new(store.clone(), Clock::default(), outbox, config);
    let cascade = Cascade::new(store.clone(), Clock::default());
    say(match command {
        Command::Create { email, name, password } => {
            let (password, told) = password.get()?;
            match accounts.create(email.clone(), name, &password).await {
                Err(AccountError::AlreadyConfirmed) => Err(format!("{email} has an account already"))?,
                created => format!("Made the account {}.{told}", created?.email),
            }
        }
        Command::List(listing) => return list(&listing, store).await,
        Command::Rename { email, name } => {
            let taken = cascade.rename_everywhere(&find(&email, store).await?.id, &name).await?;
            if !taken.is_empty() {
                let advice =
                    "someone has that name already. Give it another there with `noughts tournament rename`";
                return Err(
                    format!("renamed {email}, but not in the tournaments {taken:?}, where {advice}").into()
                );
            }
            format!("Renamed {email} to {}.", name.as_str())
        }
        Command::Confirm(Address { email }) => confirm(&email, store, accounts).await?,
        Command::ResetPassword { email, password } => {
            let account = find(&email, store).await?;
            let (password, told) = password.get()?;
            accounts.set_password(account, &password).await?;
            format!("Changed the password of {email}, and ended its sign-ins.{told}")
        }
        Command::Disable(Address { email }) => {
            let rooms = cascade.disable(&find(&email, store).await?.id).await?;
            format!("Disabled {email}, and ended its sign-ins. Rooms closed or left: {rooms}.")
        }
        Command::Enable(Address { email }) => {
            store.set_disabled(&find(&email, store).await?.id, false).await?;
            format!("Enabled {email}.")
        }
        Command::Delete(Address { email }) => {
            let was_a_sign_up =
                store.account(&email).await?.is_none() && store.delete_sign_ups_for(&email).await? > 0;
            let is_finished = was_a_sign_up || cascade.delete(&find(&email, store).await?).await?.await?;
            let rest = " Some of its rooms or games could not be changed yet: the server will see to them.";
            format!("Deleted {email}.{}", if is_finished { "" } else { rest })
        }
    })
}

async fn find(email: &Email, store: &Store) -> CliResult<Account> {
    let advice =
        "`noughts user list` shows them all. One that is unconfirmed can only be confirmed or deleted";
    let missing = || format!("{email} has no account. {advice}").into();
    store.account(email).await?.ok_or_else(missing)
}

async fn confirm(email: &Email, store: &Store, accounts: &Accounts) -> CliResult<String> {
    if store.account(email).await?.is_some() {
        return Err(format!("{email} is confirmed already").into());
    }
    let sign_ups = accounts.waiting_sign_ups(email).await?;
    let missing = || format!("{email} has no sign-up. `noughts user create` makes an account");
    let newest = sign_ups.first().ok_or_else(missing)?;
    // They share a salt, so the same hash means the same password, and the same person.
    if sign_ups.iter().any(|sign_up| sign_up.password_hash != newest.password_hash) {
        let advice = "one may be a stranger's. `noughts user create` replaces them with an account";
        return Err(format!("{email} has sign-ups with different passwords, and {advice}").into());
    }
    accounts.confirm_sign_up(newest.clone()).await?;
    Ok(format!("Confirmed {email}."))
}

#[derive(Serialize)]
struct User {
    email: String,
    status: &'static str,
    created_at: String,
    name: Name,
}

async fn list(listing: &Listing, store: &Store) -> CliResult {
    let user = |email: Email, status, created_at: Timestamp, name| User {
        email: email.to_string(),
        status,
        created_at: created_at.rfc3339_millis(),
        name,
    };
    let mut users = Vec::new();
    for Account { email, name, disabled, created_at, .. } in store.accounts().await? {
        users.push(user(email, if disabled { "disabled" } else { "active" }, created_at, name));
    }
    for sign_up in store.sign_ups().await? {
        users.push(user(sign_up.email, "unconfirmed", sign_up.created_at, sign_up.name));
    }
    let search = listing.search();
    users.retain(|user| search.matches(user.name.as_str()) || search.matches(&user.email));
    listing.print(&["email", "status", "created_at", "name"], &users)
}
