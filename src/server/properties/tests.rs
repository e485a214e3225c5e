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

    #[test]
    fn emails(text in r"(mailto:|Kim <)?[a-cK+%. ]{0,4}(@|%40|＠)(example|bücher|.{0,3})\.org[>.?]?") {
        super::email(&text);
    }

    #[test]
    fn contacts(text in r"(https?://|mailto:|javascript:|kim@)[a-c./ ]{0,6}.{0,4}") {
        super::contact(&text);
    }

    #[test]
    fn domain_lists(text in r"(@?(Example|bücher|\*|.{0,3})(\.org)?[,; .]){0,3}") {
        super::domains(&text);
    }

    #[test]
    fn public_urls(text in r"https?://(example\.org|\[::1\]|.{0,3})(:[0-9]{1,3})?(/([a.]{0,2}|.)){0,3}") {
        super::public_url(&text);
    }

    #[test]
    fn database_urls(text in r"(db|.{0,3})(:[0-9]{1,6})?(/.{0,3})?([?&](sslmode|host|port|dbname|.{0,3})=(require|.{0,3})){0,3}") {
        super::database_url(&text);
    }

    #[test]
    fn accepted_languages(text in r"((es|DE|ar|en|\*|.{0,2})(-MX)?(;q=0\.5)?, ?){0,3}") {
        super::accept_language(&text);
    }

    #[test]
    fn engine_requests(text in r"([345][xo]|[xo.]{3}(/[xo.]{3}){2})(-[a-d][1-4]){0,5}(?s:.){0,3}") {
        super::engine_request(&text);
    }
}
