//! What wizards do.

use crate::support::{Game, PASSWORD, has, lacks};

#[test]
fn the_first_wizard_needs_the_code_and_it_works_once() {
    let mut game = Game::start();
    let mut first = game.player("First");
    has(&first.ask("@stats"), "Only a wizard");
    has(&first.ask("@claim guess"), "not the code");
    let mut merlin = game.wizard("Merlin");
    has(
        &first.ask(&format!("@claim {}", game.printed("@claim "))),
        "already has a wizard",
    );
    has(&merlin.ask("@wizard !me"), "must keep one wizard");
    merlin.ask("@wizard First");
    has(&first.ask("@stats"), "Connections: 2");
    game.crash_and_restart();
    lacks(&game.console, "@claim");
}

#[test]
fn a_ban_outlasts_a_restart_and_a_boot_does_not() {
    let mut game = Game::start();
    let mut merlin = game.wizard("Merlin");
    let mut troll = game.player("Troll");
    merlin.ask("@boot troll=cool off");
    has(&troll.until_closed(), "booted you (cool off)");
    let mut troll = game.login("Troll");
    merlin.ask("@ban Troll=loaded dice");
    has(&troll.until_closed(), "banned from this game (loaded dice)");

    game.crash_and_restart();
    let mut troll = game.stranger();
    troll.send(&format!("connect Troll {PASSWORD}"));
    troll.expect("banned from this game (loaded dice)");
    game.login("Merlin").ask("@unban Troll");
    has(&game.login("Troll").heard(), "The Hall");
}

#[test]
fn while_registration_is_closed_only_a_wizard_makes_players() {
    let mut game = Game::start();
    game.wizard("Merlin").ask("@registration closed");
    game.crash_and_restart();
    let mut stranger = game.stranger();
    stranger.send(&format!("create Alice {PASSWORD}"));
    stranger.expect("not taking new players");
    game.login("Merlin").ask(&format!(
        "@pcreate Alice=first-one\r\n@newpassword Alice={PASSWORD}"
    ));
    has(&game.login("Alice").heard(), "The Hall");
}

#[test]
fn every_act_is_on_record_and_in_the_log() {
    let mut game = Game::start();
    let mut merlin = game.wizard("Merlin");
    let mut alice = game.player("Alice");
    let acts = [
        ("@wizard Alice", "made Alice a wizard"),
        ("@wizard !Alice", "unmade Alice a wizard"),
        ("@teleport Alice=The Cellar", "teleported Alice to room #5"),
        ("@describe here=Bare.", "changed the description in room #1"),
        ("@newpassword Alice=s3cret-new", "set the password of Alice"),
        ("@pcreate Bob=s3cret-too", "created Bob"),
        ("@ban Bob", "banned Bob"),
        ("@unban Bob", "unbanned Bob"),
        ("@registration closed", "set registration closed"),
        ("@wall Supper!", "announced: Supper!"),
    ];
    for (line, _) in acts {
        merlin.ask(line);
    }
    let record = merlin.ask("@audit");
    merlin.send("@shutdown upgrade");
    let told = alice.until_closed();
    has(&told, "Announcement from Merlin: Supper!");
    has(&told, "Merlin is shutting the game down (upgrade).");
    drop((alice, merlin));
    assert!(game.wait().success());

    for (_, act) in acts {
        has(&record, &format!("Merlin {act}"));
        has(&game.log(), act);
    }
    has(&game.log(), "shut the game down (upgrade)");
    lacks(&(record + &game.log()), "s3cret");
}
