//! One version of the client: the files under `static/`, named by a hash of them all.
//!
//! Assets are served under that name, so an address never changes its content and a page never mixes two versions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, RwLock};

use minijinja::{Environment, UndefinedBehavior};
use rust_embed::EmbeddedFile;
use sha2::{Digest, Sha256};
use url::Url;

use crate::server::files::{Files, text_of};

static CURRENT: LazyLock<RwLock<Arc<Build>>> = LazyLock::new(|| RwLock::new(Arc::new(Build::read())));

pub struct Build {
    pub id: String,
    /// By their paths under `static/`.
    pub files: BTreeMap<String, EmbeddedFile>,
    pub templates: Environment<'static>,
}

impl Build {
    /// The one that the last page was made from.
    pub fn current() -> Arc<Self> {
        CURRENT.read().expect("never poisoned").clone()
    }

    /// The one to make a page from. A debug build reads the files again, so that an edit shows on reload.
    pub fn latest() -> Arc<Self> {
        if cfg!(debug_assertions) {
            *CURRENT.write().expect("never poisoned") = Arc::new(Self::read());
        }
        Self::current()
    }

    fn read() -> Self {
        let files: BTreeMap<_, _> =
            Files::iter().filter_map(|path| Some((path.to_string(), Files::get(&path)?))).collect();
        let mut hash = Sha256::new();
        for (path, file) in &files {
            hash.update(path);
            hash.update(file.metadata.sha256_hash());
        }
        let id = hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect();

        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.set_loader(|name| Ok(Some(text_of(&format!("pages/{name}")))));
        Self { id, files, templates }
    }

    /// The page's script, and every module that it imports, directly or not.
    pub fn modules_of(&self, page: &str) -> BTreeSet<String> {
        let mut modules = BTreeSet::new();
        let mut unread = vec![format!("js/pages/{page}.js")];
        while let Some(path) = unread.pop() {
            if modules.insert(path.clone()) {
                unread.extend(imports_in(&path, &String::from_utf8_lossy(&self.files[&path].data)));
            }
        }
        modules
    }
}

/// The paths under `static/` of a module's imports. Prettier ends each on a line such as `… "../lib/dom.js";`.
fn imports_in(path: &str, source: &str) -> Vec<String> {
    let module = Url::parse(&format!("file:///{path}")).expect("a path makes a URL");
    let specifiers = source.lines().filter_map(|line| Some(line.strip_suffix("\";")?.rsplit_once('"')?.1));
    specifiers
        .filter(|specifier| specifier.starts_with('.') && specifier.ends_with(".js"))
        .filter_map(|specifier| Some(module.join(specifier).ok()?.path()[1..].to_owned()))
        .collect()
}
