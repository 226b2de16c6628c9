//! Fighters' values, and what rolls do to them.

mod played;
mod secrets;

use crate::initiative::den;
use crate::roll::{back, numbers, table};
use crate::support::{Client, Game, has, lacks};

/// The number that follows the last `before` in some text.
#[track_caller]
fn number_after(text: &str, before: &str) -> i64 {
    has(text, before);
    let (_, rest) = text.rsplit_once(before).unwrap();
    let end = rest.find(|c: char| !c.is_ascii_digit()).unwrap();
    rest[..end].parse().unwrap()
}

/// As `init` shows it to this player.
#[track_caller]
fn hp(reader: &mut Client, fighter: &str) -> i64 {
    reader.heard();
    let list = reader.ask("init");
    let line = list
        .lines()
        .find(|line| line.contains(&format!(". {fighter}")));
    number_after(line.unwrap(), "(hp ")
}

#[track_caller]
fn expect(player: &mut Client, answers: &[(&str, &str)]) {
    for (line, answer) in answers {
        player.heard();
        has(&player.ask(line), answer);
    }
}

#[test]
fn monsters_are_hurt_healed_and_changed_back_through_a_crash() {
    let mut game = Game::start();
    let [mut gwen, mut alice, _bob] = den(&game);
    gwen.ask("sheet #as:Orc set hp=10d1+con con=2 ac=13\r\ninit add #as:Orc 2 Orc=con\r\ninit add Ogre=9 hp=40 con=-1");
    alice.ask("init join 1\r\nroll 7d1");
    expect(
        &mut alice,
        &[
            (
                "init hurt orc1-2, OGRE=9d1 save=\"con vs 0\" half",
                "Initiative: Orc 1 saves, takes 4, and is hurt. Orc 2 saves, takes 4, and is hurt. Ogre fails the save, takes 9, and is hurt.\n",
            ),
            (
                "init hurt Orc 1=#5 save=con vs 0",
                "Orc 1 saves, takes no damage, and is hurt.",
            ),
            ("init hurt Orc 1 #5", "Orc 1 takes 7, and is bloodied."),
            ("init hurt Orc1=1,000", "Orc 1 takes 1000, and is down."),
            ("init heal Orc2=1d1*50", "Orc 2 regains 50, and is unhurt."),
        ],
    );
    for (line, cause) in [
        ("init hurt Orc1-3=1d6", "Nobody named \"Orc 3\""),
        ("init hurt Orc2=1d6 save=dnd con", "succeeds or fails"),
        (
            "init hurt Orc2,Ogre=1d6 save=1d20+wis vs 9",
            "In Orc 2's save",
        ),
        ("roll #at:Troll dnd 1", "Nobody named"),
        ("roll #at:Ogre dnd 1 attack", "needs its target's ac"),
        ("init value Ogre hp=1", "Only a game master"),
        ("init undo", "Only a game master"),
    ] {
        let answer = alice.ask(line);
        has(&answer, cause);
        assert!(numbers(&answer).is_empty(), "{answer}");
    }
    game.crash_and_restart();
    expect(
        &mut back(&game, "Gwen"),
        &[
            ("init", "Orc 1 (monster), 2, down (hp 0/12, ac 13, con 2)"),
            (
                "init next\r\ninit next",
                "Orc 2's turn (monster). Next is Alice.",
            ),
            ("init undo", "Orc 2's hp falls from 12 to 8 of 12."),
            (
                "init undo",
                "Gwen takes back the last change. Orc 1 is bloodied.",
            ),
            (
                "init value Ogre hp=2d1 ac=11 con=",
                "Ogre's hp is 2 of 2, in place of 31 of 40.",
            ),
            (
                "init undo\r\ninit",
                "Ogre (monster), 9, hurt (hp 31/40, con -1)",
            ),
            ("init value Ogre=hp=-11", "Ogre is bloodied."),
            (
                "init value Orc 1-2 ac +2",
                "Orc 2's ac is 15, in place of 13.",
            ),
            ("init value Orc2 con=-3", "con is -3"),
            ("init value Orc2 str=16 (+3)", "more than one reading"),
            ("@set screenreader=on\r\ninit", "(hp 20 of 40, con -1)"),
        ],
    );
}

#[test]
fn only_a_players_own_join_opens_their_sheet_and_only_to_game_masters() {
    let game = Game::start();
    let [mut gwen, mut alice, mut bob] = den(&game);
    alice.ask("sheet set hp=20/20 slots=2/2 ac=10+dex dex=1");
    bob.ask("init join 1");
    expect(
        &mut gwen,
        &[
            (
                "init set Alice=5\r\ninit hurt Alice=3",
                "Alice would take 3, but Gwen cannot change that sheet.",
            ),
            ("init value Alice hp=1", "init join"),
        ],
    );
    lacks(&bob.ask("init"), "unhurt");
    has(&alice.ask("init join"), "stays at 5");
    expect(
        &mut bob,
        &[
            ("init hurt Alice=3", "cannot change that sheet"),
            ("roll #at:Alice dnd 99 attack damage=3", "at Alice"),
            ("init", "Alice, 5, unhurt\n"),
        ],
    );
    expect(
        &mut gwen,
        &[
            ("init hurt Alice=3", "Alice takes 3, and is hurt."),
            ("init value Alice slots -1", "slots falls from 2 to 1 of 2."),
            ("init value Alice dex=5", "only the counters"),
        ],
    );
    let told = alice.heard();
    has(
        &told,
        "(Gwen's doing): Alice's hp falls from 20 to 17 of 20.",
    );
    has(&told, "(Gwen's doing): Alice's slots falls");
    lacks(&bob.heard(), "17");
    alice.ask("sheet adjust hp -10");
    gwen.ask("init undo\r\ninit undo");
    assert_eq!(hp(&mut alice, "Alice"), 10);
    alice.ask("init leave");
    has(
        &gwen.ask("init set Alice=5\r\ninit hurt Alice=3"),
        "cannot change",
    );
}

#[test]
fn with_no_game_master_a_monsters_numbers_are_its_adders() {
    let game = Game::start();
    let [mut alice, mut bob] = table(&game, ["Alice", "Bob"]);
    alice.ask("init add Rat=1 hp=9");
    expect(
        &mut bob,
        &[
            ("init hurt Rat=2", "not in the fight"),
            (
                "sheet set hp=5/5\r\ninit join 2\r\ninit hurt Rat=2",
                "Rat takes 2",
            ),
            ("init", "Rat (monster), 1, hurt\n"),
            ("init value Rat hp=1", "whoever added"),
            ("init undo", "whoever keeps"),
        ],
    );
    assert_eq!(hp(&mut alice, "Rat"), 7);
    has(
        &alice.ask("init join 3\r\ninit hurt Bob=1"),
        "cannot change that sheet",
    );
}

#[test]
fn a_change_of_score_costs_nobody_a_turn() {
    let game = Game::start();
    let [mut gwen, _alice, _bob] = den(&game);
    gwen.ask(
        "init add Orc=20\r\ninit set Alice=10\r\ninit set Bob=5\r\ninit next\r\ninit set Orc=1",
    );
    expect(
        &mut gwen,
        &[
            ("init next", "Round 1: Alice's turn"),
            ("init next", "Round 1: Bob's turn"),
            ("init next", "Round 2: Alice's turn"),
        ],
    );
}

#[test]
fn a_rooms_clocks_are_shared_and_kept() {
    let mut game = Game::start();
    let [mut gwen, mut alice, _bob] = den(&game);
    gwen.ask("clock new Alarm 6\r\nclock new Party gold\r\nroll 40");
    expect(
        &mut alice,
        &[
            (
                "clock alarm +2",
                "Clock: Alice moves Alarm from 0 to 2 of 6.\n",
            ),
            ("clock Alarm +9d1", "to 6 of 6. It is full."),
            ("clock Alarm=1", "to 1 of 6."),
            ("clock partygold +1,250", "to 1250."),
            ("clock Party gold -#1", "to 1210."),
            ("clock Party gold -2000", "cannot go below 0"),
            ("clock Alarum +1", "Did you mean \"Alarm\""),
            ("clock new alarm 4", "already"),
            ("clock remove Alarm", "Only a game master"),
        ],
    );
    game.crash_and_restart();
    let mut gwen = back(&game, "Gwen");
    assert_eq!(
        gwen.ask("clock"),
        "The clocks here:\n  Alarm: 1 of 6 [#-----]\n  Party gold: 1210\n"
    );
    gwen.ask("clock remove Alarm\r\n@recycle here");
    assert_eq!(game.query("SELECT count(*) FROM clocks"), ["0"]);
}

#[test]
fn a_renamed_player_keeps_their_one_place_in_a_fight() {
    let game = Game::start();
    let [mut gwen, mut alice, _bob] = den(&game);
    has(
        &alice.ask("sheet set hp=9\r\ninit join 2"),
        "Written as hp=9/9",
    );
    alice.ask("sheet set hp=9/9");
    game.wizard("Wiz").ask("@rename Alice=Alicia");
    has(&gwen.ask("init hurt Alicia=2"), "takes 2, and is hurt.");
    expect(
        &mut alice,
        &[
            ("init join 20", "already, at 2"),
            ("init heal me=2", "is unhurt"),
            ("init leave", "leaves the fight"),
            ("init join", "still at 2"),
        ],
    );
}

#[test]
fn a_miss_deals_no_damage_however_it_is_applied() {
    let game = Game::start();
    let [mut gwen, _alice, _bob] = den(&game);
    let miss = "dnd 5 vs 99 attack damage=7";
    gwen.ask(&format!("init add Orc=1 hp=999\r\nsheet set axe={miss}"));
    // A natural 20 hits any target, and a natural 1 misses it.
    let mut rolled = |spec: &str, wanted: &str| {
        let mut answers = (0..20).map(|_| gwen.ask(spec));
        answers.find(|it| it.contains(wanted)).unwrap()
    };
    has(&rolled("init hurt Orc=axe", "miss"), "takes no damage");
    let missed = numbers(&rolled("roll axe", "miss"))[0];
    let hit = numbers(&rolled("roll dnd 50 vs 2 attack damage=7", ", hit"))[0];
    has(
        &gwen.ask(&format!("init hurt Orc=#{missed}")),
        "takes no damage",
    );
    has(&gwen.ask(&format!("init hurt Orc=#{hit}")), "takes 7,");
}

#[test]
fn with_no_game_master_whoever_added_a_monster_strikes_with_it() {
    let game = Game::start();
    let [mut alice, mut bob, mut cy] = table(&game, ["Alice", "Bob", "Cy"]);
    alice.ask("init add Orc=1 hp=9 bite=dnd 4 attack damage=1");
    bob.ask("sheet set hp=5/5 ac=10\r\ninit join 2");
    has(
        &alice.ask("roll #as:Orc #at:Bob bite"),
        "Alice (as Orc) rolls bite at Bob",
    );
    has(
        &cy.ask("roll #at:Orc dnd 1 vs 1"),
        "You are not in the fight",
    );
}

#[test]
fn a_roll_is_made_again_at_another_target_however_the_first_was_typed() {
    let game = Game::start();
    let [mut gwen, _alice, _bob] = den(&game);
    gwen.ask("init add 2 Orc=1 hp=9 ac=1\r\ninit add Ogre=2 hp=9 ac=1");
    expect(
        &mut gwen,
        &[
            ("roll #at:Orc 2 dnd 1 attack damage=1", "at Orc 2"),
            ("roll #at:Troll 1d6", "Nobody named"),
            ("roll #again", "rolls dnd 1 attack damage=1 at Orc 2"),
            (
                "roll #again #at:Ogre",
                "rolls dnd 1 attack damage=1 at Ogre",
            ),
        ],
    );
    lacks(&gwen.ask("roll #history"), "Troll");
}

#[test]
fn a_monsters_value_follows_one_that_is_rolled_with_it() {
    let game = Game::start();
    let [mut gwen, _alice, _bob] = den(&game);
    gwen.ask("sheet set hp=99/99 con=99");
    expect(
        &mut gwen,
        &[
            (
                "init add Orc=1 maxhp=hp hp=7d1\r\ninit",
                "(hp 7/7, maxhp 7)",
            ),
            (
                "init value Orc con=3d1 hp=con*2 maxhp=hp\r\ninit",
                "(hp 6/6, con 3, maxhp 6)",
            ),
            (
                "init add Rat=1 con=1d1 hp=1d6+con",
                "hp cannot be worked out",
            ),
            ("init value Orc hp=hp+1", "hp cannot be worked out"),
        ],
    );
}
