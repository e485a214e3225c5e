//! Deleting an account: one short transaction ends it, and batches then take it out of tournaments,
//! rooms and games. Its row is the record of that work, so any server can carry on after a crash.

use super::rooms::codes_of;
use super::{Store, StoreResult};
use crate::server::clock::Timestamp;
use crate::server::domain::{Account, AccountId};
use crate::server::input::Code;

/// Where the account `$1` is named only to be kept out. The first test of each is that of an index, word for word.
pub(super) const REMOVED_FROM_ROOM: &str =
    r#"seating LIKE '%"removed":[%"account":%' AND seating LIKE '%"removed":[%"account":"' || $1 || '"%'"#;
const REMOVED_FROM_TOURNAMENT: &str =
    r#"player LIKE '%"account":%"removed":true%' AND player LIKE '%"account":"' || $1 || '"%'"#;

impl Store {
    /// From this commit on, the account cannot sign in or take a seat, and its address is free.
    pub async fn start_deletion(&self, account: &Account, now: Timestamp) -> StoreResult<()> {
        let id = &account.id;
        let mut tx = self.begin_for(id).await?;
        let end = "UPDATE accounts SET deleted_at = $2, disabled = TRUE, email = '', email_key = id,
                   name = '', password_hash = '' WHERE id = $1 AND deleted_at IS NULL";
        if tx.execute(sql!(end, id, now)).await? == 0 {
            return Ok(());
        }
        tx.forget_address(&account.email).await?;
        let notices = tx.end_sessions(id).await?;
        self.commit_and_announce(tx, &notices).await
    }

    pub async fn unfinished_deletions(&self) -> StoreResult<Vec<AccountId>> {
        let query = "SELECT id FROM accounts WHERE deleted_at IS NOT NULL ORDER BY deleted_at";
        Ok(self.db().await?.texts(sql!(query)).await?.into_iter().map(AccountId::from).collect())
    }

    /// The tournaments that the account runs, plays in, or has been removed from.
    pub async fn tournaments_naming(&self, id: &AccountId) -> StoreResult<Vec<Code>> {
        Ok(codes_of(self.db().await?.texts(sql!(tournaments_naming(), id)).await?))
    }

    /// Takes the account out of a tournament whose rows cannot be read, and leaves the other players' games.
    pub async fn erase_from_tournament(&self, id: &AccountId, code: Code) -> StoreResult<()> {
        let disown = "UPDATE tournaments SET organiser_id = NULL WHERE organiser_id = $1 AND code = $2";
        let erase = format!(
            "UPDATE entrants SET account_id = NULL, name = NULL, player = 'null'
             WHERE tournament = $2 AND (account_id = $1 OR {REMOVED_FROM_TOURNAMENT})"
        );
        self.execute(sql!(disown, id, code)).await?;
        self.execute(sql!(erase, id, code)).await.map(drop)
    }

    /// Takes the account out of its games, and gives whether its row could then go. What someone else
    /// has locked is left for another call. Its rooms must go first, since each may still finish a game.
    pub async fn finish_deletion(&self, id: &AccountId, now: Timestamp) -> StoreResult<bool> {
        for (side, other) in [("host", "guest"), ("guest", "host")] {
            let held = self.among_unlocked(&format!("SELECT id FROM games WHERE {side}_id = $1 LIMIT $3"));
            // A tournament's game goes with its tournament, which a series can keep for longer.
            let orphan =
                format!("orphaned_at = CASE WHEN {other}_id IS NULL AND tournament IS NULL THEN $2 END");
            let leave =
                &format!("UPDATE games SET {side}_id = NULL, {side}_name = NULL, {orphan} WHERE id {held}");
            self.in_batches(async |limit| self.execute(sql!(leave.clone(), id, now, limit)).await).await?;
        }
        let mut db = self.db().await?;
        let tournaments = tournaments_naming();
        let delete = format!(
            "DELETE FROM accounts WHERE id = $1 AND deleted_at IS NOT NULL
                      AND NOT EXISTS ({tournaments})
                      AND NOT EXISTS (SELECT 1 FROM seats WHERE {REMOVED_FROM_ROOM})
                      AND NOT EXISTS (SELECT 1 FROM seats WHERE owner_id = $1)
                      AND NOT EXISTS (SELECT 1 FROM seats WHERE host_id = $1)
                      AND NOT EXISTS (SELECT 1 FROM seats WHERE guest_id = $1)
                      AND NOT EXISTS (SELECT 1 FROM games WHERE host_id = $1)
                      AND NOT EXISTS (SELECT 1 FROM games WHERE guest_id = $1)"
        );
        db.execute(sql!(delete, id)).await?;
        Ok(db.number(sql!("SELECT COUNT(*) FROM accounts WHERE id = $1", id)).await? == 0)
    }
}

fn tournaments_naming() -> String {
    format!(
        "SELECT code FROM tournaments WHERE organiser_id = $1
         UNION SELECT tournament FROM entrants WHERE account_id = $1
         UNION SELECT tournament FROM entrants WHERE {REMOVED_FROM_TOURNAMENT}"
    )
}
