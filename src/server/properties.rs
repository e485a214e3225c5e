//! What must hold of each of our parsers for any input. The tests below and the fuzz targets share it.

use std::net::IpAddr;

use unicode_normalization::is_nfc;
use unicode_segmentation::UnicodeSegmentation;

use super::input::{Code, Name};
use super::rooms::Command;
use super::web::{Envelope, client_of};
use crate::{Game, Mark, Position, Square};

pub fn square(text: &str) {
    if let Ok(square) = text.parse::<Square>() {
        assert_eq!(square.to_string(), text.to_lowercase());
    }
}

pub fn position(text: &str) {
    match text.parse::<Position>() {
        Ok(position) => {
            assert_eq!(position.to_string().parse(), Ok(position));
            assert!(position.marks(Mark::X).len().abs_diff(position.marks(Mark::O).len()) <= 1);
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
}

pub fn game(text: &str) {
    if let Ok(game) = text.parse::<Game>() {
        assert_eq!(game.to_string(), text.trim().to_lowercase());
        assert_eq!(game.position().to_string().parse(), Ok(game.position()));
    }
}

pub fn code(text: &str) {
    if let Some(code) = Code::parse(text) {
        let letters = text.replace(|letter: char| !letter.is_alphanumeric(), "");
        assert_eq!(code.as_str(), letters.to_ascii_uppercase());
    }
}

pub fn name(text: &str) {
    if let Ok(name) = Name::parse(text) {
        let kept = name.as_str();
        assert_eq!(Name::parse(kept).as_ref(), Ok(&name));
        assert!(is_nfc(kept) && kept == kept.trim() && !kept.contains("  ") && !kept.contains('\u{202e}'));
        assert!(!kept.contains(char::is_control) && kept.len() <= 256 && kept.graphemes(true).count() <= 24);
    }
}

pub fn command(bytes: &[u8]) {
    let Envelope { id, command } = Envelope::<Command>::parse(bytes);
    assert!(id.is_none_or(|id| id.is_i64() || id.is_u64()));
    assert!(command.is_err() || bytes.trim_ascii_start().starts_with(b"{"));
}

/// Nothing that a client writes in `X-Forwarded-For` changes who it is taken to be.
pub fn forwarded(written: &[u8]) {
    let proxy = IpAddr::from([10, 0, 0, 1]);
    let client = IpAddr::from([192, 0, 2, 1]);
    let trusted = [proxy.into()];
    let added = b"192.0.2.1".as_slice();
    let appended = [written, b", ", added].concat();
    assert_eq!(client_of(proxy, [appended.as_slice()].into_iter(), &trusted), client);
    assert_eq!(client_of(proxy, [written, added].into_iter(), &trusted), client);
    assert_eq!(client_of(client, [written].into_iter(), &trusted), client);

    let believed = client_of(proxy, [written].into_iter(), &trusted);
    assert_eq!(client_of(proxy, [believed.to_string().as_bytes()].into_iter(), &trusted), believed);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn squares(text in "[a-fA-F][0-6]|.{0,3}") {
            super::square(&text);
        }

        #[test]
        fn positions(text in "[xo.]{3}(/[xoXO.]{3}){2}( [xo])?|[xo.]{4}(/[xo.]{4}){3}|([xo./ ]|(?s:.)){0,30}") {
            super::position(&text);
        }

        #[test]
        fn games(text in "[2-6][xoXO](-[a-eA-C][1-4]){0,9}|[3x-]*.{0,9}") {
            super::game(&text);
        }

        #[test]
        fn codes(text in "([b-dB-D2-4][ –-]?){5,7}|.{0,8}") {
            super::code(&text);
        }

        #[test]
        fn names(text in r"(e|\p{M}|\s|\p{Cf}|\u{202e}|👩|.){0,30}") {
            super::name(&text);
        }

        #[test]
        fn commands(text in r#"[\[{]"type":"(move|ping|close|.)"(,"(id|square|ply)":(-?[0-9]{1,21}(\.5)?|"b2"|null)){0,3}[\]}]|.*"#) {
            super::command(text.as_bytes());
        }

        #[test]
        fn forwarded_addresses(text in r"((10\.0\.0\.[12]|\[?(::ffff:|2001:db8::)1(\.2\.3\.4)?\]?|.{0,4})(:80)?,? ?){0,4}") {
            super::forwarded(text.as_bytes());
        }
    }
}
