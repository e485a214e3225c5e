#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| noughts::server::properties::domains(text));
