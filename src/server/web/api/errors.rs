//! The status and code that each of our errors is answered with.

use axum::http::StatusCode;

use crate::server::accounts::AccountError;
use crate::server::input::InputError;
use crate::server::rooms::{CreateError, Refusal};
use crate::server::web::plumbing::Problem;
use crate::server::web::plumbing::valid_json::FieldError;
use crate::server::{StoreError, live, tournaments};

pub fn signed_out() -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, "signed_out", "Sign in first.")
}

/// The cause goes to the log, and never to the client.
impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        tracing::error!("the database failed: {error}");
        match error {
            StoreError::Busy => Self::unavailable("This site is very busy just now. Try again in a moment."),
            StoreError::Corrupt(_) => Self::new(
                StatusCode::INTERNAL_SERVER_ERROR,
                "unreadable",
                "This is stored in a form that the server cannot read. Tell whoever runs this site.",
            ),
            _ => Self::unavailable("The server cannot reach its database just now. Try again in a moment."),
        }
    }
}

impl From<live::Error<Refusal>> for Problem {
    fn from(error: live::Error<Refusal>) -> Self {
        let not_found = "No room has that code. Check it with whoever invited you.";
        let unreadable = "The server cannot read this room. Open a new one, and tell whoever runs this site.";
        match error {
            live::Error::NotFound => Self::new(StatusCode::NOT_FOUND, "room_not_found", not_found),
            live::Error::Refused(refusal) => refusal.into(),
            live::Error::Store(error @ StoreError::Corrupt(_)) => Self::from(error).with_detail(unreadable),
            live::Error::Store(error) => error.into(),
        }
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal {
            Refusal::NameNeeded => return Self::invalid_field("name", InputError::NameMissing),
            Refusal::RoomClosed => StatusCode::GONE,
            Refusal::NotAllowed | Refusal::Removed => StatusCode::FORBIDDEN,
            Refusal::BadSquare => StatusCode::UNPROCESSABLE_ENTITY,
            Refusal::BadSeatLink => StatusCode::BAD_REQUEST,
            Refusal::Stale
            | Refusal::NotPlaying
            | Refusal::NotFinished
            | Refusal::NotYourTurn
            | Refusal::SquareTaken
            | Refusal::LinesRemain
            | Refusal::TooSoon
            | Refusal::RoomFull
            | Refusal::TooManySpectators => StatusCode::CONFLICT,
        };
        Self::new(status, refusal.into(), refusal.to_string())
    }
}

impl From<CreateError> for Problem {
    fn from(error: CreateError) -> Self {
        match error {
            CreateError::TooManyRooms => Self::new(StatusCode::CONFLICT, "too_many_rooms", error.to_string()),
            CreateError::NoSuchAccount => signed_out(),
            CreateError::NothingToFollow => Self::invalid_field(
                "follows",
                FieldError::bad_value("Give follows as the code of a room that is open."),
            ),
            CreateError::Refused(refusal) => refusal.into(),
            CreateError::Store(error) => error.into(),
        }
    }
}

impl From<live::Error<tournaments::Refusal>> for Problem {
    fn from(error: live::Error<tournaments::Refusal>) -> Self {
        let not_found = "No tournament has that code. Check it with whoever runs it.";
        match error {
            live::Error::NotFound => Self::new(StatusCode::NOT_FOUND, "tournament_not_found", not_found),
            live::Error::Refused(refusal) => refusal.into(),
            live::Error::Store(error) => error.into(),
        }
    }
}

impl From<tournaments::Refusal> for Problem {
    fn from(refusal: tournaments::Refusal) -> Self {
        use tournaments::Refusal;

        let status = match refusal {
            Refusal::BadName(error) => return Self::invalid_field("name", error),
            Refusal::BadMinutes => {
                return Self::invalid_field("minutes", FieldError::bad_value(refusal.to_string()));
            }
            Refusal::NotAllowed | Refusal::Removed => StatusCode::FORBIDDEN,
            Refusal::BadSeatLink => StatusCode::BAD_REQUEST,
            Refusal::PlayerNotFound => StatusCode::NOT_FOUND,
            Refusal::TournamentEnded => StatusCode::GONE,
            Refusal::NameTaken
            | Refusal::TournamentFull
            | Refusal::TournamentLocked
            | Refusal::NotStarted
            | Refusal::AlreadyStarted
            | Refusal::TournamentOver
            | Refusal::TooFewPlayers
            | Refusal::TooManySpectators => StatusCode::CONFLICT,
        };
        Self::new(status, refusal.into(), refusal.to_string())
    }
}

impl From<tournaments::CreateError> for Problem {
    fn from(error: tournaments::CreateError) -> Self {
        use tournaments::CreateError;

        match error {
            CreateError::TooManyTournaments => {
                Self::new(StatusCode::CONFLICT, "too_many_tournaments", error.to_string())
            }
            CreateError::NotFinished => {
                Self::new(StatusCode::CONFLICT, "tournament_not_finished", error.to_string())
            }
            CreateError::SeriesFull => Self::new(StatusCode::CONFLICT, "series_full", error.to_string()),
            CreateError::NoSuchAccount => signed_out(),
            CreateError::Store(error) => error.into(),
        }
    }
}

impl From<AccountError> for Problem {
    fn from(error: AccountError) -> Self {
        let (status, code) = match error {
            AccountError::BadCredentials => (StatusCode::UNAUTHORIZED, "bad_credentials"),
            AccountError::BadToken => (StatusCode::BAD_REQUEST, "bad_token"),
            AccountError::AlreadyConfirmed => (StatusCode::CONFLICT, "already_confirmed"),
            AccountError::EmailTaken => (StatusCode::CONFLICT, "email_taken"),
            AccountError::Unconfirmed => (StatusCode::FORBIDDEN, "unconfirmed"),
            AccountError::Disabled => (StatusCode::FORBIDDEN, "disabled"),
            AccountError::SignUpClosed => (StatusCode::FORBIDDEN, "signup_closed"),
            AccountError::DomainNotAllowed(_) => (StatusCode::FORBIDDEN, "domain_not_allowed"),
            AccountError::TooManyAttempts(wait) => return Self::rate_limited("wrong passwords", wait),
            AccountError::Busy => return Self::unavailable(error.to_string()),
            AccountError::Store(error) => return error.into(),
        };
        Self::new(status, code, error.to_string())
    }
}
