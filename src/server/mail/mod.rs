//! Mail: what it says, the queue that it waits in, and how it leaves.

mod messages;
mod outbox;
mod smtp;

pub use messages::{Letterhead, Message};
pub use outbox::Outbox;
pub use smtp::{Security, Smtp};

/// The log target under which mail is printed when there is no SMTP server. No filter turns it off.
pub const LOG_TARGET: &str = "noughts::mail";
