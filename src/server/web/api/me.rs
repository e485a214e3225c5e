//! The signed-in account.

use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::visitor::Member;
use crate::server::accounts::AccountError;
use crate::server::domain::Account;
use crate::server::input::{InputError, Name, Password};
use crate::server::web::plumbing::valid_json::{Errors, FieldError, ValidJson};
use crate::server::web::plumbing::{App, Problem, WebResult};

/// How long the reply to a deletion waits for the account's rooms and games to go too.
const DELETION_WAIT: Duration = Duration::from_secs(5);

#[derive(Serialize, ToSchema)]
#[schema(as = Account)]
pub struct AccountView {
    email: String,
    name: String,
    #[schema(format = DateTime)]
    created_at: String,
}

impl AccountView {
    pub fn new(account: &Account) -> Self {
        Self {
            email: account.email.to_string(),
            name: account.name.as_str().to_owned(),
            created_at: account.created_at.rfc3339(),
        }
    }
}

#[derive(Deserialize, ToSchema)]
pub struct Changes {
    name: Option<String>,
    /// The current password, needed with `new_password`.
    password: Option<String>,
    new_password: Option<String>,
    /// Refused. `POST /me/email` changes the address.
    email: Option<String>,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct Proof {
    #[schema(required)]
    password: String,
}

/// Your account.
#[utoipa::path(get, path = "/me", tag = "accounts", security(("session" = [])), responses(
    (status = 200, description = "The account", body = AccountView),
))]
pub async fn account(member: Member) -> Json<AccountView> {
    Json(AccountView::new(&member.session.account))
}

/// Change your name or your password.
///
/// A new password ends every other session.
#[utoipa::path(patch, path = "/me", tag = "accounts", security(("session" = [])), request_body = Changes, responses(
    (status = 200, description = "The account", body = AccountView),
    (status = 401, description = "`bad_credentials`"),
))]
pub async fn change_account(
    app: App,
    member: Member,
    ValidJson(form): ValidJson<Changes>,
) -> WebResult<Json<AccountView>> {
    app.limits.password_attempts.take(member.visitor.address)?;
    let mut errors = Errors::default();
    let name = form.name.as_ref().and_then(|name| errors.check("name", Name::parse(name)));
    if form.email.is_some() {
        errors.add("email", FieldError::bad_value("Change your address with POST /me/email."));
    }
    let mut passwords = None;
    if form.password.is_some() || form.new_password.is_some() {
        let current = errors.check("password", form.password.ok_or(InputError::PasswordMissing));
        let new = errors.check("new_password", Password::choose(&form.new_password.unwrap_or_default()));
        passwords = current.zip(new);
    } else if form.name.is_none() && form.email.is_none() {
        errors.add("name", FieldError::bad_value("Give a name, or a password with a new_password."));
    }
    errors.finish(Some(()))?;

    let mut account = member.session.account.clone();
    if let Some((current, new)) = passwords {
        reauthenticate(&app, &member, &current).await?;
        account = app.accounts.set_password(account, &new).await?;
        // This browser gets a new cookie too: a copy of its old one must not outlive the password.
        member.visitor.sign_in_as(&app, &account).await?;
    }
    if let Some(name) = name {
        app.cascade.rename(&account.id, &name).await?;
        account.name = name;
    }
    Ok(Json(AccountView::new(&account)))
}

/// Delete your account, close its rooms, and remove its data.
///
/// The account ends at once. Your name may take some minutes to leave a very long history of games.
#[utoipa::path(delete, path = "/me", tag = "accounts", security(("session" = [])), request_body = Proof, responses(
    (status = 204, description = "Deleted"),
    (status = 401, description = "`bad_credentials`"),
))]
pub async fn delete_account(
    app: App,
    member: Member,
    ValidJson(form): ValidJson<Proof>,
) -> WebResult<StatusCode> {
    app.limits.password_attempts.take(member.visitor.address)?;
    reauthenticate(&app, &member, &form.password).await?;
    let rest = app.cascade.delete(&member.session.account).await?;
    member.visitor.forget_session();
    _ = app.stopping.run_until_cancelled(tokio::time::timeout(DELETION_WAIT, rest)).await;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn reauthenticate(app: &App, member: &Member, password: &str) -> WebResult<()> {
    let from = member.visitor.address;
    let verified = app.accounts.verify(&member.session.account, &Password::attempt(password), from).await;
    verified.map_err(|error| match error {
        AccountError::BadCredentials => {
            Problem::from(error).with_detail("That is not your current password.")
        }
        error => error.into(),
    })
}
