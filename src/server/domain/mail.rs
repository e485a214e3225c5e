use crate::server::clock::Timestamp;
use crate::server::input::Email;

pub struct Mail {
    pub id: String,
    pub email: Email,
    pub subject: String,
    pub body: String,
    /// When it is no longer worth sending.
    pub expires_at: Timestamp,
}
