//! The API's description: what the handlers declare, plus what is true of them all.

use serde_json::{Value, json};
use utoipa::OpenApi;

use super::PREFIX;
use crate::server::config::Config;
use crate::server::rooms::ClosedRoom;
use crate::server::web::plumbing::cookies;
use crate::server::web::plumbing::problem::{MEDIA_TYPE, Problem};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Noughts",
        description = "Live tic-tac-toe rooms and tournaments. A program needs only a cookie jar."
    ),
    components(schemas(Problem, ClosedRoom))
)]
pub struct Skeleton;

pub fn finish(description: &utoipa::openapi::OpenApi, config: &Config) -> String {
    let mut json = serde_json::to_value(description).expect("plain values serialise");
    json["servers"] = json!([{ "url": format!("{}{PREFIX}", config.site_url().prefix()) }]);
    json["components"]["securitySchemes"] = json!({ "session": { "type": "apiKey", "in": "cookie", "name": cookies::full_name(cookies::SESSION, config) } });
    for (path, item) in entries(&mut json["paths"]) {
        entries(item).for_each(|(_, operation)| add_refusals(path, operation));
    }
    entries(&mut json["components"]["schemas"]).for_each(|(_, schema)| drop_defaults(schema));
    json.to_string()
}

/// A form takes a missing field for an empty one so that it can name every fault at once. That is no default.
fn drop_defaults(schema: &mut Value) {
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    for (name, property) in schema.get_mut("properties").into_iter().flat_map(entries) {
        if required.iter().any(|each| each == name) || property["default"].is_null() {
            property.as_object_mut().map(|property| property.remove("default"));
        }
    }
}

fn add_refusals(path: &str, operation: &mut Value) {
    let is_of_room = path.starts_with("/rooms/{code}");
    let is_of_tournament = path.starts_with("/tournaments/{code}");
    let refusals = [
        (operation.get("security").is_some(), "401", "`signed_out`"),
        (true, "403", "`foreign_origin`"),
        (is_of_room, "404", "`room_not_found`"),
        (is_of_tournament, "404", "`tournament_not_found`"),
        (true, "408", "`too_slow`"),
        (is_of_room, "410", "`room_closed`"),
        (is_of_room || is_of_tournament, "410", "`tournament_ended`"),
        (true, "413", "`too_large`"),
        (operation.get("requestBody").is_some(), "422", "`invalid`"),
        (true, "429", "`rate_limited`, with `Retry-After`"),
        (true, "500", "`unreadable`, if what is stored is damaged, or `internal`"),
        (true, "503", "`unavailable`"),
    ];
    for (_, status, codes) in refusals.into_iter().filter(|&(applies, ..)| applies) {
        let said = &mut operation["responses"][status]["description"];
        *said = said.as_str().map_or_else(|| codes.to_owned(), |own| format!("{own}, or {codes}")).into();
    }
    for (_, refusal) in
        entries(&mut operation["responses"]).filter(|(status, _)| status.starts_with(['4', '5']))
    {
        refusal["content"] = json!({ MEDIA_TYPE: { "schema": { "$ref": "#/components/schemas/Problem" } } });
    }
}

fn entries(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flatten()
}
