//! Today's replies, read as a strict client of the first release's OpenAPI description would read them.

use crate::support::*;

/// It ignores fields that it does not know, and fails on a missing field, another type, or a new value of a closed list.
fn parse(value: &Value, schema: &Value, description: &Value) -> Result<(), String> {
    if let Some(name) = schema["$ref"].as_str() {
        return parse(value, description.pointer(&name[1..]).unwrap(), description);
    }
    if let Some(choices) = schema["oneOf"].as_array() {
        let parsed = choices.iter().map(|choice| parse(value, choice, description));
        return parsed.reduce(Result::or).unwrap();
    }
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let mut required = schema["required"].as_array().into_iter().flatten();
    if !schema["type"].to_string().contains(kind)
        || schema["enum"].as_array().is_some_and(|values| !values.contains(value))
        || required.any(|field| value.get(field.as_str().unwrap()).is_none())
    {
        return Err(format!("{value} is not {schema}"));
    }
    value.as_array().into_iter().flatten().try_for_each(|item| parse(item, &schema["items"], description))?;
    let fields = schema["properties"].as_object().into_iter().flatten();
    fields.filter_map(|(name, schema)| Some(parse(value.get(name)?, schema, description))).collect()
}

fn read(value: &Value, name: &str) -> Result<(), String> {
    let description: Value = serde_json::from_str(include_str!("data/first-release-schemas.json")).unwrap();
    parse(value, &description["components"]["schemas"][name], &description)
}

#[tokio::test]
async fn it_reads_clocks_offers_reactions_and_every_new_ending() {
    let site = Site::start().await;
    let host = site.confirmed_host().await;
    let table = Table::clocked(&host, 30).await;
    let mut replies = Vec::new();
    let mut keep =
        async |command: Value| replies.push(table.guest.command(&table.room, command).await.unwrap());

    table.play("a1 b2").await;
    keep(json!({"type": "react", "reaction": "hi"})).await;
    site.clock.advance(MINUTE);
    eventually("time to be called", async || table.state().await["status"] == "finished").await;
    let offered = host.post("/rooms", json!({"size": 5, "starter": "host", "follows": table.room.0})).await;
    keep(json!({"type": "ping"})).await;
    table.rematch().await;
    table.play(NO_LINES).await;
    keep(json!({"type": "claim_draw"})).await;
    table.rematch().await;
    table.play("a1 b2").await;
    keep(json!({"type": "leave"})).await;

    for reply in replies.iter().chain([&offered.unwrap()]) {
        assert_eq!(read(reply, "SeatedRoom"), Ok(()));
    }
    let mut history = host.get("/games").await.unwrap();
    let causes: Vec<_> =
        history["games"].as_array().unwrap().iter().map(|game| &game["result"]["cause"]).collect();
    assert_eq!(causes, ["left", "no_lines", "timeout"]);
    assert_eq!(read(&history, "GamePage"), Ok(()));
    assert_eq!(read(&host.get("/rooms").await.unwrap(), "RoomList"), Ok(()));
    assert_eq!(read(&host.get("/session").await.unwrap(), "Session"), Ok(()));
    assert_eq!(read(&host.get("/me/export").await.unwrap(), "Export"), Ok(()));
    assert_eq!(read(&host.post("/rooms", Value::Null).await.unwrap_err().body, "Problem"), Ok(()));

    history["games"][2]["result"]["reason"] = json!("timeout");
    assert!(read(&history, "GamePage").is_err());
}

#[tokio::test]
async fn it_reads_a_tournaments_games_and_rooms_also_once_the_opponent_is_removed() {
    let site = Site::start().await;
    let cup = site.tournament().await;
    let (mut member, [mut guest]) = (cup.enter(&cup.organiser, "Teacher").await, cup.guests(["Ann"]).await);
    cup.order("start").await;
    cup.table(&member, &guest).await.play(NO_LINES).await;
    cup.settled().await;
    site.pass(RESULT_TIME, [&mut member, &mut guest]).await;
    let table = cup.table(&guest, &member).await;
    let account = &member.visitor;
    assert_eq!(read(&account.get("/rooms").await.unwrap(), "RoomList"), Ok(()));

    cup.command(json!({"type": "remove", "player": guest.id})).await.unwrap();

    let history = account.get("/games").await.unwrap();
    assert_eq!([0, 1].map(|game| &history["games"][game]["result"]["cause"]), ["left", "no_lines"]);
    assert_eq!(read(&history, "GamePage"), Ok(()));
    assert_eq!(read(&account.look(&table.room).await.unwrap(), "SeatedRoom"), Ok(()));
    assert_eq!(read(&account.get("/me/export").await.unwrap(), "Export"), Ok(()));
}
