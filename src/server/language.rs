//! The words of pages and mail. Each file in `static/locales/` is a language, in i18next's JSON format.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::files::texts_in;

const PSEUDO: &str = "en-XA";

/// English first.
pub static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let parse = |(file, json): (&'static str, &str)| Language {
        tag: file.trim_end_matches(".json"),
        messages: serde_json::from_str(json).expect("our catalogues parse"),
    };
    let mut languages: Vec<_> = texts_in("locales/").map(parse).collect();
    languages.sort_by_key(|language| language.tag != "en");
    if cfg!(debug_assertions) {
        languages.push(languages[0].pseudo());
    }
    languages
});

pub struct Language {
    pub tag: &'static str,
    pub messages: BTreeMap<String, String>,
}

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

    /// A message, with each `{{name}}` filled in. Only scripts choose among plural forms.
    pub fn text(&self, key: &str, values: &[(&str, &str)]) -> String {
        let message = self.messages.get(key).unwrap_or_else(|| panic!("{} has no message {key}", self.tag));
        values
            .iter()
            .fold(message.clone(), |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
    }

    /// `en-XA`, which debug builds offer to find words that bypass the catalogue, or that will not fit.
    fn pseudo(&self) -> Self {
        let alter = |message: &str| -> String {
            let part = |(place, text)| if place % 2 == 0 { stretch(text) } else { format!("{{{{{text}}}}}") };
            message.split("{{").flat_map(|text| text.split("}}")).enumerate().map(part).collect()
        };
        let mut messages = self.messages.clone();
        for (_, message) in messages.iter_mut().filter(|(key, _)| *key != "language.direction") {
            *message = alter(message);
        }
        Self { tag: PSEUDO, messages }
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
