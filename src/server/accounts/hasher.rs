//! Argon2id, kept off the async threads and behind a small queue.

use std::alloc::System;
use std::sync::Arc;

use argon2::password_hash::phc::{Output, ParamsString, Salt};
use argon2::{ARGON2ID_IDENT, Algorithm, Argon2, Block, Params, PasswordHash, Version};
use tokio::sync::Semaphore;

use super::{AccountError, AccountResult};
use crate::server::input::Password;

/// About five seconds of work for one core. Beyond it, callers are told to come back.
const QUEUE: usize = 200;

pub struct Hasher {
    running: Arc<Semaphore>,
    admitted: Semaphore,
}

impl Hasher {
    pub fn new() -> Self {
        // Half the cores at most, so that games go on through a flood of sign-ins.
        let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 4));
        Self { running: Arc::new(Semaphore::new(threads)), admitted: Semaphore::new(QUEUE) }
    }

    /// Hashes a new password, with the salt of `sibling` if there is one.
    ///
    /// The sign-ups for one address share a salt, unless the first few arrive together. One hash then
    /// checks a password against them all, so a stranger who keeps signing up cannot slow a sign-in.
    pub async fn hash(&self, password: &Password, sibling: Option<&str>) -> AccountResult<String> {
        let mut hash = fresh();
        hash.salt = sibling.and_then(|sibling| PasswordHash::new(sibling).ok()?.salt).or(hash.salt);
        hash.hash = self.compute(password, &hash).await?;
        Ok(hash.to_string())
    }

    /// The first of `hashes` that `password` matches. With none to try, it takes as long as with one.
    pub async fn find(&self, password: &Password, hashes: &[&str]) -> AccountResult<Option<usize>> {
        let mut last: Option<PasswordHash> = None;
        for (index, stored) in hashes.iter().enumerate() {
            let Ok(stored) = PasswordHash::new(stored) else { continue };
            let computed = match last {
                Some(last) if last.salt == stored.salt && last.params == stored.params => last,
                _ => PasswordHash { hash: self.compute(password, &stored).await?, ..stored.clone() },
            };
            // `Output` compares in constant time.
            if computed.hash.is_some() && computed.hash == stored.hash {
                return Ok(Some(index));
            }
            last = Some(computed);
        }
        if last.is_none() {
            self.compute(password, &fresh()).await?;
        }
        Ok(None)
    }

    async fn compute(&self, password: &Password, like: &PasswordHash) -> AccountResult<Option<Output>> {
        let _admitted = self.admitted.try_acquire().map_err(|_| AccountError::Busy)?;
        let running = self.running.clone().acquire_owned().await.expect("never closed");
        let (password, like) = (password.clone(), like.clone());
        let work = tokio::task::spawn_blocking(move || {
            let _running = running;
            argon2id(&password, &like)
        });
        work.await.map_err(|_| AccountError::Busy)
    }
}

/// Today's parameters (19 MiB, two passes, one lane) and a new salt.
fn fresh() -> PasswordHash {
    PasswordHash {
        algorithm: ARGON2ID_IDENT,
        version: Some(Version::V0x13.into()),
        params: ParamsString::try_from(&Params::DEFAULT).expect("the defaults are valid"),
        salt: Some(Salt::generate()),
        hash: None,
    }
}

fn argon2id(password: &Password, like: &PasswordHash) -> Option<Output> {
    let params = Params::try_from(like).ok()?;
    // mimalloc would keep this memory once it is freed, and so would glibc if it were under 32 MiB.
    // The part of it that is never touched costs nothing.
    let mut memory = allocator_api2::vec::Vec::with_capacity_in(33 * 1024 * 1024 / Block::SIZE, System);
    memory.resize(params.block_count(), Block::default());
    let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
    Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
        .hash_password_into_with_memory(
            password.as_bytes(),
            like.salt.as_ref()?,
            &mut output,
            &mut memory[..],
        )
        .ok()?;
    Output::new(&output).ok()
}

#[cfg(test)]
mod tests {
    use argon2::PasswordVerifier;

    use super::*;

    #[tokio::test]
    async fn a_hash_is_standard_argon2id_and_matches_only_its_password() {
        let (hasher, password) = (Hasher::new(), Password::attempt("plum kettle orbit"));
        let other = hasher.hash(&Password::attempt("another one"), None).await.unwrap();
        let hash = hasher.hash(&password, Some(&other)).await.unwrap();

        assert!(hash.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"), "{hash}");
        Argon2::default().verify_password(password.as_bytes(), &PasswordHash::new(&hash).unwrap()).unwrap();
        assert_eq!(hasher.find(&password, &[&other, "rubbish", &hash]).await.unwrap(), Some(2));
        assert_eq!(hasher.find(&password, &[&other]).await.unwrap(), None);
    }
}
