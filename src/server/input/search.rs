use super::{Likeness, Name};

/// Looks for part of a name, whatever its case, spaces and look-alike letters. With no part, it matches anything.
pub struct Search(Option<Likeness>);

impl Search {
    pub fn new(part: Option<&Name>) -> Self {
        Self(part.map(Likeness::of))
    }

    pub fn is_for_everything(&self) -> bool {
        self.0.is_none()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.0.as_ref().is_none_or(|part| Likeness::of(&Name::from(text.to_owned())).contains(part))
    }
}
