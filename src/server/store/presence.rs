//! Who is connected through which server. A server's rows last only as long as its lease.

use sqlx_macros::FromRow;

use super::sql::{Param, Sql, ToParam};
use super::{Notice, Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::input::Code;

/// A row of `presence`: one server's connections to one room or tournament.
#[derive(Clone)]
pub enum PresenceRow {
    Room(RoomPresenceRow),
    Tournament(TournamentPresenceRow),
}

#[derive(Clone, Copy, FromRow)]
pub struct RoomPresenceRow {
    pub host: i64,
    pub guest: i64,
    pub spectators: i64,
}

#[derive(Clone, FromRow)]
pub struct TournamentPresenceRow {
    /// The numbers of the players who are connected, between spaces.
    pub players: String,
    /// The addresses that they and the organiser are connected from, between spaces.
    pub addresses: String,
    pub spectators: i64,
}

impl PresenceRow {
    /// The columns `host`, `guest`, `spectators`, `players` and `addresses`.
    fn params(&self) -> [Param<'_>; 5] {
        let (counts, lists) = match self {
            Self::Room(row) => ([row.host, row.guest, row.spectators], ["", ""]),
            Self::Tournament(row) => ([0, 0, row.spectators], [row.players.as_str(), row.addresses.as_str()]),
        };
        let [host, guest, spectators] = counts.map(Param::Integer);
        let [players, addresses] = lists.map(str::to_param);
        [host, guest, spectators, players, addresses]
    }
}

impl Store {
    /// Extends this server's lease. Gives false if it had none, and so has no presence rows.
    pub async fn renew_lease(&self, until: Timestamp) -> StoreResult<bool> {
        let mut db = self.priority_db().await?;
        let renew = "UPDATE servers SET expires_at = $2 WHERE id = $1";
        if db.execute(sql!(renew, self.server_id, until)).await? > 0 {
            return Ok(true);
        }
        let insert = "INSERT INTO servers (id, expires_at) VALUES ($1, $2)";
        db.execute(sql!(insert, self.server_id, until)).await.map(|_| false)
    }

    pub async fn give_up_lease(&self) -> StoreResult<()> {
        self.remove_servers(sql!("DELETE FROM servers WHERE id = $1", self.server_id)).await
    }

    /// Forgets the servers that have stopped renewing, and everyone who was connected to them.
    pub async fn expire_leases(&self, now: Timestamp) -> StoreResult<()> {
        self.remove_servers(sql!("DELETE FROM servers WHERE expires_at <= $1", now)).await
    }

    async fn remove_servers(&self, delete: Sql<'_>) -> StoreResult<()> {
        let mut tx = self.priority_begin().await?;
        let removed = tx.execute(delete).await?;
        self.commit_and_announce(tx, if removed > 0 { &[Notice::Anything] } else { &[] }).await
    }

    /// Records this server's connections to each code, or that it has none, and tells the other servers.
    pub async fn set_presence(&self, rows: &[(Code, Option<PresenceRow>)]) -> StoreResult<()> {
        let mut tx = self.priority_begin().await?;
        let delete = sql!("DELETE FROM presence WHERE server_id = $1 AND code IN ({list})", self.server_id);
        tx.execute(delete.list(rows.iter().map(|(code, _)| code.to_param()))).await?;

        let mut values = Vec::new();
        for (code, row) in rows {
            let Some(row) = row else { continue };
            values.extend([code.to_param(), self.server_id.to_param()]);
            values.extend(row.params());
        }
        if !values.is_empty() {
            let insert = "INSERT INTO presence (code, server_id, host, guest, spectators, players, addresses) VALUES {rows}";
            tx.execute(sql!(insert).rows(7, values)).await?;
        }
        let notices: Vec<_> = rows.iter().map(|&(code, _)| Notice::Changed(code)).collect();
        tx.announce(&self.feed.origin(), &notices).await?;
        tx.commit().await
    }
}
