//! An account's data as one JSON file, which is read from the database only as fast as it is downloaded.

use std::future::ready;

use axum::body::Body;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use futures_util::stream::{self, Stream, StreamExt, TryStreamExt};
use serde::Serialize;
use utoipa::ToSchema;

use super::me::AccountView;
use super::visitor::Member;
use crate::server::StoreResult;
use crate::server::rooms::{GameView, SeatedRoom};
use crate::server::tournaments::{KeptSeries, YourTournament};
use crate::server::web::plumbing::{App, WebResult};

#[expect(dead_code, reason = "it describes the file, which is never whole in memory")]
#[derive(ToSchema)]
pub struct Export {
    account: AccountView,
    sign_ins: Vec<SignInTimes>,
    rooms: Vec<SeatedRoom>,
    games: Vec<GameView>,
    tournaments: Vec<YourTournament>,
    /// The series that you run, and how long each is kept.
    series: Vec<KeptSeries>,
}

#[derive(Serialize, ToSchema)]
struct SignInTimes {
    #[schema(format = DateTime)]
    created_at: String,
    #[schema(format = DateTime)]
    used_at: String,
}

/// All that is held about your account.
///
/// If the database fails part of the way through, the connection is broken off.
#[utoipa::path(get, path = "/me/export", tag = "accounts", security(("session" = [])), responses(
    (status = 200, description = "A JSON file", body = Export),
))]
pub async fn export(app: App, member: Member) -> WebResult<impl IntoResponse> {
    app.limits.exports.take(member.visitor.address)?;
    let account = &member.session.account;
    let times = app.accounts.session_times(&account.id).await?.into_iter();
    let sign_ins: Vec<_> = times
        .map(|(created, used)| SignInTimes { created_at: created.rfc3339(), used_at: used.rfc3339() })
        .collect();

    let opening =
        format!(r#"{{"account":{},"sign_ins":{}"#, json(&AccountView::new(account)), json(&sign_ins));
    let file = text(opening)
        .chain(array_field("rooms", app.rooms.all_rooms_of(&account.id).await?))
        .chain(array_field("games", app.history.all(&account.id)))
        .chain(array_field("tournaments", app.tournaments.all_of(&account.id).await?))
        .chain(text(format!(r#","series":{}}}"#, json(&app.tournaments.kept_series(&account.id).await?))))
        .inspect_err(|error| tracing::error!("an export was broken off: {error}"));
    let headers = [
        (CONTENT_TYPE, "application/json"),
        (CONTENT_DISPOSITION, "attachment; filename=\"noughts-export.json\""),
    ];
    Ok((headers, Body::from_stream(file)))
}

/// A further field of an object, which holds the items of all the pages.
fn array_field<T: Serialize>(
    name: &str,
    pages: impl Stream<Item = StoreResult<Vec<T>>>,
) -> impl Stream<Item = StoreResult<String>> {
    let mut separator = "";
    let items = pages.map_ok(move |page| {
        page.iter().map(|item| std::mem::replace(&mut separator, ",").to_owned() + &json(item)).collect()
    });
    text(format!(r#","{name}":["#)).chain(items).chain(text("]".to_owned()))
}

fn text(text: String) -> impl Stream<Item = StoreResult<String>> {
    stream::once(ready(Ok(text)))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain values serialise")
}
