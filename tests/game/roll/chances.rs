use super::table;
use crate::support::{Game, has, lacks};

#[test]
fn odds_use_your_macros_and_reach_nobody_else() {
    let game = Game::start();
    let [mut alice, mut bob] = table(&game, ["Alice", "Bob"]);
    alice.ask("roll #define:atk=1d20+>");
    has(&alice.ask("roll #odds atk5 vs 15"), "55%, 11 in 20");
    has(&alice.ask("roll 2d6 1d12 #odds"), "beats the second 50%");
    has(&alice.ask("roll #odds 1000000d1000000"), "<calc error>");
    has(&alice.ask("roll #odds 1 2 3 4 5"), "limit here is 4");
    has(&alice.ask("roll #odds (1"), "^");
    alice.ask("@set width=40\r\n@set ascii=on");
    let chart = alice.ask("roll #odds 3d6");
    assert!(
        chart.is_ascii() && chart.lines().all(|line| line.len() <= 40),
        "{chart}"
    );
    assert_eq!(bob.heard(), "");
    has(&bob.ask("roll #user:Alice #odds atk5 vs 15"), "55%");
    assert_eq!(game.query("SELECT count(*) FROM rolls"), ["0"]);
}

#[test]
fn a_printed_graph_ends_by_itself_and_is_not_on_record() {
    let game = Game::start();
    let [mut alice, mut bob] = table(&game, ["Alice", "Bob"]);
    has(&alice.ask("roll #graph:pause"), "You have no graph");
    alice.send("roll #graph 3d6");
    let frames = alice.expect("The graph has ended");
    has(&frames, "10,000 rolls");
    assert!(frames.lines().count() <= 30, "{frames}");
    has(&alice.ask("roll #graph:pause"), "has ended");

    alice.send("roll #graph:step=7\r\nroll #graph:reset");
    alice.expect(": 7 rolls");
    has(&alice.ask("roll #graph:stop"), "stopped");
    has(&alice.ask("roll #graph:step=0"), "from 1 to");
    assert_eq!(bob.heard(), "");
    lacks(&alice.ask("roll #log"), "[Roll");
}
