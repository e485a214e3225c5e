//! The tournament in a request's path.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use super::codes::{PathCode, look_up, wrong_code};
use super::visitor::Visitor;
use crate::server::clock::Timestamp;
use crate::server::identity::Identity;
use crate::server::input::Code;
use crate::server::live::{self, Handle, Snapshot, Subscription};
use crate::server::tournaments::{Action, Refusal, Rows, Tournament, YourTournament};
use crate::server::web::plumbing::{App, Problem, WebResult};

/// A tournament that the visitor may read, as it was when the request came.
pub struct OpenTournament {
    pub code: Code,
    pub visitor: Visitor,
    pub identity: Arc<Identity>,
    pub snapshot: Arc<Snapshot<Tournament>>,
    handle: Handle<Tournament>,
}

impl OpenTournament {
    pub fn view(&self) -> YourTournament {
        YourTournament::new(&self.snapshot.state, &self.snapshot.view, &self.identity, Rows::All)
    }

    pub async fn act(&mut self, action: Action) -> WebResult<YourTournament> {
        self.snapshot = self.handle.act(&self.identity, action).await?;
        Ok(self.view())
    }

    pub async fn subscribe(&self) -> WebResult<Subscription<Tournament>> {
        Ok(self.handle.subscribe(&self.identity).await?)
    }

    pub fn readable_until(&self, app: &App) -> Result<Option<Timestamp>, Refusal> {
        self.snapshot.state.readable_until(&self.identity, app.clock.now())
    }

    pub fn check_organiser(&self) -> Result<(), Refusal> {
        if self.snapshot.state.is_organiser(&self.identity) { Ok(()) } else { Err(Refusal::NotAllowed) }
    }
}

impl FromRequestParts<App> for OpenTournament {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let UncheckedTournament(tournament) = UncheckedTournament::from_request_parts(parts, app).await?;
        tournament.readable_until(app)?;
        Ok(tournament)
    }
}

/// A tournament that the visitor may not be allowed to read, unless they have a seat link to it.
pub struct UncheckedTournament(pub OpenTournament);

impl FromRequestParts<App> for UncheckedTournament {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> WebResult<Self> {
        let PathCode(code) = PathCode::from_request_parts(parts, app).await?;
        let visitor = Visitor::from_request_parts(parts, app).await?;
        let identity = Arc::new(visitor.identity(visitor.set_guest_cookie()));
        let code = code.ok_or_else(|| wrong_code(app, visitor.address, live::Error::<Refusal>::NotFound))?;
        let handle = app.tournaments.registry.handle(code);
        let belongs = |found: &Tournament| found.includes(&identity);
        let snapshot = look_up(app, visitor.address, &handle, &identity, belongs).await?;
        Ok(Self(OpenTournament { code, visitor, identity, snapshot, handle }))
    }
}
