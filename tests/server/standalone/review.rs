use crate::support::*;

const GAME: &str = "5x-c3-d2-d4-b2-d3-c2-c5-a2";

#[tokio::test]
async fn a_review_explains_each_mistake_and_gives_the_accuracy() {
    let review = Program::bare().run(&format!("review {GAME}")).await.unwrap();

    let expected = "Move 5, X d3: O can now play c2, which threatens a2 and e2.\n  The win: c2 a2 e2\n  Better:  a2 c2 e2\n\n";
    assert!(review.starts_with(expected), "{review}");
    assert_says(&review, "O's accuracy: 100% (3 of 3 where a mistake was possible)");
    let flawless = Program::bare().run("review 3x-b2").await.unwrap();
    assert_says(&flawless, "No move changed the result.\n\nX had no move that could go wrong.");
}

#[tokio::test]
async fn a_review_as_json_has_the_documented_fields() {
    let review = Program::bare().run(&format!("review --json {GAME}")).await.unwrap();

    let mistake = json!({
        "ply": 4, "square": "d3", "kind": "allowed_fork", "better": ["a2", "c2", "e2"], "mark": "x", "played": "L4",
        "best": "D", "follows": ["c2", "a2", "e2"], "threats": ["a2", "e2"],
    });
    let expected = json!({"accuracy": {"o": {"right": 3, "choices": 3}}, "mistakes": [mistake]});
    assert_keeps(&serde_json::from_str(&review).unwrap(), &expected);
}

#[tokio::test]
async fn a_bad_game_is_refused_as_solve_refuses_it() {
    for game in ["3x-b2-b2", "3x-a1-a2-b1-b2-c1-c2", "6x", "3x-z9"] {
        let refusal = Program::bare().run(&format!("review {game}")).await.unwrap_err();
        assert_eq!(refusal, Program::bare().run(&format!("solve {game}")).await.unwrap_err());
    }
}
