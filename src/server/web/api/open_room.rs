//! The room in a request's path.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use super::codes::{PathCode, look_up, wrong_code};
use super::visitor::Visitor;
use crate::server::clock::Timestamp;
use crate::server::identity::Identity;
use crate::server::input::Code;
use crate::server::live::{self, Handle, Snapshot, Subscription};
use crate::server::rooms::{Action, Refusal, Room, SeatedRoom, Status};
use crate::server::tournaments::PUBLIC_AFTER_FINISH;
use crate::server::web::plumbing::{App, Problem, WebResult};

/// A room that was open when the request came.
pub struct OpenRoom {
    pub code: Code,
    pub visitor: Visitor,
    pub identity: Arc<Identity>,
    /// For a tournament's room, the earliest that the visitor can be shut out.
    pub readable_until: Option<Timestamp>,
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
        self.snapshot = self.handle.get(&self.identity).await?;
        Ok(self.view())
    }

    pub async fn subscribe(&self) -> WebResult<Subscription<Room>> {
        Ok(self.handle.subscribe(&self.identity).await?)
    }
}

impl FromRequestParts<App> for OpenRoom {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let PathCode(code) = PathCode::from_request_parts(parts, app).await?;
        let visitor = Visitor::from_request_parts(parts, app).await?;
        let identity = Arc::new(visitor.identity(visitor.set_guest_cookie()));
        let code = code.ok_or_else(|| wrong_code(app, visitor.address, live::Error::<Refusal>::NotFound))?;
        let handle = app.rooms.registry.handle(code);
        let is_open = |room: &Room| room.status() != Status::Closed;
        let is_seated = |room: &Room| is_open(room) && room.mark_of(&identity).is_some();
        let snapshot = look_up(app, visitor.address, &handle, &identity, is_seated).await?;
        let readable_until = readable_until(app, &snapshot.state, &identity).await?;
        if !is_open(&snapshot.state) {
            return Err(Problem::from(Refusal::RoomClosed).leading_to(snapshot.state.next_code()));
        }
        Ok(Self { code, visitor, identity, readable_until, handle, snapshot })
    }
}

/// A tournament's room is as private as the tournament.
async fn readable_until(app: &App, room: &Room, visitor: &Arc<Identity>) -> WebResult<Option<Timestamp>> {
    let Some(code) = room.tournament().filter(|_| room.mark_of(visitor).is_none()) else { return Ok(None) };
    let now = app.clock.now();
    // It cannot finish before its games do, so watching one costs no read of it.
    if room.status() == Status::Playing {
        return Ok(Some(now + PUBLIC_AFTER_FINISH));
    }
    match app.tournaments.registry.handle(code).get(visitor).await {
        Err(live::Error::NotFound) => Err(live::Error::<Refusal>::NotFound.into()),
        tournament => Ok(tournament?.state.readable_until(visitor, now)?),
    }
}
