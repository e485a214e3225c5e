//! Who is connected through which server. A server's rows last only as long as its lease.

use std::ops::Add;

use sqlx_macros::FromRow;

use super::sql::{Param, Sql, ToParam};
use super::{Notice, Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::input::Code;

/// The sockets open to a room, by seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, FromRow)]
pub struct Presence {
    pub host: i64,
    pub guest: i64,
    pub spectators: i64,
}

/// One server's sockets to a room or a tournament.
#[derive(Clone, Debug, Default, PartialEq, Eq, FromRow)]
pub struct PresenceRow {
    /// A tournament has only spectators here.
    #[sqlx(flatten)]
    pub seats: Presence,
    /// The numbers of a tournament's players, between spaces.
    pub players: String,
}

impl Add for Presence {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            host: self.host + other.host,
            guest: self.guest + other.guest,
            spectators: self.spectators + other.spectators,
        }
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
        let mut tx = self.priority_db().await?.begin().await?;
        let removed = tx.execute(delete).await?;
        self.commit_and_announce(tx, if removed > 0 { &[Notice::Anything] } else { &[] }).await
    }

    /// Records this server's sockets to each code, and tells the other servers.
    pub async fn set_presence(&self, rows: &[(Code, PresenceRow)]) -> StoreResult<()> {
        let mut tx = self.priority_db().await?.begin().await?;
        let delete = sql!("DELETE FROM presence WHERE server_id = $1 AND code IN ({list})", self.server_id);
        tx.execute(delete.list(rows.iter().map(|(code, _)| code.to_param()))).await?;

        let occupied: Vec<_> = rows.iter().filter(|(_, here)| *here != PresenceRow::default()).collect();
        if !occupied.is_empty() {
            let values = occupied.iter().flat_map(|(code, PresenceRow { seats, players })| {
                let counts = [seats.host, seats.guest, seats.spectators].map(Param::Integer);
                [code.to_param(), self.server_id.to_param(), players.to_param()].into_iter().chain(counts)
            });
            let insert = sql!(
                "INSERT INTO presence (code, server_id, players, host, guest, spectators) VALUES {rows}"
            );
            tx.execute(insert.rows(6, values.collect::<Vec<_>>())).await?;
        }
        let notices: Vec<_> = rows.iter().map(|&(code, _)| Notice::Changed(code)).collect();
        tx.announce(&self.feed.origin(), &notices).await?;
        tx.commit().await
    }
}
