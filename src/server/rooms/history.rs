//! Finished games.

use std::fmt;

use futures_util::stream::{self, Stream};
use serde::Serialize;
use utoipa::ToSchema;

use super::Allowance;
use super::round::RoundResult;
use super::view::{MarkView, Moves, ResultView, Rule};
use crate::server::clock::Timestamp;
use crate::server::domain::{AccountId, PlayerKey};
use crate::server::input::Code;
use crate::server::store::{GameRow, Store, StoreError, StoreResult};
use crate::server::token::is_id;
use crate::{Game, Mark};

const GAMES_PER_PAGE: usize = 20;
/// A report reads every page.
const TOURNAMENT_GAMES_PER_PAGE: usize = 100;
/// About 300 KiB of JSON, which is what an export holds in memory.
const GAMES_PER_EXPORT_READ: usize = 1_000;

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
    /// Null once the player has deleted their account, or has gone from a tournament or with one.
    #[schema(required)]
    name: Option<String>,
    mark: MarkView,
    /// Given only among a tournament's games: the player's id there.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    player: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct GamePage {
    games: Vec<GameView>,
    /// The `before` of the next page, or null on the last.
    #[schema(required)]
    next: Option<String>,
}

impl GamePage {
    fn new((games, next): (Vec<GameView>, Option<Cursor>)) -> Self {
        Self { games, next: next.as_ref().map(Cursor::to_string) }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Totals {
    won: i64,
    drawn: i64,
    lost: i64,
}

/// A place in someone's games, which are ordered by time and then by id.
pub struct Cursor(Timestamp, String);

impl Cursor {
    fn key(&self) -> (Timestamp, &str) {
        (self.0, &self.1)
    }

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

/// Among whose games one is shown, which decides what more is said of it.
#[derive(Clone, Copy)]
enum Listing<'a> {
    Player(PlayerKey<'a>),
    /// All of its games, or those of the player with this id.
    Tournament(Code, Option<&'a str>),
}

#[derive(Clone)]
pub struct History(Store);

impl History {
    pub fn new(store: Store) -> Self {
        Self(store)
    }

    pub async fn game(&self, id: &str) -> StoreResult<Option<GameView>> {
        let row = if is_id(id) { self.0.game(id).await? } else { None };
        row.map(|row| view(row, None)).transpose()
    }

    pub async fn page(&self, player: PlayerKey<'_>, before: Option<Cursor>) -> StoreResult<GamePage> {
        self.read(Listing::Player(player), before, GAMES_PER_PAGE).await.map(GamePage::new)
    }

    pub async fn page_in(
        &self,
        tournament: Code,
        player: Option<&str>,
        before: Option<Cursor>,
    ) -> StoreResult<GamePage> {
        self.read(Listing::Tournament(tournament, player), before, TOURNAMENT_GAMES_PER_PAGE)
            .await
            .map(GamePage::new)
    }

    pub async fn totals(&self, player: PlayerKey<'_>) -> StoreResult<Totals> {
        let (won, drawn, lost) = self.0.totals_of(player).await?;
        Ok(Totals { won, drawn, lost })
    }

    /// Every game of the account, newest first. A page is read only when it is asked for.
    pub fn all(&self, account: &AccountId) -> impl Stream<Item = StoreResult<Vec<GameView>>> + use<> {
        let start = Some((self.clone(), account.clone(), None));
        stream::try_unfold(start, async |position| {
            let Some((history, account, before)) = position else { return Ok(None) };
            let listing = Listing::Player(PlayerKey::Account(&account));
            let (games, next) = history.read(listing, before, GAMES_PER_EXPORT_READ).await?;
            Ok(Some((games, next.map(|next| (history, account, Some(next))))))
        })
    }

    /// Leaves out a game that cannot be read, so that it hides no other.
    async fn read(
        &self,
        listing: Listing<'_>,
        before: Option<Cursor>,
        count: usize,
    ) -> StoreResult<(Vec<GameView>, Option<Cursor>)> {
        let before = before.as_ref().map(Cursor::key);
        let mut rows = match listing {
            Listing::Player(player) => self.0.games_of(player, before, count as i64 + 1).await?,
            Listing::Tournament(code, player) => {
                self.0.games_in(code, player, before, count as i64 + 1).await?
            }
        };
        let has_more = rows.len() > count;
        rows.truncate(count);
        let next = rows.last().filter(|_| has_more).map(|last| Cursor(last.finished_at, last.id.clone()));
        let readable = |row| view(row, Some(listing)).inspect_err(|error| tracing::error!("{error}")).ok();
        Ok((rows.into_iter().filter_map(readable).collect(), next))
    }
}

fn view(row: GameRow, listing: Option<Listing<'_>>) -> StoreResult<GameView> {
    let (Ok(game), Ok(starter), Ok(cause)) =
        (row.notation.parse::<Game>(), row.starter.parse(), row.cause.parse())
    else {
        return Err(StoreError::Corrupt(format!("the game {}", row.id)));
    };
    let winner = row.winner.as_ref().and_then(|mark| Mark::from_letter(mark.parse().ok()?));
    let your_mark = match listing {
        Some(Listing::Player(player)) => Some(if row.has_as_x(player) { MarkView::X } else { MarkView::O }),
        _ => None,
    };
    let id = |player: Option<String>| player.filter(|_| matches!(listing, Some(Listing::Tournament(..))));
    Ok(GameView {
        your_mark,
        rule: Rule::new(game.position().size(), starter, Allowance::new(row.move_seconds)),
        host: Side { name: row.host_name, mark: MarkView::X, player: id(row.pairing.host_player) },
        guest: Side { name: row.guest_name, mark: MarkView::O, player: id(row.pairing.guest_player) },
        first: game.first().into(),
        moves: Moves(game),
        result: ResultView::new(&game, RoundResult { game_id: row.id.clone(), winner, cause }),
        finished_at: row.finished_at.rfc3339(),
        id: row.id,
    })
}
