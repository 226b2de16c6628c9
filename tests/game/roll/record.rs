use super::{catch_up, numbers, table};
use crate::support::{Client, Game, has, lacks};

#[test]
fn the_log_pages_and_filters() {
    let game = Game::start();
    let [mut alice, mut bob] = table(&game, ["Alice", "Bob"]);
    has(&alice.ask("roll #log"), "There are no rolls here.");
    alice.ask("roll #repeat:22 1d6");
    bob.ask("roll #repeat:18 1d6");
    alice.heard();
    for (option, wanted, more) in [
        ("#log", 21..41, Some("#log:2")),
        ("#log:2", 1..21, None),
        ("#log:3", 0..0, None),
        ("#log:bob", 23..41, None),
        ("#log:Alice", 3..23, Some("#log:Alice,2")),
        ("#log:2,Alice", 1..3, None),
    ] {
        let text = alice.ask(&format!("roll {option}"));
        assert_eq!(numbers(&text), wanted.collect::<Vec<_>>(), "{option}");
        assert_eq!(
            text.split('"').nth(1),
            more.map(|more| format!("roll {more}")).as_deref()
        );
    }
    has(&alice.ask("roll #log:0"), "a page from 1 to 500");
}

/// Which of rolls 1 to 4 the player can `#show`. The rest must read as if they did not exist.
fn shown(player: &mut Client) -> Vec<u32> {
    player.heard();
    let missing = player.ask("roll #show:99");
    let answers = (1..=4).map(|number| player.ask(&format!("roll #show:{number}")));
    let seen = answers.filter(|answer| *answer != missing);
    seen.map(|answer| numbers(&answer)[0]).collect()
}

#[test]
fn rolls_made_in_private_stay_with_members_and_witnesses() {
    let game = Game::start();
    let [mut alice, mut bob, mut carol] = table(&game, ["Alice", "Bob", "Carol"]);
    alice.ask("@dig Den\r\n@teleport Den\r\nroll 1\r\n@private on\r\nroll 2\r\n@guest Bob");
    bob.ask("@teleport Den");
    assert_eq!(numbers(&bob.ask("roll #log")), [1, 2]);
    alice.ask("roll 3\r\n@guest !Bob\r\nroll 4\r\n@private off");

    assert_eq!(shown(&mut carol), [0; 0]);
    assert_eq!(shown(&mut bob), [3]);
    for (player, wanted) in [
        (&mut carol, &[1][..]),
        (&mut bob, &[1, 3]),
        (&mut alice, &[1, 2, 3, 4]),
    ] {
        player.ask("@teleport Den");
        assert_eq!(shown(player), wanted);
        assert_eq!(numbers(&player.ask("roll #log")), wanted);
        assert_eq!(numbers(&player.ask("roll #log:Alice")), wanted);
    }
    catch_up([&mut alice, &mut bob, &mut carol]);
    assert_eq!(numbers(&carol.ask("recall")), [0; 0]);
    assert_eq!(numbers(&bob.ask("recall")), [3]);
    assert_eq!(numbers(&alice.ask("recall")), [1, 2, 3, 4]);

    alice.ask("@recycle here");
    assert_eq!(shown(&mut alice), [1, 2, 3, 4]);
    assert_eq!(shown(&mut carol), [0; 0]);
}

#[test]
fn stats_count_only_your_own_latest_dice() {
    let game = Game::with(&[("ROLL_STATS_ROLLS", "3")]);
    let [mut alice, mut bob] = table(&game, ["Alice", "Bob"]);
    has(&alice.ask("roll #stats"), "not rolled any dice");
    bob.ask("roll 5d8");
    alice.ask("roll 1d12\r\nroll 4d6kh1\r\nroll #hide 2d6\r\n@dig Den\r\n@teleport Den\r\n@private on\r\nroll 20d1");
    let stats = alice.ask("roll #stats");
    for part in [
        "latest 3 rolls",
        "d1: 20 rolled, average 1.00, expected 1.00",
        "d6: 6 rolled",
        "expected 3.50",
    ] {
        has(&stats, part);
    }
    lacks(&stats, "d12");
    lacks(&stats, "d8");
}

#[test]
fn rolling_the_same_again_writes_only_the_roll() {
    let game = Game::start();
    let mut alice = game.player("Alice");
    alice.ask("roll 3d6");
    game.query("DELETE FROM roll_history");
    alice.ask("roll 3d6\r\nroll #again");
    assert_eq!(game.query("SELECT count(*) FROM rolls"), ["3"]);
    assert_eq!(game.query("SELECT entries FROM roll_history"), [""; 0]);
}
