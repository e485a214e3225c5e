//! The room in a request's path, behind the limit on guessing codes.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;

use super::visitor::Visitor;
use super::{App, Problem};
use crate::server::input::Code;
use crate::server::rooms::{Action, Attachment, Identity, RoomError, RoomHandle, Seat, SeatedRoom, Snapshot};

/// A room that was open when the request came.
pub struct Target {
    pub code: Code,
    pub visitor: Visitor,
    identity: Arc<Identity>,
    room: RoomHandle,
    found: Arc<Snapshot>,
}

impl Target {
    pub fn look(&self) -> SeatedRoom {
        self.found.seen_by(&self.identity)
    }

    pub async fn act(&self, action: Action) -> Result<SeatedRoom, Problem> {
        Ok(self.room.act(&self.identity, action).await?.seen_by(&self.identity))
    }

    pub async fn attach(&self) -> Result<Attachment, Problem> {
        Ok(self.room.attach(&self.identity).await?)
    }
}

impl FromRequestParts<App> for Target {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let visitor = Visitor::from_request_parts(parts, app).await?;
        let identity = Arc::new(visitor.identity());
        let (limit, address) = (&app.limits.wrong_codes, visitor.address);
        let wrong_code = || limit.take(address).err().unwrap_or_else(|| RoomError::NotFound.into());
        let code =
            Path::<String>::from_request_parts(parts, app).await.ok().and_then(|code| Code::parse(&code));
        let code = code.ok_or_else(wrong_code)?;
        let room = app.rooms.open(code);

        // Past the limit a right guess must look like a wrong one, but players keep their seats.
        // The limit is asked after the look-up, so that guesses sent together gain nothing.
        let found = room.look().await;
        match &found {
            Err(RoomError::NotFound) => return Err(wrong_code()),
            Ok(snapshot) if snapshot.seat_of(&identity) != Seat::Spectator => {}
            _ => limit.check(address)?,
        }
        Ok(Self { code, visitor, identity, room, found: found? })
    }
}
