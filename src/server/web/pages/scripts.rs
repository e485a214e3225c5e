//! A page's modules as one script, and the messages that it names.
//!
//! Over HTTP/1.1 a browser fetches six files a round trip, so a room's dozens of modules would be most of a first
//! visit's wait. The linter keeps modules to the forms that are understood here: imports under their own
//! names, and `export` before a `function`, `class` or `const`.

use std::collections::{BTreeMap, HashSet};

use crate::server::files::text_of;
use crate::server::language::Language;

/// The module at `path` with all that it imports, each in a block of its own, in the order that they run.
pub fn bundle(path: &str) -> String {
    let mut bundle = Bundle { script: "const modules = {};\n".to_owned(), ..Bundle::default() };
    bundle.add(path);
    bundle.script
}

#[derive(Default)]
struct Bundle {
    script: String,
    added: HashSet<String>,
    /// The chain of imports that has led to the module in hand.
    importers: Vec<String>,
}

impl Bundle {
    fn add(&mut self, path: &str) {
        let Self { added, importers, .. } = self;
        assert!(!importers.iter().any(|importer| importer == path), "{path} imports itself: {importers:?}");
        if !added.insert(path.to_owned()) {
            return;
        }
        importers.push(path.to_owned());
        let mut body = String::new();
        let mut exports = Vec::new();
        for line in code_lines(text_of(path)) {
            if let Some((names, imported)) = import_in(line) {
                let imported = resolve(path, imported);
                self.add(&imported);
                body += &names.map_or_else(String::new, |names| format!("{names} = modules[{imported:?}];"));
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(name_in(declaration));
                body += declaration;
            } else if line == "import {" {
                body += "const {";
            } else {
                assert!(
                    !line.starts_with("import "),
                    "static/{path} has an import that cannot be joined: {line}"
                );
                body += line;
            }
            body.push('\n');
        }
        self.script += &format!("{{\n{body}modules[{path:?}] = {{ {} }};\n}}\n", exports.join(", "));
        self.importers.pop();
    }
}

/// If an import ends on this line: the start of a declaration of its names, if it has any, and the path that it gives.
fn import_in(line: &str) -> Option<(Option<String>, &str)> {
    let (start, path) = line.strip_suffix("\";")?.split_once('"')?;
    match start.strip_suffix(" from ") {
        Some(names) if names == "}" || names.starts_with("import {") => {
            Some((Some(names.replacen("import", "const", 1)), path))
        }
        _ => (start == "import ").then_some((None, path)),
    }
}

fn name_in(declaration: &str) -> &str {
    let mut words = declaration.trim_start_matches("async ").split([' ', '(']);
    words.nth(1).expect("a declaration has a name after its keyword")
}

fn resolve(importer: &str, relative: &str) -> String {
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

/// The lines of a script or a style sheet that are not only a comment, without their indentation.
/// That would spoil a string of several lines, and our scripts have none.
pub fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    let mut in_block = false;
    source.lines().map(str::trim_start).filter(move |line| {
        let opens = line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len());
        let is_comment = in_block || opens || line.starts_with("//");
        in_block = (in_block || opens) && !line.ends_with("*/");
        !is_comment && !line.is_empty()
    })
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
