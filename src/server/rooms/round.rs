//! How a round is played, and how it ends.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use super::Refusal;
use super::by_mark::ByMark;
use super::state::{Room, Status};
use crate::{Game, IllegalMove, Mark, Outcome, Square};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoundResult {
    /// The id under which the round is recorded.
    pub game_id: String,
    pub winner: Option<Mark>,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    Line,
    Full,
    Resigned,
    Timeout,
    Left,
    NoLines,
}

/// The winner and the cause, if a round has ended.
pub type Ending = Option<(Option<Mark>, Cause)>;

/// What the board alone shows.
pub fn ending_of(game: &Game) -> Ending {
    game.position().outcome().map(|outcome| match outcome {
        Outcome::Won(winner) => (Some(winner), Cause::Line),
        Outcome::Draw => (None, Cause::Full),
    })
}

impl Room {
    pub(super) fn play(
        &mut self,
        mark: Mark,
        square: Option<Square>,
        ply: Option<u64>,
    ) -> Result<Ending, Refusal> {
        if let Some(ply) = ply.map(|ply| usize::try_from(ply).unwrap_or(usize::MAX))
            && ply != self.game.moves().len()
        {
            let played = self.game.moves().get(ply).copied();
            let is_repeat = played.is_some() && played == square && self.game.mover(ply) == mark;
            return if is_repeat { Ok(None) } else { Err(Refusal::Stale) };
        }
        self.check_status(Status::Playing, Refusal::NotPlaying)?;
        if self.game.position().turn() != mark {
            return Err(Refusal::NotYourTurn);
        }
        self.game = self.game.play(square.ok_or(Refusal::BadSquare)?).map_err(|illegal| match illegal {
            IllegalMove::GameOver => Refusal::NotPlaying,
            IllegalMove::OffBoard => Refusal::BadSquare,
            IllegalMove::Taken => Refusal::SquareTaken,
        })?;
        let is_drawn_early = self.kind().draws_dead_positions() && self.game.position().is_dead();
        Ok(ending_of(&self.game).or(is_drawn_early.then_some((None, Cause::NoLines))))
    }

    pub(super) fn have_both_moved(&self) -> bool {
        self.game.moves().len() >= 2
    }

    pub(super) fn can_claim_draw(&self) -> bool {
        self.status() == Status::Playing && self.game.position().is_dead()
    }

    /// Whether a player who broke off this round would lose it.
    pub(super) fn is_contested(&self) -> bool {
        self.status() == Status::Playing && self.have_both_moved()
    }

    pub(super) fn finish(&mut self, result: RoundResult) {
        if let Some(winner) = result.winner {
            self.wins[winner] += 1;
            self.draws_running = 0;
        } else {
            self.draws += 1;
            self.draws_running += 1;
        }
        self.result = Some(result);
    }

    pub(super) fn start_round(&mut self) {
        self.earlier_forfeit = None;
        self.round += 1;
        self.game = Game::new(self.game.position().size(), self.seating.starter.opener(self.round));
        self.result = None;
        self.deadline = None;
        self.rematch = ByMark::default();
    }
}
