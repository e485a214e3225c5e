//! The tokens that move a guest's seat to another browser, in a room or a tournament.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Identity;
use crate::server::clock::Timestamp;
use crate::server::token::Hash;

const LIFETIME: Duration = Duration::from_mins(10);
/// Past this many, the oldest is forgotten.
const MAX_LINKS: usize = 20;

/// Each token, and when it runs out. Its JSON is stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeatLinks(Vec<(Hash, Timestamp)>);

impl SeatLinks {
    pub fn offer(&mut self, token: &Hash, now: Timestamp) {
        self.0.push((token.clone(), now + LIFETIME));
        self.0.drain(..self.0.len().saturating_sub(MAX_LINKS));
    }

    pub fn accepts(&self, token: &Hash, now: Timestamp) -> bool {
        self.0.iter().any(|(offered, ends)| offered == token && now < *ends)
    }

    /// Gives the seat to the visitor's browser, and voids every link to it.
    pub fn hand_over(&mut self, holder: &mut Identity, visitor: &Identity) {
        holder.cookie.clone_from(&visitor.cookie);
        self.0.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
