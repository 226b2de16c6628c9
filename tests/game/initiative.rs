//! `init`.

use crate::roll::{back, catch_up, numbers, table};
use crate::support::{Client, Game, has};

/// Gwen is the game master, and all three are in her room.
fn den(game: &Game) -> [Client; 3] {
    let mut players = table(game, ["Gwen", "Alice", "Bob"]);
    players[0].ask("@dig Den\r\n@teleport Den\r\n@gm me");
    for player in &mut players[1..] {
        player.ask("@teleport Den");
    }
    catch_up(&mut players);
    players
}

#[test]
fn a_fight_runs_in_order_on_record_and_through_a_crash() {
    let mut game = Game::start();
    let [mut gwen, mut alice, mut bob] = den(&game);
    gwen.ask("init add 2 Goblin=1d1+9\r\ninit add Dragon 30000d1");
    alice.ask("roll #define:quick=1d1+9");
    assert_eq!(
        alice.ask("init join quick"),
        "[Roll 4] Alice rolls quick (1d1+9) for initiative: [1]+9 = 10\nInitiative: Alice joins the fight at 10.\n"
    );
    bob.ask("init 7/2");
    has(
        &gwen.ask("init next"),
        "Round 1: Dragon's turn (monster). Next is Alice.",
    );
    has(&gwen.ask("init remove dragon"), "Round 1: Alice's turn.");

    game.crash_and_restart();
    let [mut gwen, mut alice] = ["Gwen", "Alice"].map(|name| back(&game, name));
    assert_eq!(
        alice.ask("init"),
        "Initiative, round 1:\n  1. Alice, 10 - acting now\n  2. Goblin 1 (monster), 10\n  \
         3. Goblin 2 (monster), 10\n  4. Bob (away), 3.5\n"
    );
    assert_eq!(numbers(&alice.ask("roll #log")), [1, 2, 3, 4, 5]);
    has(
        &alice.ask("recall"),
        "Gwen adds Goblin 1 at 10 and Goblin 2 at 10.",
    );
    has(&alice.ask("init next"), "Goblin 1's turn");
    has(
        &gwen.ask("init next\r\ninit next\r\ninit next"),
        "Round 2: Alice's turn",
    );
    has(&gwen.ask("init back"), "Round 1: Bob's turn (away)");
    has(&gwen.ask("init end"), "after 1 round.");

    game.crash_and_restart();
    has(&back(&game, "Bob").ask("init"), "no fight here");
}

#[test]
fn only_a_game_master_runs_a_fight_unless_there_is_none() {
    let game = Game::start();
    let [mut gwen, mut alice, _bob] = den(&game);
    gwen.ask("init add Orc=20\r\ninit next");
    alice.ask("init join 5");
    let commands = ["add Rat", "next", "back", "remove Orc", "end"];
    for command in commands {
        has(&alice.ask(&format!("init {command}")), "Only a game master");
    }
    gwen.ask("@gm !me");
    has(&alice.ask("init"), "anyone here may run the fight");
    for command in commands {
        has(&alice.ask(&format!("init {command}")), "Initiative: Alice ");
    }
}

#[test]
fn nobody_rolls_again_unseen() {
    let game = Game::start();
    let [mut gwen, mut alice, mut bob] = den(&game);
    for (spec, answer) in [
        ("#hide 1d20", "in the open"),
        ("1d20 1d20", "one spec"),
        ("1d20 vs 5", "not a check"),
        ("(1", "^"),
    ] {
        has(&alice.ask(&format!("init join {spec}")), answer);
    }
    assert_eq!(bob.heard(), "");
    alice.ask("init join 2");
    has(&alice.ask("init join 20"), "already, at 2");
    has(
        &alice.ask("init leave\r\nhome\r\n@teleport Den\r\ninit join 20"),
        "still at 2.",
    );
    gwen.ask("init remove Alice");
    alice.ask("init join 20");
    let seen = bob.heard();
    has(
        &seen,
        "Alice joins the fight at 20, rolling again in place of 2.",
    );
    assert_eq!(numbers(&seen), [1, 2]);
}

#[test]
fn a_fight_is_bounded_and_goes_with_its_room() {
    let game = Game::with(&[("INITIATIVE_MAX_FIGHTERS", "3")]);
    let [mut gwen, mut alice, _bob] = den(&game);
    has(&gwen.ask("init add Alice=1"), "is a player here");
    has(&gwen.ask("init add Orc\r\ninit add orc"), "adds orc 2 at");
    has(&gwen.ask("init add 2 Rat"), "limit of 3 fighters");
    gwen.ask("init add Rat");
    has(&alice.ask("init join"), "limit of 3 fighters");
    assert_eq!(game.query("SELECT count(*) FROM fights"), ["1"]);
    gwen.ask("@recycle here");
    assert_eq!(game.query("SELECT count(*) FROM fights"), ["0"]);
}

#[test]
fn a_bonus_alone_goes_with_the_usual_die() {
    let game = Game::start();
    let mut alice = game.player("Alice");
    has(
        &alice.ask("init join +3"),
        "Alice rolls 1d20+3 for initiative",
    );
    has(
        &alice.ask("init add Goblin King -1"),
        "rolls 1d20-1 for Goblin King's initiative",
    );
}
