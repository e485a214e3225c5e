//! The room in a request's path, behind the limit on guessing codes.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;

use super::visitor::Visitor;
use crate::server::identity::Identity;
use crate::server::input::Code;
use crate::server::live::{self, Handle, Snapshot, Subscription};
use crate::server::rooms::{Action, Refusal, Room, SeatedRoom, Status};
use crate::server::web::plumbing::{App, Problem, WebResult};

/// A room that was open when the request came.
pub struct OpenRoom {
    pub code: Code,
    pub visitor: Visitor,
    pub identity: Arc<Identity>,
    handle: Handle<Room>,
    snapshot: Arc<Snapshot<Room>>,
}

impl OpenRoom {
    pub fn state(&self) -> &Room {
        &self.snapshot.state
    }

    pub fn view(&self) -> SeatedRoom {
        SeatedRoom::new(&self.snapshot.state, self.snapshot.presence, &self.identity)
    }

    pub async fn act(&mut self, action: Action) -> WebResult<SeatedRoom> {
        self.snapshot = self.handle.act(&self.identity, action).await?;
        Ok(self.view())
    }

    /// The room after a change that did not go through its task.
    pub async fn refresh(&mut self) -> WebResult<SeatedRoom> {
        self.snapshot = self.handle.get().await?;
        Ok(self.view())
    }

    pub async fn subscribe(&self) -> WebResult<Subscription<Room>> {
        Ok(self.handle.subscribe(&self.identity).await?)
    }
}

impl FromRequestParts<App> for OpenRoom {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let path = Path::<String>::from_request_parts(parts, app).await;
        let code = path.ok().and_then(|code| Code::parse(&code));
        let room = code.map(|code| (code, app.rooms.registry.handle(code)));
        let opening = Self::open(parts, app, room.clone());
        match room {
            Some((_, handle)) => {
                handle.prepare(opening, |opened| opened.as_ref().is_err_and(Problem::is_unavailable)).await
            }
            None => opening.await,
        }
    }
}

impl OpenRoom {
    async fn open(parts: &mut Parts, app: &App, room: Option<(Code, Handle<Room>)>) -> WebResult<Self> {
        let visitor = Visitor::from_request_parts(parts, app).await?;
        let identity = Arc::new(visitor.identity(visitor.set_guest_cookie()));
        let limit = &app.limits.wrong_codes;
        let wrong_code = || limit.take(visitor.address).err().unwrap_or_else(|| live::Error::NotFound.into());
        let (code, handle) = room.ok_or_else(wrong_code)?;

        // Past the limit a right guess must look like a wrong one, but players keep their seats.
        // The limit is asked after the look-up, so that guesses sent together gain nothing.
        let found = handle.get().await;
        let is_open = |room: &Room| room.status() != Status::Closed;
        match &found {
            Err(live::Error::NotFound) => return Err(wrong_code()),
            Ok(snapshot) if is_open(&snapshot.state) && snapshot.state.mark_of(&identity).is_some() => {}
            _ => limit.check(visitor.address)?,
        }
        let snapshot = found?;
        if !is_open(&snapshot.state) {
            return Err(Problem::from(Refusal::RoomClosed).leading_to(snapshot.state.next_code()));
        }
        Ok(Self { code, visitor, identity, handle, snapshot })
    }
}
