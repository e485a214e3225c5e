#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| noughts::server::properties::command(bytes));
