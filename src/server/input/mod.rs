//! What people type, parsed into types at the edge. Each error is a sentence for the person.

mod code;
mod email;
mod name;
mod password;
mod public_url;

pub use code::Code;
pub use email::Email;
pub use name::Name;
pub use password::Password;
pub use public_url::PublicUrl;
