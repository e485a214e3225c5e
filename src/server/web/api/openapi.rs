//! The API's description: what the handlers declare, plus what is true of them all.

use serde_json::{Value, json};
use utoipa::OpenApi;

use super::PREFIX;
use crate::server::config::Config;
use crate::server::web::plumbing::cookies::Kind;
use crate::server::web::plumbing::problem::{MEDIA_TYPE, Problem};

#[derive(OpenApi)]
#[openapi(
    info(title = "Noughts", description = "Live tic-tac-toe rooms. A program needs only a cookie jar."),
    components(schemas(Problem))
)]
struct Skeleton;

pub fn skeleton() -> utoipa::openapi::OpenApi {
    Skeleton::openapi()
}

const ANY_ROUTE: [(&str, &str); 5] = [
    ("403", "`foreign_origin`"),
    ("413", "`too_large`"),
    ("429", "`rate_limited`, with `Retry-After`"),
    ("500", "`unreadable`, if what is stored is damaged, or `internal`"),
    ("503", "`unavailable`"),
];

pub fn finish(description: &utoipa::openapi::OpenApi, config: &Config) -> String {
    let mut json = serde_json::to_value(description).expect("plain values serialise");
    json["servers"] = json!([{ "url": format!("{}{PREFIX}", config.site_url().prefix()) }]);
    json["components"]["securitySchemes"] =
        json!({ "session": { "type": "apiKey", "in": "cookie", "name": Kind::Session.name(config) } });
    for operation in values(&mut json["paths"]).flat_map(values) {
        let has_body = operation.get("requestBody").is_some();
        let needs_account = operation.get("security").is_some();
        let implied =
            [has_body.then_some(("422", "`invalid`")), needs_account.then_some(("401", "`signed_out`"))];
        for (status, codes) in ANY_ROUTE.into_iter().chain(implied.into_iter().flatten()) {
            let said = &mut operation["responses"][status]["description"];
            *said = said.as_str().map_or_else(|| codes.to_owned(), |own| format!("{own}, or {codes}")).into();
        }
        let responses = operation["responses"].as_object_mut().into_iter().flatten();
        for (_, refusal) in responses.filter(|(status, _)| status.starts_with(['4', '5'])) {
            refusal["content"] =
                json!({ MEDIA_TYPE: { "schema": { "$ref": "#/components/schemas/Problem" } } });
        }
    }
    json.to_string()
}

fn values(object: &mut Value) -> impl Iterator<Item = &mut Value> {
    object.as_object_mut().into_iter().flat_map(|object| object.values_mut())
}
