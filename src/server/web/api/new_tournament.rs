//! Opening a tournament, afresh or as the next of a series.

use axum::Json;
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::ToSchema;

use super::open::Open;
use super::rooms::parse_size;
use super::visitor::Member;
use crate::server::input::{Code, Name};
use crate::server::language::Language;
use crate::server::tournaments::{
    Created, Minutes, Names, Refusal, Settings, Tournament, YourTournament, move_allowance,
};
use crate::server::web::plumbing::language::Accepted;
use crate::server::web::plumbing::valid_json::{Errors, FieldError, ValidJson};
use crate::server::web::plumbing::{App, WebResult};

#[derive(Deserialize, ToSchema)]
#[schema(as = NewTournament)]
pub struct TournamentForm {
    /// The code of a finished tournament of yours, whose series this continues. Its title and rule are then the defaults.
    follows: Option<String>,
    /// Up to 60 characters.
    title: Option<String>,
    #[schema(minimum = 3, maximum = 5, default = 5)]
    size: Option<i64>,
    /// How long new games go on being paired.
    #[schema(minimum = 1, maximum = 120, default = 10)]
    minutes: Option<i64>,
    #[schema(minimum = 3, maximum = 120, default = 15)]
    move_seconds: Option<i64>,
    /// `own` unless given.
    #[schema(value_type = Option<Names>)]
    names: Option<String>,
}

impl TournamentForm {
    /// The defaults, with each field that was sent in place of its own.
    fn settings(self, defaults: Settings) -> WebResult<Settings> {
        let mut errors = Errors::default();
        let title = self.title.map_or(Ok(Some(defaults.title)), |title| Name::parse_title(&title));
        let title = errors.check("title", title);
        let size = errors.check("size", self.size.map_or(Ok(defaults.size), parse_size));

        let bad_minutes = FieldError::bad_value(Refusal::BadMinutes.to_string());
        let minutes = self.minutes.map_or(Some(defaults.minutes), Minutes::new);
        let minutes = errors.check("minutes", minutes.ok_or(bad_minutes));

        let bad_clock = FieldError::bad_value("Give move_seconds as a whole number from 3 to 120.");
        let allowance = self.move_seconds.map_or(Some(defaults.allowance), move_allowance);
        let allowance = errors.check("move_seconds", allowance.ok_or(bad_clock));

        let bad_names = FieldError::bad_value("Choose names: own or generated.");
        let names = self.names.map_or(Ok(defaults.names), |names| names.parse());
        let names = errors.check("names", names.or(Err(bad_names)));

        let language = defaults.language;
        let settings = || {
            let title = title?.unwrap_or_else(|| Settings::default_title(Language::negotiate(language)));
            Some(Settings {
                title,
                size: size?,
                minutes: minutes?,
                allowance: allowance?,
                names: names?,
                language,
            })
        };
        errors.finish(settings())
    }
}

/// Open a tournament. You do not play unless you join it too.
///
/// Generated names and the default title are in the language of `Accept-Language`, or in that of the series.
#[utoipa::path(post, path = "/tournaments", tag = "tournaments", security(("session" = [])), request_body = TournamentForm, responses(
    (status = 200, description = "The tournament that already follows the one in `follows`", body = YourTournament),
    (status = 201, description = "The tournament", body = YourTournament),
    (status = 403, description = "`not_allowed`: `follows` is someone else's"),
    (status = 404, description = "`tournament_not_found`"),
    (status = 409, description = "`too_many_tournaments`, `tournament_not_finished` or `series_full`"),
))]
pub async fn create_tournament(
    app: App,
    Member { visitor, session }: Member,
    Accepted(language): Accepted,
    ValidJson(form): ValidJson<TournamentForm>,
) -> WebResult<(StatusCode, Json<YourTournament>)> {
    visitor.set_guest_cookie();
    let mut earlier = None;
    if let Some(code) = &form.follows {
        let open = Open::<Tournament>::by_code(&app, visitor.clone(), Code::parse(code), None).await?;
        open.check_organiser()?;
        earlier = Some(open.snapshot);
    }
    let earlier = earlier.as_ref().map(|snapshot| &snapshot.state);
    let defaults = earlier.map_or_else(|| Settings::usual(language), |earlier| earlier.settings().clone());

    match app.tournaments.create(&session.account.id, form.settings(defaults)?, earlier).await? {
        Created::New(tournament) => Ok((StatusCode::CREATED, Json(*tournament))),
        Created::Already(code) => {
            let next = Open::<Tournament>::by_code(&app, visitor, Some(code), None).await?;
            Ok((StatusCode::OK, Json(next.reply())))
        }
    }
}
