#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| noughts::server::properties::database_url(text));
