//! Reading a series: its tournaments, and the names in them.

use sqlx_macros::FromRow;

use super::sql::Sql;
use super::{Store, StoreResult, Transaction};
use crate::server::clock::Timestamp;
use crate::server::domain::{AccountId, Identity};
use crate::server::input::{Code, Name};
use crate::server::token::Hash;

#[derive(FromRow)]
pub struct SeriesMember {
    pub code: Code,
    pub series: String,
    pub series_number: i64,
    pub expires_at: Timestamp,
}

/// The names in a series' other tournaments.
#[derive(Clone, Copy)]
pub struct SeriesNames<'a> {
    pub series: &'a str,
    pub except: Code,
    pub only_generated: bool,
}

impl SeriesNames<'_> {
    /// Takes the series as `$1`, and the tournament to leave out as `$2`.
    fn rows(self) -> String {
        let generated = if self.only_generated { r#"AND settings LIKE '%"names":"generated"%'"# } else { "" };
        format!(
            "tournaments JOIN entrants ON tournament = code
             WHERE series = $1 AND code <> $2 AND status <> 'deleted' AND name IS NOT NULL {generated}"
        )
    }
}

/// Those with this value in `column`, in the order of each series.
fn members<'a>(column: &str, value: &'a str) -> Sql<'a> {
    let query = format!(
        "SELECT code, series, series_number, expires_at FROM tournaments
         WHERE {column} = $1 AND status <> 'deleted' ORDER BY series, series_number"
    );
    sql!(query, *value)
}

impl Store {
    pub async fn codes_in_series(&self, series: &str) -> StoreResult<Vec<Code>> {
        let found: Vec<SeriesMember> = self.db().await?.all(members("series", series)).await?;
        Ok(found.iter().map(|member| member.code).collect())
    }

    pub async fn series_run_by(&self, organiser: &AccountId) -> StoreResult<Vec<SeriesMember>> {
        self.db().await?.all(members("organiser_id", organiser.as_str())).await
    }

    pub async fn names_in_series(&self, names: SeriesNames<'_>) -> StoreResult<Vec<Name>> {
        let query = sql!(format!("SELECT DISTINCT name FROM {}", names.rows()), names.series, names.except);
        Ok(self.db().await?.texts(query).await?.into_iter().map(Name::from).collect())
    }

    pub async fn last_name_in_series(
        &self,
        names: SeriesNames<'_>,
        visitor: &Identity,
    ) -> StoreResult<Option<Name>> {
        let query = format!(
            "SELECT name FROM {} AND (account_id = $3 OR cookie = $4) ORDER BY series_number DESC, cookie IS NULL DESC LIMIT 1",
            names.rows()
        );
        let account = visitor.account.as_ref().map(AccountId::as_str);
        let cookie = visitor.cookie.as_ref().map(Hash::as_str);
        let query = sql!(query, names.series, names.except, account, cookie);
        Ok(self.db().await?.texts(query).await?.pop().map(Name::from))
    }
}

impl Transaction<'_> {
    pub async fn series_members(&mut self, series: &str) -> StoreResult<Vec<SeriesMember>> {
        self.db.all(members("series", series)).await
    }
}
