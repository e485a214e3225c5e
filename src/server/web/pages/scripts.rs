//! What a page's scripts need: the modules that they import, and the messages that they name.

use std::collections::{BTreeMap, HashSet};

use crate::server::files::text_of;
use crate::server::language::Language;

/// The page's own module, then all that it needs before it can run. A page names them all, so that a slow network
/// pays for one round trip, and not for one at each level.
pub fn eager_modules(page: &str) -> Vec<String> {
    modules(page, is_static_import)
}

/// Those that it may load later too.
pub fn all_modules(page: &str) -> Vec<String> {
    modules(page, |line| is_static_import(line) || line.contains("await import("))
}

/// JSON, safe inside a `script` element, with the messages that `source` names. `"room.watching"` brings in that one,
/// with its plural forms, and `` `room.${name}` `` all whose keys begin so.
pub fn catalogue_for(source: &str, language: &Language) -> String {
    let strings: HashSet<_> = source.split(['"', '`']).collect();
    let beginnings = strings.iter().filter_map(|string| Some(string.split_once("${")?.0));
    let beginnings: Vec<_> = beginnings.filter(|beginning| beginning.contains('.')).collect();
    let is_used = |key: &str| {
        strings.contains(key)
            || key.rsplit_once('_').is_some_and(|(stem, _)| strings.contains(stem))
            || beginnings.iter().any(|beginning| key.starts_with(beginning))
    };
    let messages: BTreeMap<_, _> = language.messages.iter().filter(|(key, _)| is_used(key)).collect();
    serde_json::to_string(&messages).expect("plain values serialise").replace('<', "\\u003c")
}

fn is_static_import(line: &str) -> bool {
    line.starts_with("import ") || line.starts_with("} from ")
}

fn modules(page: &str, follows: fn(&str) -> bool) -> Vec<String> {
    let mut scripts = Vec::new();
    collect_imports(format!("js/pages/{page}.js"), follows, &mut scripts);
    scripts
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
