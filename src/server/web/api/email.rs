//! Changing the signed-in account's address.

use axum::Json;
use axum::http::StatusCode;

use super::accounts::{Credentials, LinkToken, parse_recipient};
use super::me::{AccountView, reauthenticate};
use super::visitor::Member;
use crate::server::accounts::AccountError;
use crate::server::token::Token;
use crate::server::web::plumbing::language::Accepted;
use crate::server::web::plumbing::valid_json::{ValidJson, field};
use crate::server::web::plumbing::{App, WebResult};

/// Ask to change your address to `email`, with your current `password`.
///
/// The answer is the same whether or not that address has an account. The link that is mailed to it lasts 24 hours.
#[utoipa::path(post, path = "/me/email", tag = "accounts", security(("session" = [])), request_body = Credentials, responses(
    (status = 202, description = "A mail is on its way"),
    (status = 401, description = "`bad_credentials`"),
    (status = 403, description = "`domain_not_allowed`"),
))]
pub async fn ask_for_change(
    app: App,
    member: Member,
    Accepted(language): Accepted,
    ValidJson(form): ValidJson<Credentials>,
) -> WebResult<StatusCode> {
    app.limits.password_attempts.take(member.visitor.address)?;
    let email = field("email", parse_recipient(&app, &form.email))?;
    app.accounts.check_domain(&email)?;
    reauthenticate(&app, &member, &form.password).await?;
    app.limits.mail_requests.take(member.visitor.address)?;
    app.accounts.ask_for_email(&member.session.account, &email, language).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Change your address with the link that was mailed to the new one. The old one is told, and its links stop working.
#[utoipa::path(post, path = "/me/email/confirm", tag = "accounts", security(("session" = [])), request_body = LinkToken, responses(
    (status = 200, description = "The account", body = AccountView),
    (status = 400, description = "`bad_token`, also for another account's link"),
    (status = 403, description = "`domain_not_allowed`"),
    (status = 409, description = "`email_taken`"),
))]
pub async fn confirm_change(
    app: App,
    member: Member,
    Accepted(language): Accepted,
    ValidJson(form): ValidJson<LinkToken>,
) -> WebResult<Json<AccountView>> {
    let token = Token::parse(&form.token).ok_or(AccountError::BadToken)?;
    let account = app.accounts.confirm_email(member.session.account, &token, language).await?;
    Ok(Json(AccountView::new(&account)))
}
