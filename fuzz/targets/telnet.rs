//! Any bytes decode the same however they are split, into lines within the limit.
#![no_main]

use dicehall_net::fuzzing::telnet;
use dicehall_world::{Input, Screen};

/// Small, so that it is often passed.
const LIMIT: usize = 100;

fn describe(input: &Input) -> String {
    match input {
        Input::Line(line) => {
            assert!(line.chars().count() <= LIMIT && !line.contains(['\r', '\n', '\0']));
            format!("line {line}")
        }
        Input::TooLong { limit } => format!("over {limit}"),
        Input::Request { package, body } => format!("request {package} {body}"),
    }
}

fn decode(bytes: &[u8], read_size: usize) -> (Vec<String>, Vec<u8>, Screen) {
    let (inputs, replies, screen) = telnet(bytes.chunks(read_size), LIMIT);
    (inputs.iter().map(describe).collect(), replies, screen)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = decode(bytes, usize::MAX);
    assert!(Screen::WIDTHS.contains(&whole.2.width));
    assert_eq!(decode(bytes, 1 + bytes.len() % 7), whole);
});
