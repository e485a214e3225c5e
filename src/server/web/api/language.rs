//! The language chosen for a browser's pages. It is a cookie, so that a page is right before its first paint.

use std::time::Duration;

use axum::http::StatusCode;
use axum::{Extension, Json};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::server::clock::DAY;
use crate::server::language::Language;
use crate::server::web::plumbing::WebResult;
use crate::server::web::plumbing::cookies::{Cookies, LANGUAGE};
use crate::server::web::plumbing::language::Chosen;
use crate::server::web::plumbing::valid_json::{FieldError, ValidJson, field};

/// The longest that browsers keep a cookie.
const CHOICE_LIFETIME: Duration = DAY.saturating_mul(400);

#[derive(Serialize, ToSchema)]
pub struct Languages {
    /// Null unless one has been chosen. Pages then follow `Accept-Language`.
    #[schema(required)]
    chosen: Option<&'static str>,
    /// Their tags. Any release may add one.
    languages: Vec<&'static str>,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct LanguageForm {
    #[schema(required, example = "de")]
    language: String,
}

/// The site's languages, and the one chosen in this browser.
#[utoipa::path(get, path = "/language", tag = "site", responses((status = 200, description = "The languages", body = Languages)))]
pub async fn languages(Chosen(chosen): Chosen) -> Json<Languages> {
    let languages = Language::real().map(Language::tag).collect();
    Json(Languages { chosen: chosen.map(Language::tag), languages })
}

/// Choose the language of this browser's pages.
#[utoipa::path(put, path = "/language", tag = "site", request_body = LanguageForm, responses((status = 204, description = "Chosen")))]
pub async fn choose_language(
    cookies: Extension<Cookies>,
    ValidJson(form): ValidJson<LanguageForm>,
) -> WebResult<StatusCode> {
    let unknown = FieldError::bad_value("Choose one of the languages that GET /language lists.");
    let language = field("language", Language::find(&form.language).ok_or(unknown))?;
    cookies.set(LANGUAGE, language.tag(), CHOICE_LIFETIME);
    Ok(StatusCode::NO_CONTENT)
}
