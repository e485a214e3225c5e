use std::io::{self, Write};

use super::CliResult;
use super::solve::line_of;
use crate::engine_rpc::{self, Line};
use crate::{Accuracy, Explanation, Mark, Mistake, MistakeKind, Solver, Square};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print it as one line of JSON
    #[arg(long)]
    json: bool,
    /// The board, the mark that opens, and the moves, as in 3x-b2-b1-a1
    #[arg(required = true)]
    game: Vec<String>,
}

pub fn run(Arguments { json, game }: Arguments) -> CliResult {
    let format = if json { engine_rpc::explained_review } else { report };
    let line = line_of(&game.join(" "))?;
    Ok(writeln!(io::stdout(), "{}", format(&line, &mut Solver::new()))?)
}

fn report(line: &Line, solver: &mut Solver) -> String {
    let mistakes = solver.review(line.start, &line.moves);
    let mut paragraphs: Vec<_> =
        mistakes.iter().map(|mistake| paragraph(mistake, &solver.explain(mistake))).collect();
    if paragraphs.is_empty() {
        paragraphs.push("No move changed the result.".into());
    }
    let accuracies = [Mark::X, Mark::O].map(|mark| match solver.accuracy(line.start, &line.moves, mark) {
        Accuracy { choices: 0, .. } => format!("{mark} had no move that could go wrong."),
        Accuracy { right, choices } => {
            let percent = (100.0 * right as f64 / choices as f64).round();
            format!("{mark}'s accuracy: {percent}% ({right} of {choices} where a mistake was possible)")
        }
    });
    paragraphs.push(accuracies.join("\n"));
    paragraphs.join("\n\n")
}

fn paragraph(mistake: &Mistake, Explanation { follows, instead, threats }: &Explanation) -> String {
    let mover = mistake.position.turn();
    let other = !mover;
    let threats = joined(*threats, " and ");
    let win = if mistake.kind.is_missed_win() { instead } else { follows };
    let (first, moves) = (win[0], win.len().div_ceil(2));
    let why = match mistake.kind {
        MistakeKind::MissedLine => format!("{mover} could have completed a line at {first}."),
        MistakeKind::MissedBlock => format!("{other} can now complete a line at {first}."),
        MistakeKind::MissedFork => format!("{mover} could have played {first}, which threatens {threats}."),
        MistakeKind::AllowedFork => format!("{other} can now play {first}, which threatens {threats}."),
        MistakeKind::MissedWin => format!("{mover} could have won in {moves} moves."),
        MistakeKind::AllowedWin => format!("{other} can now win in {moves} moves."),
    };
    let (number, square) = (mistake.ply + 1, mistake.square);
    let (win, better) = (joined(win.iter().copied(), " "), joined(mistake.right_moves, " "));
    format!("Move {number}, {mover} {square}: {why}\n  The win: {win}\n  Better:  {better}")
}

fn joined(squares: impl Iterator<Item = Square>, separator: &str) -> String {
    squares.map(|square| square.to_string()).collect::<Vec<_>>().join(separator)
}
