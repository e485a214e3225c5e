//! The words of pages and mail. Each file in `static/locales/` is a language, in i18next's JSON format.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use serde::{Deserialize, Serialize};

use super::files::{Files, text_of};

/// Debug builds offer this made-up language, to find words that bypass the catalogue or that will not fit.
const PSEUDO: &str = "en-XA";

/// English first.
static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let tag_of = |path: &str| Some(path.strip_prefix("locales/")?.strip_suffix(".json")?.to_owned());
    let mut tags: Vec<_> = Files::iter().filter_map(|path| tag_of(&path)).collect();
    tags.sort_by_key(|tag| (tag != "en", tag.clone()));
    if cfg!(debug_assertions) {
        tags.push(PSEUDO.to_owned());
    }
    tags.into_iter().map(|tag| Language { tag, catalogue: OnceLock::new() }).collect()
});

pub struct Language {
    tag: String,
    catalogue: OnceLock<Arc<Catalogue>>,
}

/// One language's messages, by key.
#[derive(Serialize, Deserialize)]
pub struct Catalogue(BTreeMap<String, String>);

impl Language {
    pub fn english() -> &'static Self {
        &LANGUAGES[0]
    }

    /// The language with this tag, or else the one that it is a variety of: `es` for `es-MX`.
    pub fn find(tag: &str) -> Option<&'static Self> {
        let exactly = |tag: &str| LANGUAGES.iter().find(|language| language.tag.eq_ignore_ascii_case(tag));
        exactly(tag).or_else(|| exactly(tag.split('-').next()?))
    }

    /// The first of an `Accept-Language` header's that we have. Browsers list them best first.
    pub fn negotiate(accepted: &str) -> &'static Self {
        let mut tags = accepted.split(',').filter_map(|item| Some(item.split(';').next()?.trim()));
        tags.find_map(Self::find).unwrap_or(Self::english())
    }

    /// Those that a player is offered.
    pub fn real() -> impl Iterator<Item = &'static Self> {
        LANGUAGES.iter().filter(|language| language.tag != PSEUDO)
    }

    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// A debug build reads the file each time, so that an edit shows at once.
    pub fn catalogue(&self) -> Arc<Catalogue> {
        if cfg!(debug_assertions) { self.read() } else { self.catalogue.get_or_init(|| self.read()).clone() }
    }

    fn read(&self) -> Arc<Catalogue> {
        if self.tag == PSEUDO {
            return Arc::new(Self::english().catalogue().pseudo());
        }
        let path = format!("locales/{}.json", self.tag);
        let Catalogue(own) =
            serde_json::from_str(&text_of(&path)).unwrap_or_else(|error| panic!("static/{path}: {error}"));
        if self.tag == Self::english().tag {
            return Arc::new(Catalogue(own));
        }
        // English stands in for the messages that are not translated yet, which Weblate leaves empty.
        let mut messages = Self::english().catalogue().0.clone();
        messages.insert("language.name".to_owned(), self.tag.clone());
        messages.extend(own.into_iter().filter(|(_, message)| !message.trim().is_empty()));
        Arc::new(Catalogue(messages))
    }
}

impl Catalogue {
    /// A message, with each `{{name}}` filled in. Only scripts choose among plural forms.
    pub fn text(&self, key: &str, values: &[(&str, &str)]) -> String {
        let message = self.0.get(key).unwrap_or_else(|| panic!("a catalogue has no message {key}"));
        values
            .iter()
            .fold(message.clone(), |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
    }

    pub fn messages(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter()
    }

    fn pseudo(&self) -> Self {
        let alter = |message: &str| -> String {
            let part = |(place, text)| if place % 2 == 0 { stretch(text) } else { format!("{{{{{text}}}}}") };
            message.split("{{").flat_map(|text| text.split("}}")).enumerate().map(part).collect()
        };
        let mut messages = self.0.clone();
        for (_, message) in messages.iter_mut().filter(|(key, _)| *key != "language.direction") {
            *message = alter(message);
        }
        Self(messages)
    }
}

/// Puts an accent on every letter, and makes the text a third longer.
fn stretch(text: &str) -> String {
    const PLAIN: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const ACCENTED: &str = "áḃçďéḟğĥíĵķļṁñöṗɋŕšţüṽŵẋýžÁḂÇĎÉḞĞĤÍĴĶĻṀÑÖṖɊŔŠŢÜṼŴẊÝŽ";
    let accented =
        |letter| PLAIN.find(letter).and_then(|place| ACCENTED.chars().nth(place)).unwrap_or(letter);
    let padded = |(place, letter)| [Some(accented(letter)), (place % 3 == 0).then_some('ø')];
    text.chars().enumerate().flat_map(padded).flatten().collect()
}
