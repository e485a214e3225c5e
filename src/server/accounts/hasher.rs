//! Argon2id, kept off the async threads and behind a small queue.

use std::sync::Arc;

use argon2::password_hash::phc::Salt;
use argon2::{Argon2, Params, PasswordHash, PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;

use super::{AccountError, AccountResult};
use crate::server::input::Password;

/// About five seconds of work for one core. Beyond it, callers are told to come back.
const MAX_WAITING: usize = 200;

pub struct Hasher {
    running: Arc<Semaphore>,
    admitted: Semaphore,
}

impl Hasher {
    pub fn new() -> Self {
        // Half the cores at most, so that games go on through a flood of sessions.
        let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 4));
        Self { running: Arc::new(Semaphore::new(threads)), admitted: Semaphore::new(MAX_WAITING) }
    }

    /// Hashes a new password, with the salt of `sibling` if there is one.
    ///
    /// The sign-ups for one address share a salt, unless the first few arrive together. One hash then
    /// checks a password against them all, so a stranger who keeps signing up cannot slow a session.
    pub async fn hash(&self, password: &Password, sibling: Option<&str>) -> AccountResult<String> {
        let salt =
            sibling.and_then(|sibling| PasswordHash::new(sibling).ok()?.salt).unwrap_or_else(Salt::generate);
        let password = password.clone();
        let hash = self.run(move || Argon2::default().hash_password_with_salt(password.as_bytes(), &salt));
        Ok(hash.await?.expect("the parameters and the salt are valid").to_string())
    }

    /// The first of `hashes` that `password` matches. With none to try, it takes as long as with one.
    pub async fn find(&self, password: &Password, hashes: &[&str]) -> AccountResult<Option<usize>> {
        let parse = |(index, hash): (usize, &&str)| Some((index, PasswordHash::new(hash).ok()?));
        let parsed: Vec<_> = hashes.iter().enumerate().filter_map(parse).collect();
        if parsed.is_empty() {
            self.hash(password, None).await?;
        }
        for siblings in parsed.chunk_by(|(_, a), (_, b)| a.salt == b.salt && a.params == b.params) {
            let (indexes, siblings): (Vec<_>, Vec<_>) = siblings.iter().cloned().unzip();
            let password = password.clone();
            if let Some(found) = self.run(move || verify(password.as_bytes(), &siblings)).await? {
                return Ok(Some(indexes[found]));
            }
        }
        Ok(None)
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> AccountResult<T> {
        let _admitted = self.admitted.try_acquire().map_err(|_| AccountError::Busy)?;
        let running = self.running.clone().acquire_owned().await.expect("never closed");

        let work = tokio::task::spawn_blocking(move || {
            let _running = running;
            work()
        });
        work.await.map_err(|_| AccountError::Busy)
    }
}

/// The first of `siblings`, which share a salt and parameters, that `password` matches.
fn verify(password: &[u8], siblings: &[PasswordHash]) -> Option<usize> {
    let argon2 = Argon2::from(Params::try_from(&siblings[0]).ok()?);
    if let [only] = siblings {
        return argon2.verify_password(password, only).is_ok().then_some(0);
    }
    let computed = argon2.hash_password_with_salt(password, siblings[0].salt.as_ref()?).ok()?;
    // Outputs compare in constant time.
    siblings.iter().position(|sibling| sibling.hash == computed.hash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_hash_is_standard_argon2id_and_matches_only_its_password() {
        let hasher = Hasher::new();
        let password = Password::attempt("plum kettle orbit");
        let other = hasher.hash(&Password::attempt("another one"), None).await.unwrap();
        let hash = hasher.hash(&password, Some(&other)).await.unwrap();

        assert!(hash.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"), "{hash}");
        Argon2::default().verify_password(password.as_bytes(), hash.as_str()).unwrap();
        assert_eq!(hasher.find(&password, &[&other, "rubbish", &hash]).await.unwrap(), Some(2));
        assert_eq!(hasher.find(&password, &[&other]).await.unwrap(), None);
    }
}
