//! A page, put together once in each language. It holds nothing about the user or the room.

use std::sync::Arc;

use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, Error, UndefinedBehavior, Value, context};

use super::scripts::catalogue_for;
use super::translated::Translated;
use super::{BUILD, assets};
use crate::server::config::Config;
use crate::server::files::{text_of, texts_in};
use crate::server::language::Language;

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
    templates.add_global("site_name", config.site_name.as_str());
    templates.add_global("contact", Value::from(Serde(config.contact.clone())));
    templates.add_global("notice", config.notice.trim());
    templates.add_global("signup_domains", config.signup_domains.join(", "));
    templates.add_global("version", env!("CARGO_PKG_VERSION"));
    templates.add_global("build", BUILD.as_str());
    templates
        .add_global("public_url", config.public_url.as_ref().map(ToString::to_string).unwrap_or_default());
    templates.add_global("mail_is_logged", config.smtp.is_none());
    templates.add_global("signup_open", config.signup_open);
    templates.add_global("studies", Value::from(Serde(studies)));
    let languages = Language::real().map(|language| (language.tag, language.text("language.name", &[])));
    templates.add_global("languages", Value::from(Serde(Vec::from_iter(languages))));
    templates
}

pub fn render(templates: Arc<Environment<'static>>, name: &'static str) -> Translated {
    Translated::new("page.html", move |language| {
        let t = Value::from_function(move |key: &str, values: Kwargs| translate(language, key, &values));
        let script = assets::find(&format!("js/pages/{name}.js")).expect("each page has a script");
        let catalogue = Value::from_safe_string(catalogue_for(&script.text(), language));
        let values = context! { t, catalogue, language => language.tag, page => name };
        templates
            .get_template(&format!("{name}.html"))
            .and_then(|template| template.render(values))
            .expect("our templates render")
    })
}

fn translate(language: &Language, key: &str, values: &Kwargs) -> Result<String, Error> {
    let texts = values.args().map(|name| Ok((name, values.get::<Value>(name)?.to_string())));
    let texts: Vec<_> = texts.collect::<Result<_, Error>>()?;
    Ok(language.text(key, &texts.iter().map(|(name, text)| (*name, text.as_str())).collect::<Vec<_>>()))
}
