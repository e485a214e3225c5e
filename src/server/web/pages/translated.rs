//! A file that is made at start-up in each language, and served in the visitor's.

use std::collections::HashMap;
use std::sync::Arc;

use axum::http::header::VARY;
use axum::http::{HeaderMap, HeaderValue};
use axum::response::Response;
use axum::routing::{MethodRouter, get};

use crate::server::language::{LANGUAGES, Language};
use crate::server::web::plumbing::App;
use crate::server::web::plumbing::language::{Accepted, Chosen};
use crate::server::web::plumbing::resource::Resource;

#[derive(Clone)]
pub struct Translated(Arc<HashMap<&'static str, Resource>>);

impl Translated {
    /// The end of `file` gives the media type.
    pub fn new(file: &str, text: impl Fn(&'static Language) -> String) -> Self {
        let resource =
            |language: &'static Language| (language.tag, Resource::new(file, text(language).into()));
        Self(Arc::new(LANGUAGES.iter().map(resource).collect()))
    }

    pub fn respond(
        &self,
        Chosen(chosen): Chosen,
        Accepted(accepted): Accepted,
        request: &HeaderMap,
    ) -> Response {
        let mut response = self.0[chosen.unwrap_or(accepted).tag].respond(request, "no-cache");
        response.headers_mut().append(VARY, HeaderValue::from_static("accept-language, cookie"));
        response
    }

    pub fn route(self) -> MethodRouter<App> {
        get(async move |chosen, accepted, request: HeaderMap| self.respond(chosen, accepted, &request))
    }
}
