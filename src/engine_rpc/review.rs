//! A review as JSON.

use super::Line;
use super::json::{list, object, quote, quoted_list};
use crate::engine::{Accuracy, Explanation, Mark, Mistake, Solver};

type Fields = Vec<(&'static str, String)>;

/// It leaves out the play that proves each mistake, which is most of the work.
pub fn brief_review(line: &Line, solver: &mut Solver) -> String {
    review(line, solver, |mistake, _| fields(mistake))
}

pub fn explained_review(line: &Line, solver: &mut Solver) -> String {
    review(line, solver, explained_fields)
}

pub fn last_move(line: &Line, solver: &mut Solver) -> String {
    let ply = line.moves.len().saturating_sub(1);
    let before = line.moves[..ply].iter().fold(line.start, |at, &square| at.after(square));
    let mistake = solver.review(before, &line.moves[ply..]).pop();
    mistake.map_or("null".into(), |mistake| object(&explained_fields(&Mistake { ply, ..mistake }, solver)))
}

fn review(line: &Line, solver: &mut Solver, describe: fn(&Mistake, &mut Solver) -> Fields) -> String {
    let mistakes = solver.review(line.start, &line.moves);
    let [x, o] = [Mark::X, Mark::O].map(|mark| {
        let Accuracy { right, choices } = solver.accuracy(line.start, &line.moves, mark);
        object(&[("right", right.to_string()), ("choices", choices.to_string())])
    });
    let mistakes = list(mistakes.iter().map(|mistake| object(&describe(mistake, solver))));
    object(&[("accuracy", object(&[("x", x), ("o", o)])), ("mistakes", mistakes)])
}

fn fields(mistake: &Mistake) -> Fields {
    vec![
        ("ply", mistake.ply.to_string()),
        ("square", quote(mistake.square)),
        ("kind", quote(mistake.kind)),
        ("better", quoted_list(mistake.right_moves)),
        ("mark", quote(mistake.position.turn().letter())),
        ("position", quote(mistake.position)),
        ("played", quote(mistake.played)),
        ("best", quote(mistake.best)),
        ("best_move", quote(mistake.better)),
    ]
}

fn explained_fields(mistake: &Mistake, solver: &mut Solver) -> Fields {
    let Explanation { follows, instead, threats } = solver.explain(mistake);
    let proof = [
        ("follows", quoted_list(follows)),
        ("instead", quoted_list(instead)),
        ("threats", quoted_list(threats)),
    ];
    fields(mistake).into_iter().chain(proof).collect()
}
