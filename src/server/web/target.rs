//! The room in a request's path, behind the limit on guessing codes.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;

use super::visitor::Visitor;
use super::{App, Problem};
use crate::server::input::Code;
use crate::server::rooms::{Action, Attachment, Identity, RoomError, RoomHandle, Seat, SeatedRoom};

pub struct Target {
    pub code: Code,
    pub visitor: Visitor,
    pub identity: Arc<Identity>,
    room: RoomHandle,
    app: App,
}

impl Target {
    pub async fn look(&self) -> Result<SeatedRoom, Problem> {
        Ok(self.room.look().await.map_err(|error| self.refuse(error))?.seen_by(&self.identity))
    }

    pub async fn act(&self, action: Action) -> Result<SeatedRoom, Problem> {
        Ok(self
            .room
            .act(&self.identity, action)
            .await
            .map_err(|error| self.refuse(error))?
            .seen_by(&self.identity))
    }

    pub async fn attach(&self) -> Result<Attachment, Problem> {
        self.room.attach(&self.identity).await.map_err(|error| self.refuse(error))
    }

    fn refuse(&self, error: RoomError) -> Problem {
        if error == RoomError::NotFound { wrong_code(&self.app, &self.visitor) } else { error.into() }
    }
}

fn wrong_code(app: &App, visitor: &Visitor) -> Problem {
    app.limits.wrong_codes.take(visitor.address).err().unwrap_or_else(|| RoomError::NotFound.into())
}

impl FromRequestParts<App> for Target {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let visitor = Visitor::from_request_parts(parts, app).await?;
        let identity = Arc::new(visitor.identity());
        let code =
            Path::<String>::from_request_parts(parts, app).await.ok().and_then(|code| Code::parse(&code));
        let code = code.ok_or_else(|| wrong_code(app, &visitor))?;
        let room = app.rooms.open(code);

        // Past the limit a right guess must look like a wrong one, but players keep their seats.
        if let Err(limited) = app.limits.wrong_codes.check(visitor.address) {
            match room.look().await {
                Ok(snapshot) if snapshot.seat_of(&identity) != Seat::Spectator => {}
                _ => return Err(limited),
            }
        }
        Ok(Self { code, visitor, identity, room, app: app.clone() })
    }
}
