//! The engine as the browser uses it: a line of text in, and JSON out.
//!
//! A request is a verb and its arguments, joined by `|`. A *line* is a game, such as `3x-b2-a1`, or
//! a position with any moves after it, such as `x.o/.x./... o-c3`.
//!
//! | Request | Answer |
//! |---|---|
//! | `view\|LINE` | The board |
//! | `solve\|LINE` | What `noughts solve --json` prints |
//! | `choose\|LINE\|OPPONENT\|SEED` | A square, or null |
//! | `review\|LINE` | The accuracy and the mistakes, as `noughts review --json` has them but for the play that proves each |
//! | `explain\|LINE` | The last move as a mistake, with that play; or null |
//! | `puzzle\|SIZE\|GOAL\|SEED`, `daily\|DAY` | A puzzle. A goal is the moves to win in, or 0 to hold |
//! | `goals\|SIZE` | The goals that the board has puzzles for |
//!
//! Anything else is answered with `{"error": "…", "code": "…", "values": {…}}`. The error is in English,
//! and the code and its values let a page say it in another language.

mod json;
mod line;
mod review;

use std::str::FromStr;

use json::{entry, join, list, object, or_null, quote, quoted_list};
pub use line::Line;
pub use review::explained_review;

use crate::engine::*;

type Answer<T = String> = Result<T, Refusal>;

enum Refusal {
    /// What a person typed.
    Line(ParseError),
    /// What a script asked for.
    Request(&'static str),
}

impl From<ParseError> for Refusal {
    fn from(error: ParseError) -> Self {
        Self::Line(error)
    }
}

pub fn answer(request: &str, solver: &mut Solver) -> String {
    try_answer(request, solver).unwrap_or_else(|refusal| {
        let (error, (code, values)) = match refusal {
            Refusal::Line(error) => (quote(error), code_and_values(error)),
            Refusal::Request(error) => (quote(error), ("bad_request", Vec::new())),
        };
        object(&[("error", error), ("code", quote(code)), ("values", object(&values))])
    })
}

fn code_and_values(error: ParseError) -> (&'static str, Vec<(&'static str, String)>) {
    let number = |name, value: usize| (name, value.to_string());
    let sides = |mark: Mark| vec![("mark", quote(mark)), ("other", quote(!mark))];
    match error {
        ParseError::Square => ("square", Vec::new()),
        ParseError::RowCount(found) => ("row_count", vec![number("found", found)]),
        ParseError::RowLength { row, found, size } => (
            "row_length",
            vec![number("row", row), number("found", found), number("size", size.width().into())],
        ),
        ParseError::Character(stray) => ("character", vec![number("character", stray as usize)]),
        ParseError::Side => ("side", Vec::new()),
        ParseError::Unbalanced { x, o } => ("unbalanced", vec![number("x", x), number("o", o)]),
        ParseError::WrongTurn(mark) => ("wrong_turn", sides(mark)),
        ParseError::TwoWinners => ("two_winners", Vec::new()),
        ParseError::PlayedOn(mark) => ("played_on", sides(mark)),
        ParseError::SeparateLines(mark) => ("separate_lines", sides(mark)),
        ParseError::Opening => ("opening", Vec::new()),
        ParseError::Move { number: ply, reason } => {
            let code = match reason {
                None => "move_not_a_square",
                Some(IllegalMove::GameOver) => "move_after_end",
                Some(IllegalMove::OffBoard) => "move_off_board",
                Some(IllegalMove::Taken) => "move_taken",
            };
            (code, vec![number("number", ply)])
        }
    }
}

fn try_answer(request: &str, solver: &mut Solver) -> Answer {
    let (verb, rest) = request.split_once('|').unwrap_or((request, ""));
    match (verb, &rest.split('|').collect::<Vec<_>>()[..]) {
        ("view", _) => Ok(view(&Line::parse(rest)?)),
        ("solve", _) => Ok(Line::parse(rest).map(|Line { end, .. }| solution(end, &solver.solve(end)))?),
        ("review", _) => Ok(review::brief_review(&Line::parse(rest)?, solver)),
        ("explain", _) => Ok(review::last_move(&Line::parse(rest)?, solver)),
        ("choose", [line, name, seed]) => {
            Ok(or_null(opponent(name)?.choose(Line::parse(line)?.end, number(seed)?, solver)))
        }
        ("goals", [width]) => Ok(list(Goal::all(size(width)?).map(goal_number))),
        ("puzzle", [width, goal, seed]) => {
            let goal = number(goal).map(|moves| if moves == 0 { Goal::Hold } else { Goal::WinIn(moves) })?;
            puzzle(Puzzle::generate(size(width)?, goal, number(seed)?, solver))
        }
        ("daily", [day]) => puzzle(Puzzle::of_the_day(number(day)?, solver)),
        _ => Err(Refusal::Request("the engine knows no such request")),
    }
}

fn view(&Line { ref origin, start, ref moves, end }: &Line) -> String {
    let marks = end.size().squares().filter_map(|square| Some(entry(square, end.mark_at(square)?.letter())));
    let threats = |mark: Mark| {
        end.threats(mark).map(move |(square, line)| {
            object(&[("mark", quote(mark.letter())), ("square", quote(square)), ("line", quoted_list(line))])
        })
    };
    object(&[
        ("origin", quote(origin)),
        ("first", quote(start.turn().letter())),
        ("moves", quoted_list(moves)),
        ("position", quote(end)),
        ("size", end.size().width().to_string()),
        ("winLength", end.size().win_length().to_string()),
        ("turn", quote(end.turn().letter())),
        ("status", quote(status(end))),
        ("isDead", end.is_dead().to_string()),
        ("marks", format!("{{{}}}", join(marks))),
        ("line", quoted_list(end.winning_squares())),
        ("threatLines", list([Mark::X, Mark::O].into_iter().flat_map(threats))),
    ])
}

pub fn solution(position: Position, values: &Values) -> String {
    object(&[
        ("position", quote(position)),
        ("status", quote(status(position))),
        ("value", or_null(values.best())),
        ("squares", format!("{{{}}}", join(values.iter().map(|(square, value)| entry(square, value))))),
    ])
}

fn puzzle(puzzle: Option<Puzzle>) -> Answer {
    let Puzzle { game, goal } = puzzle.ok_or(Refusal::Request("this board has no such puzzle"))?;
    Ok(object(&[("game", quote(game)), ("goal", goal_number(goal))]))
}

fn goal_number(goal: Goal) -> String {
    match goal {
        Goal::WinIn(moves) => moves.to_string(),
        Goal::Hold => "0".into(),
    }
}

fn status(position: Position) -> &'static str {
    match position.outcome() {
        None => "playing",
        Some(Outcome::Won(Mark::X)) => "x_won",
        Some(Outcome::Won(Mark::O)) => "o_won",
        Some(Outcome::Draw) => "draw",
    }
}

fn opponent(name: &str) -> Answer<Opponent> {
    match name {
        "alden" => Ok(Opponent::Alden),
        "easy" => Ok(Opponent::Easy),
        "medium" => Ok(Opponent::Medium),
        "hard" => Ok(Opponent::Hard),
        "perfect" => Ok(Opponent::Perfect),
        _ => Err(Refusal::Request("there is no such opponent")),
    }
}

fn size(width: &str) -> Answer<Size> {
    Size::new(number(width)?).ok_or(Refusal::Request("a board is 3, 4 or 5 squares across"))
}

fn number<T: FromStr>(text: &str) -> Answer<T> {
    text.parse().map_err(|_| Refusal::Request("a whole number is needed"))
}
