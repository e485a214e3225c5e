//! A page, put together once at start-up in each language. It holds nothing about the user or the room.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use axum::http::header::{ACCEPT_LANGUAGE, VARY};
use axum::http::{HeaderMap, HeaderValue};
use axum::response::Response;
use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, Error, UndefinedBehavior, Value, context};

use super::BUILD;
use crate::server::config::Config;
use crate::server::files::{text_of, texts_in};
use crate::server::language::{LANGUAGES, Language};
use crate::server::web::plumbing::resource::Resource;

#[derive(Clone)]
pub struct Page(Arc<HashMap<&'static str, Resource>>);

/// Every template, with the values that all pages share.
pub fn templates(config: &Config) -> Environment<'static> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    for (name, text) in texts_in("pages/").filter(|(name, _)| name.ends_with(".html")) {
        templates.add_template(name, text).expect("our templates parse");
    }
    let base = config.site_url().prefix().to_owned();
    let studies: serde_json::Value =
        serde_json::from_str(text_of("pages/studies.json")).expect("the studies parse");
    // These two are safe as they are: a public URL's characters are checked.
    templates.add_global("assets", Value::from_safe_string(format!("{base}/assets/{}", *BUILD)));
    templates.add_global("base", Value::from_safe_string(base));
    templates.add_global("site_name", "Noughts");
    templates.add_global("build", BUILD.as_str());
    templates
        .add_global("public_url", config.public_url.as_ref().map(ToString::to_string).unwrap_or_default());
    templates.add_global("mail_is_logged", config.smtp.is_none());
    templates.add_global("signup_open", config.signup_open);
    templates.add_global("studies", Value::from(Serde(studies)));
    templates
}

impl Page {
    pub fn render(templates: &Environment, name: &str) -> Self {
        let file = format!("{name}.html");
        let (mut scripts, mut with_lazy) = (Vec::new(), Vec::new());
        collect_imports(format!("js/pages/{name}.js"), is_static_import, &mut scripts);
        collect_imports(format!("js/pages/{name}.js"), is_import, &mut with_lazy);
        let source: String = with_lazy.iter().map(|script| text_of(script)).collect();
        let scripts: Vec<_> = scripts.into_iter().map(Value::from_safe_string).collect();
        let render = |language: &'static Language| {
            let t = Value::from_function(move |key: &str, values: Kwargs| translate(language, key, &values));
            let catalogue = Value::from_safe_string(catalogue_for(&source, language));
            let values =
                context! { t, catalogue, language => language.tag, page => name, scripts => scripts.clone() };
            let html = templates.get_template(&file).and_then(|template| template.render(values));
            (language.tag, Resource::new(&file, html.expect("our templates render").into()))
        };
        Self(Arc::new(LANGUAGES.iter().map(render).collect()))
    }

    pub fn respond(&self, request: &HeaderMap) -> Response {
        let accepted = request.get(ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
        let language = Language::negotiate(accepted.unwrap_or_default());
        let mut response = self.0[language.tag].respond(request, "no-cache");
        response.headers_mut().append(VARY, HeaderValue::from_name(ACCEPT_LANGUAGE));
        response
    }
}

/// JSON, safe inside a `script` element, with each group of messages that `source` has a string from.
/// `"room.more"` and `` `room.${name}` `` both bring in the group `room`.
fn catalogue_for(source: &str, language: &Language) -> String {
    let strings = source.split(['"', '`']);
    let groups: HashSet<_> = strings.filter_map(|string| Some(string.split_once('.')?.0)).collect();
    let is_used = |key: &str| key.split_once('.').is_some_and(|(group, _)| groups.contains(group));
    let messages: BTreeMap<_, _> = language.messages.iter().filter(|(key, _)| is_used(key)).collect();
    serde_json::to_string(&messages).expect("plain values serialise").replace('<', "\\u003c")
}

fn translate(language: &Language, key: &str, values: &Kwargs) -> Result<String, Error> {
    let texts = values.args().map(|name| Ok((name, values.get::<Value>(name)?.to_string())));
    let texts: Vec<_> = texts.collect::<Result<_, Error>>()?;
    Ok(language.text(key, &texts.iter().map(|(name, text)| (*name, text.as_str())).collect::<Vec<_>>()))
}

/// A page names all of these, so that a slow network pays for one round trip, and not for one at each level.
fn is_static_import(line: &str) -> bool {
    line.starts_with("import ") || line.starts_with("} from ")
}

fn is_import(line: &str) -> bool {
    is_static_import(line) || line.contains("await import(")
}

/// Adds `script`, and all that it imports on the lines that `follows` takes.
fn collect_imports(script: String, follows: fn(&str) -> bool, scripts: &mut Vec<String>) {
    if scripts.contains(&script) {
        return;
    }
    scripts.push(script.clone());
    let statements = text_of(&script).lines().filter(|line| follows(line));
    for relative in statements.filter_map(|line| line.split('"').nth(1)) {
        let mut parts: Vec<_> = script.split('/').collect();
        parts.pop();
        for part in relative.split('/') {
            match part {
                "." => {}
                ".." => drop(parts.pop()),
                name => parts.push(name),
            }
        }
        collect_imports(parts.join("/"), follows, scripts);
    }
}
