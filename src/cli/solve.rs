use std::io::{self, BufRead, IsTerminal, Read, Write};

use super::{CliResult, remark};
use crate::engine_rpc::{self, Line};
use crate::{ParseError, Position, Solver, Value, Values};

/// Many times the longest position, and small enough that a file with no line breaks costs nothing.
const LONGEST_LINE: usize = 1024;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print a line of JSON for each position
    #[arg(long)]
    json: bool,
    /// Rows from the top, then the side to move, as in "x.o/.x./... o"; or a game, as in 3x-b2-a1 [default: one a line from standard input]
    position: Vec<String>,
}

pub fn run(Arguments { json, position }: Arguments) -> CliResult {
    let mut solver = Solver::new();
    let format = if json { engine_rpc::solution } else { drawing };
    let mut print = |position| writeln!(io::stdout(), "{}", format(position, &solver.solve(position)));
    if !position.is_empty() {
        return Ok(print(position_of(&position.join(" "))?)?);
    }

    let mut input = io::stdin().lock();
    if input.is_terminal() {
        remark("Type a position on each line, such as x.o/.x./... o, and end with Ctrl-D.");
    }
    let mut refused = 0;
    for number in 1.. {
        let Some(line) = next_line(&mut input)? else { break };
        match parse(&line) {
            Ok(position) => position.map_or(Ok(()), &mut print)?,
            Err(cause) => {
                remark(format!("line {number}: {cause}"));
                refused += 1;
            }
        }
    }
    match refused {
        0 => Ok(()),
        1 => Err("1 line was not solved".into()),
        _ => Err(format!("{refused} lines were not solved").into()),
    }
}

/// A line, or as much of it as shows that it is too long. It may end in LF, CRLF or a lone CR.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    while let Some(byte) = input.by_ref().bytes().next().transpose()? {
        match byte {
            b'\r' if input.fill_buf()?.first() == Some(&b'\n') => {}
            b'\r' | b'\n' => return Ok(Some(line)),
            _ if line.len() > LONGEST_LINE => {}
            _ => line.push(byte),
        }
    }
    Ok((!line.is_empty()).then_some(line))
}

/// A blank line holds no position.
fn parse(line: &[u8]) -> CliResult<Option<Position>> {
    if line.len() > LONGEST_LINE {
        return Err("this is far too long to be a position".into());
    }
    let text = str::from_utf8(line).or(Err("this is not UTF-8 text; save the file as UTF-8"))?;
    let text = text.trim_start_matches('\u{feff}').trim();
    Ok((!text.is_empty()).then(|| position_of(text)).transpose()?)
}

fn position_of(text: &str) -> Result<Position, ParseError> {
    line_of(text).map(|line| line.end)
}

/// A position or a game, also as the analysis board's address gives it.
pub fn line_of(text: &str) -> Result<Line, ParseError> {
    Line::parse(&text.replace('_', " "))
}

fn drawing(position: Position, values: &Values) -> String {
    let mut text = format!("{position}\n ");
    text.extend(('a'..).take(position.size().width().into()).map(|column| format!("{column:>4}")));
    for square in position.size().squares() {
        if square.column() == 0 {
            text += &format!("\n{}", square.row() + 1);
        }
        let mark = position.mark_at(square).map(|mark| mark.to_string());
        let value = values.get(square).map(|value| value.to_string());
        text += &format!("{:>4}", mark.or(value).unwrap_or(".".into()));
    }
    format!("{text}\n{}\n", verdict(position, values))
}

fn verdict(position: Position, values: &Values) -> String {
    let turn = position.turn();
    let wins = |mark, plies: u8| match plies.div_ceil(2) {
        1 => format!("{mark} wins in 1 move"),
        moves => format!("{mark} wins in {moves} moves"),
    };
    let result = match (values.best(), position.outcome()) {
        (Some(Value::Win(plies)), _) => wins(turn, plies),
        (Some(Value::Loss(plies)), _) => wins(!turn, plies),
        (Some(Value::Draw), _) => "it is a draw".into(),
        (None, Some(crate::Outcome::Won(winner))) => return format!("{winner} has won."),
        (None, _) => return "The game is drawn.".into(),
    };
    let best: Vec<_> = values.best_moves().map(|square| square.to_string()).collect();
    format!("{turn} to move. With best play {result}. Best: {}", best.join(" "))
}
