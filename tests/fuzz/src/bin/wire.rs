//! The wire format: no text upsets the decoder, and any strings come through whole.

#![no_main]

use graphify_api::wire::{decode, encode};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|input: (Vec<&str>, i64, &str)| {
    let (strings, number, reply) = input;
    for value in decode(reply).into_iter().chain([json!([strings, number, { reply: reply }])]) {
        assert_eq!(encode(&value).and_then(|encoded| decode(&encoded)), Ok(value));
    }
});
