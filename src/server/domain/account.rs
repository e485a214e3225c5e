use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::server::clock::Timestamp;
use crate::server::input::{Email, Name};
use crate::server::token::new_id;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AccountId(Arc<str>);

impl AccountId {
    pub fn generate() -> Self {
        new_id().into()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for AccountId {
    fn from(stored: String) -> Self {
        Self(stored.into())
    }
}

#[derive(Clone)]
pub struct Account {
    pub id: AccountId,
    pub email: Email,
    pub name: Name,
    pub password_hash: String,
    pub disabled: bool,
    pub created_at: Timestamp,
}

/// An account whose address has not been confirmed yet. One address can have several.
#[derive(Clone)]
pub struct SignUp {
    pub id: String,
    pub email: Email,
    pub name: Name,
    pub password_hash: String,
    pub created_at: Timestamp,
}
