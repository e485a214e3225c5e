//! Moving games from a guest cookie to an account, or to another cookie.

use sqlx_macros::FromRow;

use super::rooms::codes_of;
use super::{Store, StoreResult};
use crate::server::domain::AccountId;
use crate::server::input::Code;
use crate::server::token::Hash;

/// A guest cookie whose seats and games go to an account.
#[derive(Clone, FromRow)]
pub struct Adoption {
    pub account_id: AccountId,
    pub cookie: Hash,
}

/// What the cookie holds, leaving out anything in which the account is the opponent or has a place already.
pub struct Holdings {
    /// Not those of tournaments, which follow their places.
    pub rooms: Vec<Code>,
    pub tournaments: Vec<Code>,
    pub games: i64,
}

/// The games that the account `$1` can take from the cookie `$2`, on one side of the board.
fn movable_games([side, other]: [&str; 2]) -> String {
    format!("{side}_cookie = $2 AND COALESCE({other}_id, '') <> $1")
}

const SIDES: [[&str; 2]; 2] = [["host", "guest"], ["guest", "host"]];

impl Store {
    /// From this commit on, any server can finish the work.
    pub async fn start_adoption(&self, Adoption { account_id, cookie }: &Adoption) -> StoreResult<()> {
        let insert =
            "INSERT INTO adoptions (cookie, account_id) VALUES ($1, $2) ON CONFLICT (cookie) DO NOTHING";
        self.execute(sql!(insert, cookie, account_id)).await.map(drop)
    }

    pub async fn end_adoption(&self, Adoption { account_id, cookie }: &Adoption) -> StoreResult<()> {
        let delete = "DELETE FROM adoptions WHERE cookie = $1 AND account_id = $2";
        self.execute(sql!(delete, cookie, account_id)).await.map(drop)
    }

    pub async fn unfinished_adoptions(&self) -> StoreResult<Vec<Adoption>> {
        self.db().await?.all(sql!("SELECT * FROM adoptions")).await
    }

    pub async fn holdings(&self, Adoption { account_id, cookie }: &Adoption) -> StoreResult<Holdings> {
        let rooms = "SELECT code FROM seats WHERE guest_cookie = $2 AND tournament IS NULL AND COALESCE(host_id, '') <> $1";
        let tournaments = "SELECT tournament FROM entrants WHERE cookie = $2
                           EXCEPT SELECT tournament FROM entrants WHERE account_id = $1";
        let [hosted, joined] = SIDES.map(movable_games);
        let games = format!(
            "SELECT (SELECT COUNT(*) FROM games WHERE {hosted}) + (SELECT COUNT(*) FROM games WHERE {joined})"
        );
        let mut db = self.db().await?;
        Ok(Holdings {
            rooms: codes_of(db.texts(sql!(rooms, account_id, cookie)).await?),
            tournaments: codes_of(db.texts(sql!(tournaments, account_id, cookie)).await?),
            games: db.number(sql!(games, account_id, cookie)).await?,
        })
    }

    /// Moves the games of one room, or with none, of all.
    pub async fn adopt_games(&self, adoption: &Adoption, room: Option<Code>) -> StoreResult<()> {
        let Adoption { account_id, cookie } = adoption;
        let in_room = if room.is_some() { "AND room = $4" } else { "" };
        let room = room.as_ref().map(Code::as_str);
        for sides @ [side, _] in SIDES {
            let movable = format!("{} {in_room}", movable_games(sides));
            let some = self.among(&format!("SELECT id FROM games WHERE {movable} LIMIT $3"));
            let update = &format!(
                "UPDATE games SET {side}_id = $1, {side}_cookie = NULL, orphaned_at = NULL WHERE id {some} AND {movable}"
            );
            self.in_batches(|limit| async move {
                // The lock keeps a game from going to an account that is being deleted.
                let Some((mut tx, _)) = self.lock_account(account_id).await? else { return Ok(0) };
                let moved = tx.db.execute(sql!(update.clone(), account_id, cookie, limit, room)).await?;
                tx.commit().await.map(|()| moved)
            })
            .await?;
        }
        Ok(())
    }

    /// Gives the games that a guest has played in a room to the browser that now has their seat.
    pub async fn hand_over_games(&self, room: Code, from: &Hash, to: &Hash) -> StoreResult<()> {
        let theirs = "guest_cookie = $1 AND room = $3";
        let some = self.among(&format!("SELECT id FROM games WHERE {theirs} LIMIT $4"));
        let update = &format!("UPDATE games SET guest_cookie = $2 WHERE id {some} AND {theirs}");
        self.in_batches(async |limit| self.execute(sql!(update.clone(), from, to, room, limit)).await)
            .await
            .map(drop)
    }
}
