//! A file that is served in the visitor's language, and made in each when that is first asked for.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use axum::http::header::VARY;
use axum::http::{HeaderMap, HeaderValue};
use axum::response::Response;
use axum::routing::{MethodRouter, get};

use crate::server::language::{LANGUAGES, Language};
use crate::server::web::plumbing::App;
use crate::server::web::plumbing::language::{Accepted, Chosen};
use crate::server::web::plumbing::resource::Resource;

#[derive(Clone)]
pub struct Translated {
    make: Arc<dyn Fn(&'static Language) -> Resource + Send + Sync>,
    made: Arc<HashMap<&'static str, OnceLock<Resource>>>,
}

impl Translated {
    /// The end of `file` gives the media type.
    pub fn new(
        file: &'static str,
        text: impl Fn(&'static Language) -> String + Send + Sync + 'static,
    ) -> Self {
        Self {
            make: Arc::new(move |language| Resource::new(file, text(language).into())),
            made: Arc::new(LANGUAGES.iter().map(|language| (language.tag, OnceLock::new())).collect()),
        }
    }

    pub fn respond(
        &self,
        Chosen(chosen): Chosen,
        Accepted(accepted): Accepted,
        request: &HeaderMap,
    ) -> Response {
        let language = chosen.unwrap_or(accepted);
        let resource = self.made[language.tag].get_or_init(|| (self.make)(language));
        let mut response = resource.respond(request, "no-cache");
        response.headers_mut().append(VARY, HeaderValue::from_static("accept-language, cookie"));
        response
    }

    pub fn route(self) -> MethodRouter<App> {
        get(async move |chosen, accepted, request: HeaderMap| self.respond(chosen, accepted, &request))
    }
}
