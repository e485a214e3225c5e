use serde::Serialize;

use super::{CliResult, say};
use crate::server::Config;
use crate::server::admin::{Admin, Usage};

#[derive(Serialize)]
struct Status {
    version: &'static str,
    database: String,
    #[serde(flatten)]
    usage: Usage,
}

pub async fn run(json: bool, admin: &Admin, config: &Config) -> CliResult {
    let version = env!("CARGO_PKG_VERSION");
    let status = Status { version, database: config.database.to_string(), usage: admin.usage().await? };
    if json {
        return say(serde_json::to_string(&status)?);
    }
    let Usage { schema, mail_queue, census, games_today } = status.usage;
    let lines = [
        format!("Version      {version}"),
        format!("Database     {}", status.database),
        format!("Schema       {schema}"),
        format!("Mail queue   {mail_queue}"),
        format!("Accounts     {}, and {} unconfirmed", census.accounts, census.sign_ups),
        format!("Open rooms   {}", census.open_rooms),
        format!("Tournaments  {}, of which {} unfinished", census.tournaments, census.unfinished_tournaments),
        format!("Games today  {games_today}, since midnight UTC"),
    ];
    say(lines.join("\n"))
}
