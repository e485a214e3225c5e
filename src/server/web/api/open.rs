//! The room or tournament in a request's path, behind the limits on requests and on guessing codes.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use serde::{Deserialize, Serialize};

use super::codes::{PathCode, admit_stranger, wrong_code};
use super::visitor::Visitor;
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::input::Code;
use crate::server::live::{Arrival, Error, Handle, LiveResult, Snapshot, Subscription};
use crate::server::web::plumbing::limits::{Role, SeatKey};
use crate::server::web::plumbing::protocol::Protocol;
use crate::server::web::plumbing::{App, Problem, WebResult};

/// What the routes need to know of a kind of state that has a code.
pub trait Resource: Protocol {
    /// What a request is answered with.
    type Reply: Serialize + Send;

    /// What its page's path begins with.
    const PAGE: &str;

    fn handle(app: &App, code: Code) -> Handle<Self>;
    /// `None` for a stranger, who may be guessing the code.
    fn role_of(&self, visitor: &Identity) -> Option<Role>;
    /// The tournament that this is, or is a game of.
    fn tournament_code(&self, own_code: Code) -> Option<Code>;
    /// Refuses a visitor who may not read it, or gives the earliest that they can be shut out.
    fn readable_until(
        &self,
        app: &App,
        visitor: &Arc<Identity>,
    ) -> impl Future<Output = WebResult<Option<Timestamp>>> + Send;
    fn reply(snapshot: &Snapshot<Self>, visitor: &Identity) -> Self::Reply;
    /// What a poll is answered with, which is what a socket is sent.
    fn update(snapshot: &Snapshot<Self>, visitor: &Identity) -> Self::Reply {
        Self::reply(snapshot, visitor)
    }
}

/// A state that the visitor may read, as it was when the request came.
pub struct Open<M: Resource> {
    pub code: Code,
    pub visitor: Visitor,
    pub identity: Arc<Identity>,
    pub snapshot: Arc<Snapshot<M>>,
    pub readable_until: Option<Timestamp>,
    /// `None` for a stranger.
    pub seat: Option<SeatKey>,
    pub is_watching: bool,
    handle: Handle<M>,
    app: App,
}

#[derive(Deserialize)]
struct Params {
    watch: bool,
}

/// One that costs a seated visitor no read of the database. It suits a command, whose save finds out a stale copy.
pub struct Cached<M: Resource>(pub Open<M>);

/// One that the visitor may not be allowed to read, unless they have a seat link to it.
pub struct Unchecked<M: Resource>(pub Open<M>);

impl<M: Resource> Open<M> {
    pub fn state(&self) -> &M {
        &self.snapshot.state
    }

    pub fn reply(&self) -> M::Reply {
        M::reply(&self.snapshot, &self.identity)
    }

    pub async fn act(&mut self, action: M::Action) -> WebResult<M::Reply> {
        if let Some(seat) = self.seat {
            M::check_rate(&action, seat, &self.app.limits)?;
        }
        self.snapshot = self.handle.act(&self.identity, action).await.map_err(M::problem)?;
        Ok(self.reply())
    }

    /// The state after a change that did not go through its task.
    pub async fn refresh(&mut self) -> WebResult<M::Reply> {
        self.snapshot = self.handle.get(&self.identity).await.map_err(M::problem)?;
        Ok(self.reply())
    }

    pub async fn subscribe(&self) -> WebResult<Subscription<M>> {
        let arrival = Arrival { address: self.visitor.address, is_watching: self.is_watching };
        self.handle.subscribe(&self.identity, arrival).await.map_err(M::problem)
    }

    /// Refuses a visitor who may not read it.
    pub async fn checked(self) -> WebResult<Self> {
        let readable_until = self.state().readable_until(&self.app, &self.identity).await?;
        Ok(Self { readable_until, ..self })
    }

    /// Reads the state afresh, unless the visitor has a seat in the task's copy, and that has `known_version`.
    pub async fn find(parts: &mut Parts, app: &App, known_version: Option<i64>) -> WebResult<Self> {
        let PathCode(code) = PathCode::from_request_parts(parts, app).await?;
        let visitor = Visitor::from_request_parts(parts, app).await?;
        let is_watching = Query::<Params>::try_from_uri(&parts.uri).is_ok_and(|params| params.watch);
        Ok(Self { is_watching, ..Self::by_code(app, visitor, code, known_version).await? })
    }

    /// As [`Self::find`], for a code that is not in the path.
    pub async fn by_code(
        app: &App,
        visitor: Visitor,
        code: Option<Code>,
        known_version: Option<i64>,
    ) -> WebResult<Self> {
        let identity = Arc::new(visitor.identity(visitor.set_guest_cookie()));
        let address = visitor.address;
        let not_found = || wrong_code(app, address, M::problem(Error::NotFound));
        let code = code.ok_or_else(not_found)?;

        let handle = M::handle(app, code);
        let snapshot = match look_up(&handle, &identity, known_version).await {
            Ok(snapshot) => snapshot,
            Err(Error::NotFound) => return Err(not_found()),
            Err(error) => {
                return Err(app.limits.wrong_codes.check(address).err().unwrap_or_else(|| M::problem(error)));
            }
        };
        let seat = snapshot.state.role_of(&identity).map(|role| SeatKey(code, role));
        match seat {
            Some(seat) => {
                app.limits.seat_requests.take(seat).or_else(|_| app.limits.requests.take(address))?
            }
            None => admit_stranger(app, address, snapshot.state.tournament_code(code)).await?,
        }
        Ok(Self {
            code,
            visitor,
            identity,
            snapshot,
            readable_until: None,
            seat,
            is_watching: false,
            handle,
            app: app.clone(),
        })
    }
}

async fn look_up<M: Resource>(
    handle: &Handle<M>,
    visitor: &Arc<Identity>,
    known_version: Option<i64>,
) -> LiveResult<Arc<Snapshot<M>>, M> {
    if let Some(version) = known_version {
        let copy = handle.cached(visitor).await?;
        if copy.state.version() >= version && copy.state.role_of(visitor).is_some() {
            return Ok(copy);
        }
    }
    handle.get(visitor).await
}

impl<M: Resource> FromRequestParts<App> for Open<M> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        Self::find(parts, app, None).await?.checked().await
    }
}

impl<M: Resource> FromRequestParts<App> for Cached<M> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        Open::find(parts, app, Some(0)).await?.checked().await.map(Self)
    }
}

impl<M: Resource> FromRequestParts<App> for Unchecked<M> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        Open::find(parts, app, None).await.map(Self)
    }
}
