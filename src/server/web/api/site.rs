use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use crate::server::web::pages::Build;
use crate::server::web::plumbing::App;

#[derive(Serialize, ToSchema)]
pub struct Site {
    version: &'static str,
    name: String,
    /// An email address or a link, for reaching whoever runs the site. Null when it is not set.
    #[schema(required)]
    contact: Option<String>,
    /// Changes whenever the pages or their scripts do.
    build: String,
    /// Null when it is not set.
    #[schema(required)]
    public_url: Option<String>,
    /// With no public URL, the server's address on its network. Null if it does not listen there, or does not know it.
    #[schema(required)]
    network_url: Option<String>,
    /// `open` or `closed`.
    signup: &'static str,
    /// The mail domains that may sign up. With none, any may.
    signup_domains: Vec<String>,
    /// `smtp`, or `log` when mail is only printed in the server's log.
    mail: &'static str,
}

/// How this site is set up.
#[utoipa::path(get, path = "/site", tag = "site", responses((status = 200, description = "The site", body = Site)))]
pub async fn site(app: App) -> Json<Site> {
    Json(Site {
        version: env!("CARGO_PKG_VERSION"),
        name: app.config.site_name.as_str().to_owned(),
        contact: app.config.contact.as_ref().map(|contact| contact.text.clone()),
        signup_domains: app.config.signup_domains.clone(),
        build: Build::current().id.clone(),
        public_url: app.config.public_url.as_ref().map(ToString::to_string),
        network_url: app.config.network_url().map(|url| url.to_string()),
        signup: if app.config.signup_open { "open" } else { "closed" },
        mail: if app.config.smtp.is_some() { "smtp" } else { "log" },
    })
}
