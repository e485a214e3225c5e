//! The words of pages and mail. Each file in `static/locales/` is a language, in i18next's JSON format.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::files::texts_in;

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

    /// The first of an `Accept-Language` header's that we have. Browsers list them best first.
    pub fn negotiate(accepted: &str) -> &'static Self {
        let find = |tag: &str| LANGUAGES.iter().find(|language| language.tag.eq_ignore_ascii_case(tag));
        let mut tags = accepted.split(',').filter_map(|item| Some(item.split(';').next()?.trim()));
        tags.find_map(|tag| find(tag).or_else(|| find(tag.split('-').next()?))).unwrap_or(Self::english())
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
        let alter = |message: &String| -> String {
            let part = |(place, text)| if place % 2 == 0 { stretch(text) } else { format!("{{{{{text}}}}}") };
            message.split("{{").flat_map(|text| text.split("}}")).enumerate().map(part).collect()
        };
        let messages = self.messages.iter().map(|(key, message)| (key.clone(), alter(message))).collect();
        Self { tag: "en-XA", messages }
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
