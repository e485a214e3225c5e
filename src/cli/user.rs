use std::io::{self, Write};
use std::sync::Arc;

use clap::{Args, Subcommand};

use super::{CliResult, existing_store};
use crate::server::accounts::{AccountError, Accounts};
use crate::server::cascade::Cascade;
use crate::server::input::{Email, Name, Password};
use crate::server::mail::Outbox;
use crate::server::store::{Account, Store};
use crate::server::token::new_id;
use crate::server::{Clock, Config};

#[derive(Subcommand)]
pub enum Command {
    /// Make a confirmed account, with no mail. It works when sign-up is closed
    Create {
        #[arg(value_parser = Email::parse)]
        email: Email,
        /// The name that other players see
        #[arg(long, value_parser = Name::parse)]
        name: Name,
        #[command(flatten)]
        password: NewPassword,
    },
    /// List the accounts, then the sign-ups that wait for confirmation
    List,
    /// Confirm a sign-up without its link
    ///
    /// Anyone can sign up with any address, so first ask its owner whether they did.
    Confirm(Address),
    /// Give an account a new password, and end its sign-ins
    ResetPassword {
        #[arg(value_parser = Email::parse)]
        email: Email,
        #[command(flatten)]
        password: NewPassword,
    },
    /// End an account's sign-ins and refuse new ones. Its data stays
    Disable(Address),
    /// Let a disabled account sign in again
    Enable(Address),
    /// Delete an account or a sign-up for good, and close its rooms
    Delete(Address),
}

#[derive(Args)]
pub struct Address {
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
        let line = io::stdin().lines().next().transpose()?.unwrap_or_default();
        Ok((Password::choose(line.trim_start_matches('\u{feff}'))?, String::new()))
    }
}

pub async fn run(command: Command, config: &Config) -> CliResult {
    let store = match command {
        // The first account may come before the first start.
        Command::Create { .. } => {
            if config.database.must_exist().is_err() {
                eprintln!("Making a new database: {}. Start the server with the same one.", config.database);
            }
            Store::open(&config.database).await?
        }
        _ => existing_store(config).await?,
    };
    let outbox = Arc::new(Outbox::new(store.clone(), Clock::default(), None));
    let accounts = Accounts::new(store.clone(), Clock::default(), outbox, config);
    let report = execute(command, &store, &accounts).await;
    store.close().await;
    Ok(writeln!(io::stdout(), "{}", report?)?)
}

async fn execute(command: Command, store: &Store, accounts: &Accounts) -> CliResult<String> {
    Ok(match command {
        Command::Create { email, name, password } => {
            let (password, told) = password.get()?;
            match accounts.create(email.clone(), name, &password).await {
                Err(AccountError::AlreadyConfirmed) => Err(format!("{email} has an account already"))?,
                created => format!("Made the account {}.{told}", created?.email),
            }
        }
        Command::List => list(store).await?,
        Command::Confirm(Address { email }) => confirm(&email, store, accounts).await?,
        Command::ResetPassword { email, password } => {
            let account = find(&email, store).await?;
            let (password, told) = password.get()?;
            accounts.set_password(account, &password).await?;
            format!("Changed the password of {email}, and ended its sign-ins.{told}")
        }
        Command::Disable(Address { email }) => {
            store.set_disabled(&find(&email, store).await?.id, true).await?;
            format!("Disabled {email}, and ended its sign-ins.")
        }
        Command::Enable(Address { email }) => {
            store.set_disabled(&find(&email, store).await?.id, false).await?;
            format!("Enabled {email}.")
        }
        Command::Delete(Address { email }) => {
            let was_a_sign_up =
                store.account(&email).await?.is_none() && store.delete_sign_ups_for(&email).await? > 0;
            let cascade = Cascade::new(store.clone(), Clock::default());
            let is_finished = was_a_sign_up || cascade.delete(&find(&email, store).await?).await?.await?;
            let rest = " Some of its rooms or games could not be changed yet: the server will see to them.";
            format!("Deleted {email}.{}", if is_finished { "" } else { rest })
        }
    })
}

async fn find(email: &Email, store: &Store) -> CliResult<Account> {
    let missing = || format!("{email} has no account. `noughts user list` shows them all").into();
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

async fn list(store: &Store) -> CliResult<String> {
    let mut rows = Vec::new();
    for Account { email, name, disabled, created_at, .. } in store.accounts().await? {
        rows.push((email, if disabled { "disabled" } else { "active" }, created_at, name));
    }
    for sign_up in store.sign_ups().await? {
        rows.push((sign_up.email, "unconfirmed", sign_up.created_at, sign_up.name));
    }
    let width = rows.iter().map(|(email, ..)| email.as_str().len()).max().unwrap_or(0).max("EMAIL".len());
    let lines = rows.iter().map(|(email, status, created_at, name)| {
        format!("\n{email:width$}  {status:11}  {:10.10}  {}", created_at.rfc3339(), name.as_str())
    });
    Ok(format!("{:width$}  {:11}  {:10}  NAME{}", "EMAIL", "STATUS", "CREATED", lines.collect::<String>()))
}
