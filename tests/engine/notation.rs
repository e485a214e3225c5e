use std::collections::HashSet;

use noughts::{Game, Mark, Position, Size, Square};

use crate::{each_reachable, game, position, square};

#[test]
fn squares_count_from_the_top_left_in_either_case() {
    assert_eq!(Some(square("a1")), Square::new(0, 0));
    assert_eq!(Some(square("E2")), Square::new(4, 1));
    for text in ["", "a", "a0", "a6", "f1", "1a", "a11", " a1", "é", "ａ1"] {
        assert!(text.parse::<Square>().is_err(), "{text:?}");
    }
}

#[test]
fn the_side_left_out_is_the_one_with_fewer_marks_or_x() {
    assert_eq!(position("x../.../...").turn(), Mark::O);
    assert_eq!(position("o../.../...").turn(), Mark::X);
    assert_eq!(position("XO./.../...").turn(), Mark::X);
    assert_eq!(position(" xo./.../... \t O ").turn(), Mark::O);
}

#[test]
fn a_position_may_be_typed_with_spaces_and_an_ellipsis() {
    for typed in ["x.o / .x. / ...", "x.o/.x./…", "x.o /.x./ … o", "X.O\u{a0}/\n.X.\t/ ...  O"] {
        assert_eq!(position(typed), position("x.o/.x./... o"), "{typed:?}");
    }
    assert_eq!(position("…. / ..../.x../.…"), position("..../..../.x../...."));
}

#[test]
fn exactly_the_reachable_three_by_three_positions_parse() {
    let mut reachable = HashSet::new();
    for first in [Mark::X, Mark::O] {
        each_reachable(Position::new(Size::Three, first), |at| _ = reachable.insert(at.to_string()));
    }

    let mut parsed = HashSet::new();
    for number in 0..3_usize.pow(9) {
        let cells: String = (0..9).map(|cell| ['.', 'x', 'o'][number / 3_usize.pow(cell) % 3]).collect();
        for side in ['x', 'o'] {
            let text = format!("{}/{}/{} {side}", &cells[..3], &cells[3..6], &cells[6..]);
            if let Ok(at) = text.parse::<Position>() {
                assert_eq!(at.to_string(), text);
                parsed.insert(text);
            }
        }
    }
    assert_eq!(parsed, reachable);
}

#[test]
fn a_bad_position_is_refused_with_the_reason() {
    for (text, reason) in [
        ("", "and this has 1"),
        ("../..", "and this has 2"),
        (".../..../...", "row 2 has 4"),
        (".../.0./...", "not '0'"),
        (".../.\u{1b}./...", "not U+001B"),
        (".../.../... z", "only the side to move"),
        (".../.../... x o", "only the side to move"),
        ("xx./.../...", "X cannot have 2 marks while O has 0"),
        ("x../.../... x", "it is O's turn"),
        ("xxx/ooo/...", "both sides have a line"),
        ("xxx/oo./o.. x", "O cannot have moved last"),
        ("xxxx./oo.oo/xxxx./oo.o./.....", "no single move"),
    ] {
        let error = text.parse::<Position>().unwrap_err().to_string();
        assert!(error.contains(reason), "{text:?}: {error}");
    }
}

#[test]
fn a_game_is_its_board_its_opener_and_its_moves() {
    assert_eq!(game("4O-B2-d4").to_string(), "4o-b2-d4");
    assert_eq!(game("4o-b2-d4").position(), position("..../.o../..../...x o"));
    for (text, reason) in [
        ("6x", "begins with its board"),
        ("3x-b2-", "move 2 is not a square"),
        ("3x-b2-b2", "move 2 cannot be played: the square is taken"),
    ] {
        let error = text.parse::<Game>().unwrap_err().to_string();
        assert!(error.contains(reason), "{text:?}: {error}");
    }
}
