//! The plain types that the store and the services share. Nothing here does I/O.

mod account;
mod identity;
mod mail;
mod seat_links;

pub use account::{Account, AccountId, SignUp};
pub use identity::{Identity, PlayerKey};
pub use mail::Mail;
pub use seat_links::SeatLinks;
