//! A series: tournaments of one organiser's, each of which follows the one before.

use serde::Serialize;
use utoipa::ToSchema;

use super::moderation::TOURNAMENTS_PER_READ;
use super::series_players::{SeriesPlayer, players_of};
use super::{NameChoices, Rows, Tournament, Tournaments, YourTournament};
use crate::server::domain::{AccountId, Identity};
use crate::server::input::{Code, Name};
use crate::server::store::{SeriesNames, StoreResult};

/// Which series a tournament is in, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Series {
    pub id: String,
    /// From 1. Deleting a tournament renumbers no other.
    pub number: i64,
}

/// What comes after a tournament in its series. It is read with the tournament, and is no part of its version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Later {
    pub next: Option<Code>,
    /// The one that has not finished.
    pub upcoming: Option<Code>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Series)]
pub struct SeriesView {
    /// Oldest first, each with its whole standings.
    tournaments: Vec<YourTournament>,
    players: Vec<SeriesPlayer>,
}

#[derive(Serialize, ToSchema)]
pub struct KeptSeries {
    /// Their codes, oldest first.
    #[schema(value_type = Vec<String>)]
    tournaments: Vec<Code>,
    /// When they will be deleted, unless another follows: 90 days after the last.
    #[schema(format = DateTime)]
    kept_until: String,
}

impl Tournament {
    /// Names that players chose do not carry over to a tournament whose names are generated.
    fn series_names(&self) -> Option<SeriesNames<'_>> {
        let names = SeriesNames {
            series: &self.series.id,
            except: self.code,
            only_generated: self.generates_names(),
        };
        (self.series.number > 1).then_some(names)
    }
}

impl Tournaments {
    pub async fn series_of(&self, tournament: &Tournament, organiser: &Identity) -> StoreResult<SeriesView> {
        let mut tournaments = Vec::new();
        for codes in self.store.codes_in_series(&tournament.series.id).await?.chunks(TOURNAMENTS_PER_READ) {
            tournaments.extend(self.views(codes, organiser, Rows::All).await?);
        }
        Ok(SeriesView { players: players_of(&tournaments), tournaments })
    }

    /// As [`Self::delete`], for every tournament of the series.
    pub async fn delete_series_of(&self, tournament: &Tournament) -> StoreResult<()> {
        self.store.delete_series(&tournament.series.id).await?;
        self.purge().await;
        Ok(())
    }

    /// The name that the visitor last had in another tournament of the series.
    pub async fn earlier_name(
        &self,
        tournament: &Tournament,
        visitor: &Identity,
    ) -> StoreResult<Option<Name>> {
        let Some(names) = tournament.series_names() else { return Ok(None) };
        self.store.last_name_in_series(names, visitor).await
    }

    /// What the series adds to the names that a visitor may join under.
    pub async fn name_choices(
        &self,
        tournament: &Tournament,
        visitor: &Identity,
    ) -> StoreResult<NameChoices> {
        let Some(names) = tournament.series_names() else { return Ok(NameChoices::default()) };
        let (earlier, in_series) = tokio::try_join!(
            self.store.last_name_in_series(names, visitor),
            self.store.names_in_series(names)
        )?;
        Ok(NameChoices { earlier, in_series, ..NameChoices::default() })
    }

    /// Each of the account's that has more than one tournament.
    pub async fn kept_series(&self, organiser: &AccountId) -> StoreResult<Vec<KeptSeries>> {
        let members = self.store.series_run_by(organiser).await?;
        let series =
            members.chunk_by(|one, other| one.series == other.series).filter(|series| series.len() > 1);
        Ok(series
            .map(|series| KeptSeries {
                tournaments: series.iter().map(|member| member.code).collect(),
                kept_until: series.iter().map(|member| member.expires_at).max().unwrap_or_default().rfc3339(),
            })
            .collect())
    }
}
