//! `Game.Echo`, by which a client learns that its commands have run.

use crate::support::{Client, Game, has, lacks};

const IAC: u8 = 255;
const GMCP: u8 = 201;

fn echo(client: &mut Client, number: u32) {
    let request = format!("Game.Echo {number}");
    client.send_bytes(&[&[IAC, 250, GMCP], request.as_bytes(), &[IAC, 240]].concat());
}

#[test]
fn a_receipt_follows_its_command_and_is_free_but_a_stream_of_echoes_is_not() {
    let game = Game::with(&[
        ("GAME_COMMANDS_PER_SECOND", "1"),
        ("GAME_COMMAND_BURST", "12"),
    ]);
    let mut alice = game.player("Alice");
    alice.send_bytes(&[IAC, 253, GMCP]);
    for number in 1..=8 {
        alice.send(&format!(":counts {number}"));
        echo(&mut alice, number);
    }
    lacks(&alice.heard(), "too fast");
    let raw = String::from_utf8_lossy(&alice.raw).into_owned();
    let (_, after_seventh) = raw.split_once("counts 7").unwrap();
    let (before_eighth, _) = after_seventh.split_once("counts 8").unwrap();
    has(before_eighth, "Game.Echo 7");

    for number in 0..200 {
        echo(&mut alice, number);
    }
    alice.expect("too fast");
}
