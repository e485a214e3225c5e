//! What people type, parsed into types at the edge.

mod code;
mod contact;
mod email;
mod error;
mod likeness;
mod name;
mod password;
mod public_url;
mod rudeness;
mod search;

pub use code::Code;
pub use contact::Contact;
pub use email::Email;
pub use error::InputError;
pub use likeness::Likeness;
pub use name::Name;
pub use password::Password;
pub use public_url::PublicUrl;
pub use search::Search;
