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
//! | `review\|LINE` | The mistakes |
//! | `puzzle\|SIZE\|GOAL\|SEED`, `daily\|DAY` | A puzzle. A goal is the moves to win in, or 0 to hold |
//! | `goals\|SIZE` | The goals that the board has puzzles for |
//!
//! Anything else is answered with `{"error": "…", "code": "…", "values": {…}}`. The error is in English,
//! and the code and its values let a page say it in another language.

use std::fmt::Display;
use std::str::FromStr;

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
        ("solve", _) => Ok(end_of_line(rest).map(|end| solution(end, &solver.solve(end)))?),
        ("review", _) => Ok(review(&Line::parse(rest)?, solver)),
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

/// The position that a line leads to.
pub fn end_of_line(text: &str) -> Result<Position, ParseError> {
    Line::parse(text).map(|line| line.end)
}

struct Line {
    /// The text of `start`, to which moves can be added.
    origin: String,
    start: Position,
    moves: Vec<Square>,
    end: Position,
}

impl Line {
    fn parse(text: &str) -> Result<Self, ParseError> {
        // A hyphen among the rows is a wrong character, and not the start of a move.
        let text = text.trim();
        let last_row = text.rfind('/').unwrap_or(0);
        let (first, moves) = text.split_at(text[last_row..].find('-').map_or(text.len(), |at| last_row + at));
        let parts = moves.split('-').skip(1);
        let parsed = if !first.starts_with(|letter: char| letter.is_ascii_digit()) {
            first.parse::<Position>().map(|start| (start.to_string(), start))
        } else {
            first.parse::<Game>().map(|game| (game.to_string(), game.position()))
        };
        let (origin, start) = parsed?;
        let mut line = Self { origin, start, moves: Vec::new(), end: start };
        for (number, square) in (1..).zip(parts) {
            let refuse = |reason| ParseError::Move { number, reason };
            let square = square.trim().parse().map_err(|_| refuse(None))?;
            line.end = line.end.play(square).map_err(|reason| refuse(Some(reason)))?;
            line.moves.push(square);
        }
        Ok(line)
    }
}

fn view(&Line { ref origin, start, ref moves, end }: &Line) -> String {
    let marks = end.size().squares().filter_map(|square| Some(entry(square, end.mark_at(square)?.letter())));
    object(&[
        ("origin", quote(origin)),
        ("first", quote(start.turn().letter())),
        ("moves", list(moves.iter().map(quote))),
        ("position", quote(end)),
        ("size", end.size().width().to_string()),
        ("winLength", end.size().win_length().to_string()),
        ("turn", quote(end.turn().letter())),
        ("status", quote(status(end))),
        ("isDead", end.is_dead().to_string()),
        ("marks", format!("{{{}}}", join(marks))),
        ("line", list(end.winning_squares().map(quote))),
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

fn review(line: &Line, solver: &mut Solver) -> String {
    list(solver.review(line.start, &line.moves).into_iter().map(|mistake| {
        object(&[
            ("ply", mistake.ply.to_string()),
            ("played", quote(mistake.played)),
            ("better", quote(mistake.better)),
            ("best", quote(mistake.best)),
        ])
    }))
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

/// The engine's own text has no control characters, so two escapes are enough.
fn quote(text: impl Display) -> String {
    format!("\"{}\"", text.to_string().replace('\\', "\\\\").replace('"', "\\\""))
}

fn or_null(text: Option<impl Display>) -> String {
    text.map_or("null".into(), quote)
}

fn entry(key: impl Display, text: impl Display) -> String {
    format!("{}:{}", quote(key), quote(text))
}

fn object(fields: &[(&str, String)]) -> String {
    format!("{{{}}}", join(fields.iter().map(|(key, json)| format!("\"{key}\":{json}"))))
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", join(items))
}

fn join(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(",")
}
