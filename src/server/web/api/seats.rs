//! Taking a seat, and the links that move one. Both are the same for a room and a tournament.

use axum::Json;
use axum::http::header::{HOST, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::open::{Open, Resource};
use super::visitor::Visitor;
use crate::server::token::{Hash, Token};
use crate::server::web::plumbing::qr::qr_svg;
use crate::server::web::plumbing::{App, Problem, WebResult};

#[derive(Deserialize, ToSchema)]
pub struct JoinForm {
    /// Optional when signed in.
    pub name: Option<String>,
    /// What follows `#seat=` in a seat link.
    seat_token: Option<String>,
    /// If true, a request without the guest cookie is refused. A browser that keeps no cookies could never use its seat.
    needs_cookie: Option<bool>,
}

impl JoinForm {
    pub fn check_cookie(&self, visitor: &Visitor) -> WebResult<()> {
        if self.needs_cookie == Some(true) && !visitor.came_with_guest_cookie {
            let detail = "Allow cookies for this site, and try again. One of them holds your seat.";
            return Err(Problem::new(StatusCode::BAD_REQUEST, "cookies_blocked", detail));
        }
        Ok(())
    }

    /// The hash of the seat link's token, if one was sent. What cannot be a token is refused with `bad_link`.
    pub fn seat_token<R>(&self, bad_link: R) -> Result<Option<Hash>, R> {
        self.seat_token
            .as_ref()
            .map(|text| Token::parse(text).map(|token| token.hash()).ok_or(bad_link))
            .transpose()
    }
}

#[derive(Serialize, ToSchema)]
pub struct SeatLink {
    url: String,
    /// The link as a QR code, in SVG.
    qr: Option<String>,
}

impl SeatLink {
    /// Makes a token, and saves it with the action that `offer` gives.
    ///
    /// The link can be for the address that the asker says they are using. Only they see it.
    pub async fn create<M: Resource>(
        app: &App,
        request: &HeaderMap,
        mut open: Open<M>,
        offer: impl FnOnce(Hash) -> M::Action,
    ) -> WebResult<(StatusCode, Json<Self>)> {
        let token = Token::generate();
        open.act(offer(token.hash())).await?;

        let text_of = |name| request.get(name).and_then(|value| value.to_str().ok());
        let own_address =
            text_of(ORIGIN).map(str::to_owned).or_else(|| Some(format!("http://{}", text_of(HOST)?)));
        let site = app.config.invitation_url(own_address.as_deref());
        let url = format!("{site}{}/{}#seat={}", M::PAGE, open.code, token.reveal());
        Ok((StatusCode::CREATED, Json(Self { qr: qr_svg(&url), url })))
    }
}
