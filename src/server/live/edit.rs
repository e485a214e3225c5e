//! The one way to change a state from outside its task: lock, apply, save.
//!
//! The command line, the sweep, and changes that span several states all come here. Each save raises the version and
//! is announced, so a task that has an older copy reads the state again.

use crate::server::clock::Timestamp;
use crate::server::input::Code;
use crate::server::store::{StoreError, StoreResult, Transaction};

/// A kind of state of which a `Selection` can be changed in a transaction.
pub trait Editable<Selection>: Clone {
    /// Locks and reads the states. One that is damaged fails no other.
    fn lock(
        tx: &mut Transaction<'_>,
        selection: Selection,
    ) -> impl Future<Output = StoreResult<Vec<(Code, StoreResult<Self>)>>> + Send;
    /// `edited` as this state's next version, if it differs.
    fn next_version(&self, edited: Self, now: Timestamp) -> Option<Self>;
    /// Replaces the first of each pair with the second.
    fn save(
        tx: &mut Transaction<'_>,
        changes: &[(Self, Self)],
    ) -> impl Future<Output = StoreResult<()>> + Send;
}

pub struct Edited<T> {
    /// What `apply` returned.
    pub outcome: T,
    /// How many states changed.
    pub changed: usize,
    /// The states that could not be read, and so were not given to `apply`.
    pub damaged: Vec<(Code, StoreError)>,
}

impl<T> Edited<T> {
    pub fn damaged_codes(&self) -> Vec<Code> {
        self.damaged.iter().map(|&(code, _)| code).collect()
    }

    /// The outcome, unless a state was damaged.
    pub fn undamaged(mut self) -> StoreResult<T> {
        self.damaged.pop().map_or(Ok(self.outcome), |(_, error)| Err(error))
    }
}

/// Locks the selected states, lets `apply` change them, and saves those that it has changed. It must keep their order.
///
/// The caller then commits, or drops `tx` to undo it.
pub async fn edit<M: Editable<S>, S, T>(
    tx: &mut Transaction<'_>,
    selection: S,
    now: Timestamp,
    apply: impl FnOnce(&mut [M]) -> T,
) -> StoreResult<Edited<T>> {
    let mut before = Vec::new();
    let mut damaged = Vec::new();
    for (code, state) in M::lock(tx, selection).await? {
        match state {
            Ok(state) => before.push(state),
            Err(error) => damaged.push((code, error)),
        }
    }
    let mut after = before.clone();
    let outcome = apply(&mut after);

    let change = |(before, after): (M, M)| before.next_version(after, now).map(|next| (before, next));
    let changes: Vec<_> = before.into_iter().zip(after).filter_map(change).collect();
    M::save(tx, &changes).await?;
    Ok(Edited { outcome, changed: changes.len(), damaged })
}
