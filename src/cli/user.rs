use std::io;

use clap::{Args, Subcommand};

use super::listing::Listing;
use super::{CliResult, remark, say, with_admin};
use crate::server::Config;
use crate::server::admin::Admin;
use crate::server::input::{Email, Name, Password};
use crate::server::token::new_id;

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
    /// Change an account's address without a link. The old one is told by mail
    SetEmail {
        /// The account's address
        #[arg(value_parser = Email::parse)]
        old: Email,
        /// Its new address
        #[arg(value_parser = Email::parse)]
        new: Email,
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
        let line = io::stdin().lines().next().unwrap_or(Ok(String::new()));
        let line = line.map_err(|error| format!("cannot read standard input: {error}"))?;
        Ok((Password::choose(line.trim_start_matches('\u{feff}'))?, String::new()))
    }
}

pub async fn run(command: Command, config: &Config) -> CliResult {
    // The first account may come before the first start.
    if matches!(command, Command::Create { .. }) && config.database.must_exist().is_err() {
        remark(format!("Making a new database: {}. Start the server with the same one.", config.database));
        Admin::open(config).await?.close().await;
    }
    with_admin(config, async |admin| execute(command, admin).await).await
}

async fn execute(command: Command, admin: &Admin) -> CliResult {
    say(match command {
        Command::Create { email, name, password } => {
            let (password, told) = password.get()?;
            format!("Made the account {}.{told}", admin.create_user(&email, name, &password).await?.email)
        }
        Command::List(listing) => {
            let users = admin.list_users(&listing.search()).await?;
            return listing.print(&["email", "status", "created_at", "name"], &users);
        }
        Command::Rename { email, name } => {
            let taken = admin.rename_user(&email, &name).await?;
            if !taken.is_empty() {
                let advice =
                    "someone has that name already. Give it another there with `noughts tournament rename`";
                return Err(
                    format!("renamed {email}, but not in the tournaments {taken:?}, where {advice}").into()
                );
            }
            format!("Renamed {email} to {}.", name.as_str())
        }
        Command::SetEmail { old, new } => {
            admin.set_email(&old, &new).await?;
            format!("Changed the address of {old} to {new}.")
        }
        Command::Confirm(Address { email }) => {
            admin.confirm_user(&email).await?;
            format!("Confirmed {email}.")
        }
        Command::ResetPassword { email, password } => {
            let account = admin.account(&email).await?;
            let (password, told) = password.get()?;
            admin.set_password(account, &password).await?;
            format!("Changed the password of {email}, and ended its sign-ins.{told}")
        }
        Command::Disable(Address { email }) => {
            let rooms = admin.disable_user(&email).await?;
            format!("Disabled {email}, and ended its sign-ins. Rooms closed or left: {rooms}.")
        }
        Command::Enable(Address { email }) => {
            admin.enable_user(&email).await?;
            format!("Enabled {email}.")
        }
        Command::Delete(Address { email }) => {
            let is_finished = admin.delete_user(&email).await?;
            let rest = " Some of its rooms or games could not be changed yet: the server will see to them.";
            format!("Deleted {email}.{}", if is_finished { "" } else { rest })
        }
    })
}
