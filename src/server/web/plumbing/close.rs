use tokio_tungstenite::tungstenite::error::{Error, ProtocolError};

/// Why a socket ends: a close code, and its reason.
#[derive(Clone, Copy, PartialEq)]
pub struct Close(pub u16, pub &'static str);

impl Close {
    pub const BAD_FRAME: Self = Self(1002, "not a valid frame");
    /// Never sent: the peer has left, or has stopped reading.
    pub const GONE: Self = Self(1006, "");
    pub const BAD_TEXT: Self = Self(1007, "not UTF-8");
    pub const TOO_FAST: Self = Self(1008, "too fast");
    pub const TOO_LARGE: Self = Self(1009, "too large");
    pub const RESTARTING: Self = Self(1012, "restarting");
    pub const SEAT_CHANGED: Self = Self(4403, "your seat or sign-in changed");
    pub const REPLACED: Self = Self(4409, "a newer connection has replaced this one");
}

impl From<axum::Error> for Close {
    fn from(error: axum::Error) -> Self {
        match error.into_inner().downcast_ref() {
            Some(Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => Self::GONE,
            Some(Error::Protocol(_)) => Self::BAD_FRAME,
            Some(Error::Utf8(_)) => Self::BAD_TEXT,
            Some(Error::Capacity(_)) => Self::TOO_LARGE,
            _ => Self::GONE,
        }
    }
}
