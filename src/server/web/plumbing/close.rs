//! Why a socket ends, and the close code that says so.

use axum::extract::ws::CloseFrame;
use tokio_tungstenite::tungstenite::error::{Error, ProtocolError};

#[derive(Clone, Copy)]
pub enum Close {
    /// The peer has left, or is not worth telling.
    Gone,
    BadFrame,
    BadText,
    TooFast,
    TooLarge,
    Restarting,
    SeatChanged,
    /// What the socket follows will never change again.
    Ended(&'static str),
}

impl Close {
    pub fn frame(self) -> Option<CloseFrame> {
        let (code, reason) = match self {
            Self::Gone => return None,
            Self::BadFrame => (1002, "not a valid frame"),
            Self::BadText => (1007, "not UTF-8"),
            Self::TooFast => (1008, "too fast"),
            Self::TooLarge => (1009, "too large"),
            Self::Restarting => (1012, "restarting"),
            Self::SeatChanged => (4403, "your seat or sign-in changed"),
            Self::Ended(reason) => (4410, reason),
        };
        Some(CloseFrame { code, reason: reason.into() })
    }
}

impl From<axum::Error> for Close {
    fn from(error: axum::Error) -> Self {
        match error.into_inner().downcast_ref() {
            Some(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => Self::Gone,
            Some(Error::Protocol(_)) => Self::BadFrame,
            Some(Error::Utf8(_)) => Self::BadText,
            Some(Error::Capacity(_)) => Self::TooLarge,
            _ => Self::Gone,
        }
    }
}
