//! Holds each claim on the Learn page against the engine.

use std::collections::BTreeSet;

use noughts::{Game, Opponent, Position, Size, Solver, Square, Value};
use serde_json::{Value as Json, json};

use crate::square;

/// Each study, with its words from the catalogue.
fn studies() -> Vec<Json> {
    let words: Json = serde_json::from_str(include_str!("../../static/locales/en.json")).unwrap();
    let mut studies: Vec<Json> =
        serde_json::from_str(include_str!("../../static/pages/studies.json")).unwrap();
    for study in &mut studies {
        let id = study["id"].as_str().unwrap().to_owned();
        study["idea"] = words[format!("study.{id}.idea")].clone();
        for (number, claim) in (1..).zip(study["claims"].as_array_mut().unwrap()) {
            claim["says"] = words[format!("study.{id}.claim{number}")].clone();
        }
    }
    studies
}

fn start_of(study: &Json) -> Position {
    let line = study["line"].as_str().unwrap();
    line.parse().or_else(|_| line.parse().map(|game: Game| game.position())).unwrap()
}

fn names(squares: impl Iterator<Item = Square>) -> Json {
    squares.map(|square| square.to_string()).collect()
}

/// The squares on which the side that is not to move would complete a line.
fn threats(at: Position) -> impl Iterator<Item = Square> {
    let theirs = at.marks(!at.turn());
    at.legal_moves().filter(move |&square| {
        at.size()
            .lines()
            .any(|line| line.contains(square) && line.filter(|&each| !theirs.contains(each)).count() == 1)
    })
}

fn squares_in(text: &str) -> BTreeSet<Square> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter_map(|word| word.parse().ok()).collect()
}

/// A claim's facts must be true, and its sentence may name no square, length or result that they lack.
fn check(start: Position, claim: &Json, solver: &mut Solver) -> Result<(), String> {
    let mut facts = claim.as_object().unwrap().clone();
    let says = facts.remove("says").unwrap().as_str().unwrap().to_owned();
    let backing = Json::from(facts.clone()).to_string();
    let after: Vec<String> =
        facts.remove("after").map_or(Vec::new(), |moves| serde_json::from_value(moves).unwrap());
    let at = after.iter().fold(start, |at, name| at.play(square(name)).unwrap());
    let values = solver.solve(at);

    for (kind, claimed) in &facts {
        let value_of =
            |name: &String| (name.clone(), json!(values.get(square(name)).map(|value| value.to_string())));
        let found = match kind.as_str() {
            "value" => json!(values.best().map(|value| value.to_string())),
            "values" => claimed.as_object().unwrap().keys().map(value_of).collect(),
            "best" => names(values.best_moves()),
            "threats" => names(threats(at)),
            "alden" => json!(Opponent::Alden.choose(at, 0, solver).map(|square| square.to_string())),
            _ => return Err(format!("{kind} is no kind of fact")),
        };
        if found != *claimed {
            return Err(format!("{says} But {kind} is {found}"));
        }
    }

    let states = |value: Value| backing.contains(&format!("\"{value}\""));
    let lengths_hold = (2..13).all(|moves| {
        !says.contains(&format!("in {moves} moves"))
            || states(Value::Win(2 * moves - 1))
            || states(Value::Loss(2 * moves))
    });
    let results_hold = (!says.contains("at once") || states(Value::Win(1)))
        && (!says.contains("draw") || states(Value::Draw));
    let is_backed = !facts.is_empty()
        && squares_in(&says).is_subset(&squares_in(&backing))
        && lengths_hold
        && results_hold;
    if is_backed { Ok(()) } else { Err(format!("{says} But its facts do not say so")) }
}

#[test]
fn every_claim_of_every_study_is_true() {
    let (studies, mut solver) = (studies(), Solver::new());
    assert!(studies.len() >= 12);
    assert_eq!(studies.iter().map(|study| start_of(study).size()).collect::<BTreeSet<_>>(), Size::ALL.into());
    for study in &studies {
        assert!(
            squares_in(study["idea"].as_str().unwrap()).is_empty(),
            "squares belong in claims: {}",
            study["id"]
        );
        for claim in study["claims"].as_array().unwrap() {
            assert_eq!(check(start_of(study), claim, &mut solver), Ok(()), "{}", study["id"]);
        }
    }
}

#[test]
fn a_false_claim_fails() {
    let start = start_of(&json!({"line": "3x-a1"}));
    for claim in [
        json!({"says": "Only c3 holds.", "best": ["c3"]}),
        json!({"says": "Only c3 holds.", "best": ["b2"]}),
        json!({"says": "After b1, X wins in 2 moves.", "values": {"b1": "L6"}}),
        json!({"says": "b1 holds the draw.", "values": {"b1": "D"}}),
        json!({"says": "O is lost."}),
    ] {
        assert!(check(start, &claim, &mut Solver::new()).is_err(), "{claim}");
    }
}
