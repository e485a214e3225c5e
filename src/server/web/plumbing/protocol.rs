//! What sockets and polls need to know of each kind of state.

use std::time::Duration;

use serde::de::DeserializeOwned;

use super::close::Close;
use super::limits::{Limits, SeatKey};
use super::{Problem, WebResult};
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::live::{self, Snapshot, StateMachine, Subscription};

pub trait Protocol: StateMachine {
    type Command: DeserializeOwned + Send;

    /// It must be well inside the minute after which proxies drop a quiet socket.
    const PING_INTERVAL: Duration;
    /// In bytes, for a message from the client.
    const MAX_MESSAGE: usize;

    /// What is sent before the first state.
    fn hello(&self, visitor: &Identity, now: Timestamp) -> Option<String>;
    /// The `state` message. `is_last` if the visitor's seat has changed, so that the socket is about to close.
    fn message(snapshot: &Snapshot<Self>, visitor: &Identity, seat: Self::Seat, is_last: bool) -> String;
    /// The least time from one state to the next, for a visitor who was last sent `previous`.
    fn pace(&self, previous: &Self, seat: Self::Seat) -> Duration;
    /// If the change from `previous` calls for a ping at once, how long the peer has to answer it.
    fn pong_timeout(&self, _previous: &Self, _seat: Self::Seat) -> Option<Duration> {
        None
    }
    /// `None` for a ping, which the socket answers itself.
    fn action(command: Self::Command) -> Option<Self::Action>;
    /// Refuses an action that its seat has sent too often, over all its connections.
    fn check_rate(_action: &Self::Action, _seat: SeatKey, _limits: &Limits) -> WebResult<()> {
        Ok(())
    }
    fn problem(error: live::Error<Self::Refusal>) -> Problem;
    /// Whether the subscription still holds once it has been sent this state.
    fn check_open(&self, subscription: &Subscription<Self>) -> Result<(), Close>;
}
