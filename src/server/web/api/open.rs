//! The room or tournament in a request's path, behind the limit on guessing codes.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use super::codes::{PathCode, wrong_code};
use super::visitor::Visitor;
use crate::server::clock::Timestamp;
use crate::server::domain::Identity;
use crate::server::input::Code;
use crate::server::live::{Error, Handle, Snapshot, Subscription};
use crate::server::web::plumbing::socket::Protocol;
use crate::server::web::plumbing::{App, Problem, WebResult};

/// What the routes need to know of a kind of state that has a code.
pub trait Resource: Protocol {
    /// What a request is answered with.
    type Reply;

    /// What its page's path begins with.
    const PAGE: &str;

    fn handle(app: &App, code: Code) -> Handle<Self>;
    /// Whether the visitor has a place here, and so is not guessing.
    fn belongs(&self, visitor: &Identity) -> bool;
    /// Refuses a visitor who may not read it, or gives the earliest that they can be shut out.
    fn readable_until(
        &self,
        app: &App,
        visitor: &Arc<Identity>,
    ) -> impl Future<Output = WebResult<Option<Timestamp>>> + Send;
    fn reply(snapshot: &Snapshot<Self>, visitor: &Identity) -> Self::Reply;
}

/// A state that the visitor may read, as it was when the request came.
pub struct Open<M: Resource> {
    pub code: Code,
    pub visitor: Visitor,
    pub identity: Arc<Identity>,
    pub snapshot: Arc<Snapshot<M>>,
    pub readable_until: Option<Timestamp>,
    handle: Handle<M>,
}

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
        self.snapshot = self.handle.act(&self.identity, action).await.map_err(M::problem)?;
        Ok(self.reply())
    }

    /// The state after a change that did not go through its task.
    pub async fn refresh(&mut self) -> WebResult<M::Reply> {
        self.snapshot = self.handle.get(&self.identity).await.map_err(M::problem)?;
        Ok(self.reply())
    }

    pub async fn subscribe(&self) -> WebResult<Subscription<M>> {
        self.handle.subscribe(&self.identity).await.map_err(M::problem)
    }
}

impl<M: Resource> FromRequestParts<App> for Open<M> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let Unchecked(open) = Unchecked::<M>::from_request_parts(parts, app).await?;
        Ok(Self { readable_until: open.state().readable_until(app, &open.identity).await?, ..open })
    }
}

impl<M: Resource> FromRequestParts<App> for Unchecked<M> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let PathCode(code) = PathCode::from_request_parts(parts, app).await?;
        let visitor = Visitor::from_request_parts(parts, app).await?;
        let identity = Arc::new(visitor.identity(visitor.set_guest_cookie()));
        let not_found = || wrong_code(app, visitor.address, M::problem(Error::NotFound));
        let code = code.ok_or_else(not_found)?;

        // Past the limit a right guess must look like a wrong one. The limit is asked after the look-up, so that
        // guesses sent together gain nothing.
        let handle = M::handle(app, code);
        let found = handle.get(&identity).await;
        match &found {
            Err(Error::NotFound) => return Err(not_found()),
            Ok(snapshot) if snapshot.state.belongs(&identity) => {}
            _ => app.limits.wrong_codes.check(visitor.address)?,
        }
        let snapshot = found.map_err(M::problem)?;
        Ok(Self(Open { code, visitor, identity, snapshot, readable_until: None, handle }))
    }
}
