//! Getting an account, and signing in and out of it.

use axum::Json;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::me::AccountView;
use super::visitor::Visitor;
use crate::server::accounts::AccountError;
use crate::server::domain::Account;
use crate::server::input::{Email, InputError, Name, Password};
use crate::server::token::Token;
use crate::server::web::plumbing::language::Accepted;
use crate::server::web::plumbing::valid_json::{Errors, ValidJson, field};
use crate::server::web::plumbing::{App, Problem, WebResult};

#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct SignUpForm {
    #[schema(required, format = Email)]
    email: String,
    #[schema(required)]
    name: String,
    #[schema(required, min_length = 8, max_length = 128)]
    password: String,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct Credentials {
    #[schema(required, format = Email)]
    pub email: String,
    #[schema(required)]
    pub password: String,
}

#[derive(Default, Deserialize, Serialize, ToSchema)]
#[serde(default)]
pub struct Address {
    #[schema(required, format = Email)]
    email: String,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct LinkForm {
    /// What follows `#token=` in the mailed link.
    #[schema(required)]
    token: String,
    #[schema(required)]
    password: String,
}

#[derive(Serialize, ToSchema)]
pub struct Session {
    /// Null when signed out.
    #[schema(required)]
    account: Option<AccountView>,
    /// Whether a guest cookie came with this request. If none does after a room route, cookies are blocked.
    guest_cookie: bool,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct LinkToken {
    /// What follows `#token=` in the mailed link.
    #[schema(required)]
    pub token: String,
}

/// An address that mail is to reach. Real mail needs a dot in the domain, unless the operator has listed that domain.
pub fn parse_recipient(app: &App, text: &str) -> Result<Email, InputError> {
    let email = Email::parse(text)?;
    let domain = email.domain();
    let is_reachable =
        app.config.smtp.is_none() || domain.contains('.') || app.config.signup_domains.contains(&domain);
    if is_reachable { Ok(email) } else { Err(InputError::EmailMalformed) }
}

/// Sign up.
///
/// The answer is the same whether or not the address has an account.
#[utoipa::path(post, path = "/accounts", tag = "accounts", request_body = SignUpForm, responses(
    (status = 202, description = "A mail is on its way"),
    (status = 403, description = "`signup_closed` or `domain_not_allowed`"),
))]
pub async fn sign_up(
    app: App,
    visitor: Visitor,
    Accepted(language): Accepted,
    ValidJson(form): ValidJson<SignUpForm>,
) -> WebResult<StatusCode> {
    app.accounts.check_signup_open()?;
    app.limits.password_attempts.take(visitor.address)?;
    let mut errors = Errors::default();
    let email = errors.check("email", parse_recipient(&app, &form.email));
    let name = errors.check("name", Name::parse(&form.name));
    let password = errors.check("password", Password::choose(&form.password));
    let ((email, name), password) = errors.finish(email.zip(name).zip(password))?;
    app.accounts.check_domain(&email)?;
    app.limits.mail_requests.take(visitor.address)?;
    app.accounts.sign_up(email, name, &password, language).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Confirm a sign-up with its link and its password, and sign in.
#[utoipa::path(post, path = "/accounts/confirm", tag = "accounts", request_body = LinkForm, responses(
    (status = 200, description = "The new account", body = AccountView),
    (status = 400, description = "`bad_token`"),
    (status = 401, description = "`bad_credentials`; the token stays good"),
    (status = 403, description = "`signup_closed` or `domain_not_allowed`"),
    (status = 409, description = "`already_confirmed`"),
))]
pub async fn confirm(
    app: App,
    visitor: Visitor,
    ValidJson(form): ValidJson<LinkForm>,
) -> WebResult<Json<AccountView>> {
    app.limits.password_attempts.take(visitor.address)?;
    let token = Token::parse(&form.token).ok_or(AccountError::BadToken)?;
    match app.accounts.confirm(&token, &Password::attempt(&form.password), visitor.address).await {
        Ok(account) => welcome(&app, &visitor, &account).await,
        Err(error @ AccountError::BadCredentials) => Err(Problem::from(error)
            .with_detail("That is not the password of this link's sign-up. If you have several mails, try another one's link.")),
        Err(error) => Err(error.into()),
    }
}

/// Mail a new confirmation link.
#[utoipa::path(post, path = "/accounts/resend", tag = "accounts", request_body = Credentials, responses(
    (status = 202, description = "If there is such a sign-up, a mail is on its way"),
    (status = 403, description = "`signup_closed`"),
))]
pub async fn resend(
    app: App,
    visitor: Visitor,
    Accepted(language): Accepted,
    ValidJson(form): ValidJson<Credentials>,
) -> WebResult<StatusCode> {
    app.accounts.check_signup_open()?;
    let email = field("email", Email::parse(&form.email))?;
    app.limits.mail_requests.take(visitor.address)?;
    app.accounts.resend(&email, &Password::attempt(&form.password), visitor.address, language).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Mail a link for choosing a new password.
#[utoipa::path(post, path = "/accounts/forgot", tag = "accounts", request_body = Address, responses(
    (status = 202, description = "If there is such an account, a mail is on its way"),
))]
pub async fn forgot(
    app: App,
    visitor: Visitor,
    Accepted(language): Accepted,
    ValidJson(form): ValidJson<Address>,
) -> WebResult<StatusCode> {
    let email = field("email", Email::parse(&form.email))?;
    app.limits.mail_requests.take(visitor.address)?;
    app.accounts.forgot(&email, language).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Set a new password with a mailed link, sign in, and end every other session.
#[utoipa::path(post, path = "/accounts/reset", tag = "accounts", request_body = LinkForm, responses(
    (status = 200, description = "The account", body = AccountView),
    (status = 400, description = "`bad_token`"),
))]
pub async fn reset(
    app: App,
    visitor: Visitor,
    ValidJson(form): ValidJson<LinkForm>,
) -> WebResult<Json<AccountView>> {
    app.limits.password_attempts.take(visitor.address)?;
    let password = field("password", Password::choose(&form.password))?;
    let token = Token::parse(&form.token).ok_or(AccountError::BadToken)?;
    welcome(&app, &visitor, &app.accounts.reset(&token, &password).await?).await
}

/// The address that a confirmation or reset link was mailed to.
///
/// It changes nothing. It is a POST so that the token stays out of URLs.
#[utoipa::path(post, path = "/accounts/link", tag = "accounts", request_body = LinkToken, responses(
    (status = 200, description = "The address", body = Address),
    (status = 400, description = "`bad_token`"),
    (status = 403, description = "`signup_closed`"),
    (status = 409, description = "`already_confirmed`"),
))]
pub async fn link(app: App, ValidJson(form): ValidJson<LinkToken>) -> WebResult<Json<Address>> {
    let token = Token::parse(&form.token).ok_or(AccountError::BadToken)?;
    Ok(Json(Address { email: app.accounts.address_of_link(&token).await?.to_string() }))
}

/// Who is signed in, if anyone.
#[utoipa::path(get, path = "/session", tag = "accounts", responses((status = 200, description = "The sign-in", body = Session)))]
pub async fn session(visitor: Visitor) -> Json<Session> {
    let account = visitor.session.as_ref().map(|session| AccountView::new(&session.account));
    Json(Session { account, guest_cookie: visitor.came_with_guest_cookie })
}

/// Sign in.
#[utoipa::path(post, path = "/session", tag = "accounts", request_body = Credentials, responses(
    (status = 200, description = "The account", body = AccountView),
    (status = 401, description = "`bad_credentials`"),
    (status = 403, description = "`unconfirmed`, `signup_closed` or `disabled`, given only for the right password"),
))]
pub async fn sign_in(
    app: App,
    visitor: Visitor,
    ValidJson(form): ValidJson<Credentials>,
) -> WebResult<Json<AccountView>> {
    let email = field("email", Email::parse(&form.email))?;
    app.limits.password_attempts.take(visitor.address)?;
    let account =
        app.accounts.authenticate(&email, &Password::attempt(&form.password), visitor.address).await?;
    welcome(&app, &visitor, &account).await
}

/// Sign out, and close this session's sockets.
#[utoipa::path(delete, path = "/session", tag = "accounts", responses((status = 204, description = "Signed out")))]
pub async fn sign_out(app: App, visitor: Visitor) -> WebResult<StatusCode> {
    visitor.sign_out(&app).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn welcome(app: &App, visitor: &Visitor, account: &Account) -> WebResult<Json<AccountView>> {
    visitor.sign_in_as(app, account).await?;
    Ok(Json(AccountView::new(account)))
}
