use serde::Serialize;

use super::{CliResult, say};
use crate::server::clock::{DAY, Timestamp};
use crate::server::store::{Census, Store};
use crate::server::{Clock, Config};

#[derive(Serialize)]
struct Status {
    version: &'static str,
    database: String,
    schema: i64,
    mail_queue: i64,
    #[serde(flatten)]
    census: Census,
    games_today: i64,
}

pub async fn run(json: bool, store: &Store, config: &Config) -> CliResult {
    let now = Clock::default().now().0;
    let midnight = Timestamp(now - now % DAY.as_millis() as i64);
    let status = Status {
        version: env!("CARGO_PKG_VERSION"),
        database: config.database.to_string(),
        schema: store.schema_version().await?,
        mail_queue: store.count_mail().await?,
        census: store.census().await?,
        games_today: store.count_games_since(midnight).await?,
    };
    if json {
        return say(serde_json::to_string(&status)?);
    }
    let Status { version, database, schema, mail_queue, census, games_today } = status;
    let Census { accounts, sign_ups, open_rooms, tournaments, unfinished_tournaments } = census;
    say(format!(
        "Version      {version}\n\
         Database     {database}\n\
         Schema       {schema}\n\
         Mail queue   {mail_queue}\n\
         Accounts     {accounts}, and {sign_ups} unconfirmed\n\
         Open rooms   {open_rooms}\n\
         Tournaments  {tournaments}, of which {unfinished_tournaments} unfinished\n\
         Games today  {games_today}, since midnight UTC"
    ))
}
