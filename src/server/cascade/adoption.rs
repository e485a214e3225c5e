//! Moving what a guest cookie holds to an account. Each step is safe to repeat.

use serde::Serialize;
use utoipa::ToSchema;

use super::Cascade;
use crate::server::domain::{AccountId, Identity};
use crate::server::input::Code;
use crate::server::live::edit;
use crate::server::rooms::{Refusal, Room};
use crate::server::store::{Adoption, Holdings, RoomSet, StoreResult};
use crate::server::token::Hash;
use crate::server::tournaments::moderation as tournaments;

const ROOMS_PER_TRANSACTION: usize = 50;

/// How much of the guest cookie's can go to the account.
#[derive(Serialize, ToSchema)]
pub struct Movable {
    rooms: usize,
    tournaments: usize,
    games: i64,
}

impl From<&Holdings> for Movable {
    fn from(holdings: &Holdings) -> Self {
        Self { rooms: holdings.rooms.len(), tournaments: holdings.tournaments.len(), games: holdings.games }
    }
}

fn adoption(account: &AccountId, cookie: &Hash) -> Adoption {
    Adoption { account_id: account.clone(), cookie: cookie.clone() }
}

fn identity_of(Adoption { account_id, cookie }: &Adoption) -> Identity {
    Identity { account: Some(account_id.clone()), cookie: Some(cookie.clone()) }
}

impl Cascade {
    pub async fn movable(&self, account: &AccountId, cookie: &Hash) -> StoreResult<Movable> {
        Ok(Movable::from(&self.store.holdings(&adoption(account, cookie)).await?))
    }

    /// Moves everything, and gives how much there was. If it is cut short, [`Self::resume_adoptions`] does the rest.
    pub async fn adopt_all(&self, account: &AccountId, cookie: &Hash) -> StoreResult<Movable> {
        let adoption = adoption(account, cookie);
        self.store.start_adoption(&adoption).await?;
        self.finish_adoption(&adoption).await
    }

    pub async fn resume_adoptions(&self) -> StoreResult<()> {
        for adoption in self.store.unfinished_adoptions().await? {
            self.finish_adoption(&adoption).await?;
        }
        Ok(())
    }

    /// Moves one room's seat, and its games.
    pub async fn adopt_room(
        &self,
        account: &AccountId,
        cookie: &Hash,
        code: Code,
    ) -> StoreResult<Result<(), Refusal>> {
        let adoption = adoption(account, cookie);
        let outcome = self.adopt_seats(&adoption, &[code]).await?.pop().unwrap_or(Err(Refusal::NotAllowed));
        if outcome.is_ok() {
            self.store.adopt_games(&adoption, Some(code)).await?;
        }
        Ok(outcome)
    }

    /// The seats go first, since each may still finish a game.
    async fn finish_adoption(&self, adoption: &Adoption) -> StoreResult<Movable> {
        let holdings = self.store.holdings(adoption).await?;
        for codes in holdings.rooms.chunks(ROOMS_PER_TRANSACTION) {
            self.adopt_seats(adoption, codes).await?;
        }
        for &code in &holdings.tournaments {
            tournaments::adopt(&self.store, code, &identity_of(adoption), &self.clock).await?;
        }
        self.store.adopt_games(adoption, None).await?;
        self.store.end_adoption(adoption).await?;
        Ok(Movable::from(&holdings))
    }

    /// Gives the answer of each room that could be read.
    async fn adopt_seats(
        &self,
        adoption: &Adoption,
        codes: &[Code],
    ) -> StoreResult<Vec<Result<(), Refusal>>> {
        let Some((mut tx, _)) = self.store.lock_account(&adoption.account_id).await? else {
            return Ok(Vec::new());
        };
        let visitor = identity_of(adoption);
        let adopt = |rooms: &mut [Room]| rooms.iter_mut().map(|room| room.adopt_seat(&visitor)).collect();
        let edited = edit(&mut tx, RoomSet::Listed(codes), self.clock.now(), adopt).await?;
        tx.commit().await.map(|()| edited.outcome)
    }
}
