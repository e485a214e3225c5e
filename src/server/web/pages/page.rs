//! A page, from its template. It holds nothing about the user or the room.

use axum::response::Html;
use minijinja::value::{Kwargs, Serde};
use minijinja::{Error, Value, context};

use super::Build;
use crate::server::config::Config;
use crate::server::files::text_of;
use crate::server::language::{Catalogue, Language};

pub fn render(page: &str, language: &Language, config: &Config) -> Html<String> {
    let build = Build::latest();
    let catalogue = language.catalogue();
    let base = config.site_url().prefix().to_owned();
    let studies: serde_json::Value =
        serde_json::from_str(&text_of("pages/studies.json")).expect("the studies parse");
    let languages: Vec<_> =
        Language::real().map(|each| (each.tag(), each.catalogue().text("language.name", &[]))).collect();
    let values = context! {
        page,
        language => language.tag(),
        languages => Serde(languages),
        t => Value::from_function(move |key: &str, values: Kwargs| translate(&catalogue, key, &values)),
        build => build.id.as_str(),
        // These need no escaping: the paths are ours, and a public URL's characters are checked.
        modules => Value::from_iter(build.modules_of(page).into_iter().map(Value::from_safe_string)),
        assets => Value::from_safe_string(format!("{base}/assets/{}", build.id)),
        base => Value::from_safe_string(base),
        public_url => config.public_url.as_ref().map(ToString::to_string).unwrap_or_default(),
        network_url => config.network_url().map(|url| url.to_string()).unwrap_or_default(),
        is_loopback_only => config.outer_address().ip().is_loopback(),
        port => config.outer_address().port(),
        site_name => config.site_name.as_str(),
        contact => Serde(config.contact.clone()),
        notice => config.notice.trim(),
        signup_open => config.signup_open,
        signup_domains => config.signup_domains.join(", "),
        mail_is_logged => config.smtp.is_none(),
        version => env!("CARGO_PKG_VERSION"),
        studies => Serde(studies),
    };
    let html = build.templates.get_template(&format!("{page}.html")).and_then(|page| page.render(values));
    Html(html.unwrap_or_else(|error| panic!("a template is wrong: {error}")))
}

fn translate(catalogue: &Catalogue, key: &str, values: &Kwargs) -> Result<String, Error> {
    let texts = values.args().map(|name| Ok((name, values.get::<Value>(name)?.to_string())));
    let texts: Vec<_> = texts.collect::<Result<_, Error>>()?;
    Ok(catalogue.text(key, &texts.iter().map(|(name, text)| (*name, text.as_str())).collect::<Vec<_>>()))
}
