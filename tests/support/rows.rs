//! Large tables, filled with SQL.

use super::Database;

/// The year 2100.
pub const FAR_FUTURE: i64 = 4_102_444_800_000;

impl Database {
    /// Adds `count` rows to `target`, such as `games (id, finished_at)`. In `values`, `n` counts from 1.
    pub async fn add_rows(&self, count: usize, target: &str, values: &str) {
        let numbers =
            format!("numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count})");
        self.texts(&format!("WITH RECURSIVE {numbers} INSERT INTO {target} SELECT {values} FROM numbers"))
            .await;
    }

    /// Adds games of the account named `host` against a guest. Game `n` finished at the time `n`.
    pub async fn add_games(&self, count: usize, host: &str) {
        let target =
            "games (id, host_id, host_name, guest_name, starter, notation, winner, cause, finished_at)";
        let host = format!("(SELECT id FROM accounts WHERE name = '{host}'), '{host}'");
        self.add_rows(
            count,
            target,
            &format!("{}, {host}, 'Guest', 'host', '3x-a1-a2-b1-b2-c1', 'x', 'line', n", self.new_id()),
        )
        .await;
    }

    /// Adds rooms of the account named `host`, last changed at the time `at`. No two calls may share a `letter`.
    pub async fn add_rooms(&self, count: usize, host: &str, letter: char, closed: bool, at: i64) {
        let digits = [614_656, 21_952, 784, 28, 1]
            .map(|place| format!("substr('23456789BCDFGHJKMNPQRSTVWXYZ', n / {place} % 28 + 1, 1)"));
        let code = format!("'{letter}' || {}", digits.join(" || "));
        let play = r#"{"game":"3x","round":1,"wins":[0,0],"draws":0,"rematch":[false,false]}"#;
        self.add_rows(
            count,
            "rooms (code, closed, version, changed_at, play)",
            &format!("{code}, {closed}, 1, {at}, '{play}'"),
        )
        .await;
        let id = self.texts(&format!("SELECT id FROM accounts WHERE name = '{host}'")).await.concat();
        let seating = format!(
            r#"{{"owner":"{id}","starter":"host","host":{{"is":{{"account":"{id}"}},"name":"{host}"}},"guest":null}}"#
        );
        self.add_rows(
            count,
            "seats (code, owner_id, host_id, seating)",
            &format!("{code}, '{id}', '{id}', '{seating}'"),
        )
        .await;
    }

    /// Adds players to a tournament that has none.
    pub async fn add_entrants(&self, count: usize, tournament: &str, removed: bool) {
        // As long as a real one.
        let id = "'entrant-' || (10000000 + n)";
        let player = format!(
            r#"'{{"id":"' || {id} || '","is":{{}},"name":"P' || n || '","likeness":["p","p","p"],"removed":{removed},"free_at":0,"played":[]}}'"#
        );
        let values = format!("{id}, '{tournament}', n - 1, {player}");
        self.add_rows(count, "entrants (id, tournament, number, player)", &values).await;
    }

    /// Adds rows of each kind that the sweep deletes, but for rooms and games, all with the time `at`.
    pub async fn add_perishables(&self, count: usize, owner: &str, at: i64) {
        let (key, owner) = (self.new_id(), format!("(SELECT id FROM accounts WHERE name = '{owner}')"));
        for (table, values) in [
            ("sign_ups", format!("{key}, 'x@example.org', {key}, 'X', 'hash', {at}")),
            ("confirm_links", format!("{key}, NULL, {owner}, {at}")),
            ("reset_links", format!("{key}, {owner}, {at}")),
            ("sign_ins", format!("{key}, {owner}, {at}, {at}")),
            ("tallies", format!("{key}, 1, {at}")),
            ("outbox", format!("{key}, 'x@example.org', {key}, 'Subject', 'Body', 1, {FAR_FUTURE}, {at}")),
        ] {
            self.add_rows(count, table, &values).await;
        }
    }

    /// SQL for a key that is as scattered as a real one.
    pub fn new_id(&self) -> &'static str {
        if self.is_postgres() { "left(md5(random()::text || n), 16)" } else { "hex(randomblob(8))" }
    }
}
