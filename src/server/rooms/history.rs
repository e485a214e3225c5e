//! Finished games.

use std::fmt;

use futures_util::stream::{self, Stream};
use serde::Serialize;
use utoipa::ToSchema;

use super::Starter;
use super::view::{MarkView, Moves, ResultView, Rule};
use crate::server::clock::Timestamp;
use crate::server::store::{AccountId, GameRow, Store, StoreError, StoreResult};
use crate::server::token::is_id;
use crate::{Game, Mark};

const PAGE: usize = 20;
/// About 300 KiB of JSON, which is what an export holds in memory.
const EXPORT_PAGE: usize = 1_000;

#[derive(Serialize, ToSchema)]
#[schema(as = Game)]
pub struct GameView {
    id: String,
    rule: Rule,
    host: Side,
    guest: Side,
    first: MarkView,
    #[schema(value_type = Vec<String>)]
    moves: Moves,
    result: ResultView,
    #[schema(format = DateTime)]
    finished_at: String,
    /// The mark that you played. Given only in your own history.
    #[serde(skip_serializing_if = "Option::is_none")]
    your_mark: Option<MarkView>,
}

#[derive(Serialize, ToSchema)]
struct Side {
    /// Null once the player has deleted their account.
    #[schema(required)]
    name: Option<String>,
    mark: MarkView,
}

#[derive(Serialize, ToSchema)]
pub struct GamePage {
    games: Vec<GameView>,
    /// The `before` of the next page, or null on the last.
    #[schema(required)]
    next: Option<String>,
}

/// A place in an account's games, which are ordered by time and then by id.
pub struct Cursor(Timestamp, String);

impl Cursor {
    pub const NEWEST: Self = Self(Timestamp(i64::MAX), String::new());

    pub fn parse(text: &str) -> Option<Self> {
        let (time, id) = text.split_once('.').filter(|(_, id)| is_id(id))?;
        Some(Self(Timestamp(time.parse().ok()?), id.to_owned()))
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0.0, self.1)
    }
}

pub struct History<'a>(pub &'a Store);

impl History<'_> {
    pub async fn game(&self, id: &str) -> StoreResult<Option<GameView>> {
        let row = if is_id(id) { self.0.game(id).await? } else { None };
        row.map(|row| view(row, None)).transpose()
    }

    pub async fn page(&self, account: &AccountId, before: &Cursor) -> StoreResult<GamePage> {
        let (games, next) = self.read(account, before, PAGE).await?;
        Ok(GamePage { games, next: next.as_ref().map(Cursor::to_string) })
    }

    /// Every game of the account, newest first. A page is read only when it is asked for.
    pub fn all(&self, account: &AccountId) -> impl Stream<Item = StoreResult<Vec<GameView>>> + use<> {
        let start = (self.0.clone(), account.clone(), Some(Cursor::NEWEST));
        stream::try_unfold(start, |(store, account, before)| async move {
            let Some(before) = before else { return Ok(None) };
            let (games, next) = History(&store).read(&account, &before, EXPORT_PAGE).await?;
            Ok(Some((games, (store, account, next))))
        })
    }

    /// Leaves out a game that cannot be read, so that it hides no other.
    async fn read(
        &self,
        account: &AccountId,
        before: &Cursor,
        count: usize,
    ) -> StoreResult<(Vec<GameView>, Option<Cursor>)> {
        let mut rows = self.0.games_of(account, (before.0, &before.1), count as i64 + 1).await?;
        let has_more = rows.len() > count;
        rows.truncate(count);
        let next = rows.last().filter(|_| has_more).map(|last| Cursor(last.finished_at, last.id.clone()));
        let games = rows.into_iter().map(|row| view(row, Some(account)));
        Ok((
            games.filter_map(|game| game.inspect_err(|error| tracing::error!("{error}")).ok()).collect(),
            next,
        ))
    }
}

fn view(row: GameRow, reader: Option<&AccountId>) -> StoreResult<GameView> {
    let parsed = row.notation.parse::<Game>().ok().zip(Starter::parse(&row.starter));
    let (game, starter) = parsed.ok_or_else(|| StoreError::Corrupt(format!("the game {}", row.id)))?;
    let resigned = row.resigned.and_then(|mark| Mark::from_letter(mark.chars().next()?));
    let mark_of = |reader: &AccountId| {
        if row.host_id.as_deref() == Some(reader.as_str()) { MarkView::X } else { MarkView::O }
    };
    Ok(GameView {
        your_mark: reader.map(mark_of),
        rule: Rule::new(game.position().size(), starter),
        host: Side { name: row.host_name, mark: MarkView::X },
        guest: Side { name: row.guest_name, mark: MarkView::O },
        first: game.first().into(),
        moves: Moves(game),
        result: ResultView::new(&game, resigned, row.id.clone()),
        finished_at: row.finished_at.rfc3339(),
        id: row.id,
    })
}
