//! Rolls are indexed by player a batch at a time, and no reader may notice.

use crate::support::*;

fn numbers(text: &str) -> Vec<u32> {
    let number = |line: &str| line.strip_prefix("[Roll ")?.split_once(']')?.0.parse().ok();
    text.lines().filter_map(number).collect()
}

/// Every page of a log, oldest first. `start` is all that goes before the page's number.
fn whole_log(player: &mut Client, start: &str) -> Vec<u32> {
    let pages = (1..=80).rev();
    pages
        .flat_map(|page| numbers(&player.ask(&format!("roll {start}{page}"))))
        .collect()
}

#[test]
fn logs_and_stats_span_filed_and_unfiled_rolls() {
    let mut game = Game::start();
    let (mut alice, mut bob) = (game.player("Alice"), game.player("Bob"));
    let mut bobs = Vec::new();
    for turn in 0..10 {
        alice.ask("roll #repeat:80 1d6");
        bob.heard();
        bobs.extend(numbers(&bob.ask("roll #repeat:37 1d8")));
        if turn == 4 {
            game.crash_and_restart();
            (alice, bob) = (game.login("Alice"), game.login("Bob"));
        }
    }
    alice.heard();
    let filed = game.query("SELECT count(*) FROM filed_rolls");
    assert_eq!(filed, game.query("SELECT last FROM filing"));
    assert!(
        (900..1170).contains(&filed[0].parse::<u32>().unwrap()),
        "{filed:?}"
    );

    assert_eq!(bobs.len(), 370);
    assert_eq!(whole_log(&mut alice, "#log:Bob,"), bobs);
    assert_eq!(whole_log(&mut alice, "#log:"), Vec::from_iter(1..=1170));
    has(&bob.ask("roll #stats"), "d8: 370 rolled");
    has(&alice.ask("roll #stats"), "d6: 800 rolled");
}

#[test]
fn filing_shows_private_rolls_to_nobody_new() {
    let game = Game::start();
    let [mut alice, mut bob, mut carol] = ["Alice", "Bob", "Carol"].map(|name| game.player(name));
    alice.ask("@dig Den\r\n@teleport Den\r\nroll 1\r\n@private on\r\nroll 2\r\n@guest Bob");
    bob.ask("@teleport Den\r\nroll 3");
    alice.ask("roll 4\r\n@guest !Bob\r\nroll 5\r\n@private off");

    for is_filed in [false, true] {
        assert_eq!(
            game.query("SELECT last >= 5 FROM filing"),
            [u8::from(is_filed).to_string()]
        );
        for (player, all, alices) in [
            (&mut alice, &[1, 2, 3, 4, 5][..], &[1, 2, 4, 5][..]),
            (&mut bob, &[1, 3, 4], &[1, 4]),
            (&mut carol, &[1], &[1]),
        ] {
            player.ask("@teleport Den");
            assert_eq!(numbers(&player.ask("roll #log")), all);
            assert_eq!(numbers(&player.ask("roll #log:Alice")), alices);
        }
        carol.ask("home");
        for _ in 0..10 {
            carol.ask("roll #repeat:100 1");
        }
    }
}

#[test]
fn rolls_in_many_places_are_filed_sooner() {
    let game = Game::start();
    let mut alice = game.player("Alice");
    for room in 1..=64 {
        assert_eq!(game.query("SELECT last FROM filing"), ["0"]);
        alice.ask(&format!("@dig Den{room}\r\n@teleport Den{room}"));
        alice.ask("roll 1d6");
    }
    assert_eq!(game.query("SELECT last FROM filing"), ["63"]);
    for room in [1, 63, 64] {
        alice.ask(&format!("@teleport Den{room}"));
        assert_eq!(numbers(&alice.ask("roll #log:Alice")), [room]);
    }
}
