use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::Mark;

/// One for each side. The API and the database call X's seat the host's, and O's the guest's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ByMark<T> {
    #[serde(rename = "host")]
    pub x: T,
    #[serde(rename = "guest")]
    pub o: T,
}

impl<T> ByMark<T> {
    /// The first mark whose item passes the test.
    pub fn find(&self, test: impl Fn(&T) -> bool) -> Option<Mark> {
        [Mark::X, Mark::O].into_iter().find(|&mark| test(&self[mark]))
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> ByMark<U> {
        ByMark { x: change(self.x), o: change(self.o) }
    }
}

impl<T> Index<Mark> for ByMark<T> {
    type Output = T;

    fn index(&self, mark: Mark) -> &T {
        if mark == Mark::X { &self.x } else { &self.o }
    }
}

impl<T> IndexMut<Mark> for ByMark<T> {
    fn index_mut(&mut self, mark: Mark) -> &mut T {
        if mark == Mark::X { &mut self.x } else { &mut self.o }
    }
}
