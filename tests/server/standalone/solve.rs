use crate::support::*;

#[tokio::test]
async fn a_position_is_drawn_with_each_squares_value() {
    let drawing = Program::bare().run("solve x../.o./..x o").await.unwrap();

    let expected = "x../.o./..x o\n    a   b   c\n1   X   D  L4\n2   D   O   D\n3  L4   D   X\n\
                    O to move. With best play it is a draw. Best: b1 a2 c2 b3\n\n";
    assert_eq!(drawing, expected);
}

#[tokio::test]
async fn a_bad_line_is_named_and_the_others_are_still_solved() {
    let input = b"\xef\xbb\xbfXX./OO./X.O\r\n\r\nxxx/.../...\r\n  \nx?./.../...\n\xff\rxxx/oo./...";

    let output = Program::bare().feed("solve --json", input).await.unwrap_err();

    let expected = [
        r#"{"position":"xx./oo./x.o x","status":"playing","value":"W1","squares":{"c1":"W1","c2":"D","b3":"L2"}}"#,
        "line 3: the sides take turns, so X cannot have 3 marks while O has 0",
        "line 5: a square holds x, o or a dot, not '?'",
        "line 6: this is not UTF-8 text; save the file as UTF-8",
        r#"{"position":"xxx/oo./... o","status":"x_won","value":null,"squares":{}}"#,
        "error: 3 lines were not solved",
    ];
    assert_eq!(output.lines().collect::<Vec<_>>(), expected);
}

#[tokio::test]
async fn what_the_analysis_board_shares_is_taken_too() {
    for text in ["3x-b2-a1", "o../.x./..._x", ".../.x./..._o-a1"] {
        assert_says(&Program::bare().run(&format!("solve {text}")).await.unwrap(), "o../.x./... x\n");
    }
    assert_says(&Program::bare().run("solve x--/-o-/---").await.unwrap_err(), "not '-'");
}
