//! What all routes share. Nothing here names a route or calls a service.

pub mod address;
pub mod close;
pub mod cookies;
pub mod envelope;
pub mod language;
pub mod layers;
pub mod limits;
pub mod listener;
pub mod origin;
pub mod problem;
pub mod protocol;
pub mod qr;
pub mod socket;
pub mod valid_json;

use std::ops::Deref;
use std::sync::Arc;

use axum::extract::{FromRequestParts, State};
use limits::Limits;
pub use problem::Problem;

use crate::server::Services;

pub type WebResult<T> = Result<T, Problem>;

/// The state of every handler.
#[derive(Clone, FromRequestParts)]
#[from_request(via(State))]
pub(in crate::server) struct App {
    services: Arc<Services>,
    pub limits: Arc<Limits>,
}

impl App {
    pub fn new(services: Arc<Services>) -> Self {
        Self { limits: Arc::new(Limits::new(&services.config, &services.clock)), services }
    }
}

impl Deref for App {
    type Target = Services;

    fn deref(&self) -> &Services {
        &self.services
    }
}
