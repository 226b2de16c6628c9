//! The plugin's help.

use dicehall_world::{Access, Command, Topic};

pub(crate) const ROLL: &str = include_str!("../help/roll.txt");

pub(crate) const COMMANDS: &[Command] = &[Command {
    names: &["roll", "+roll", "/roll", "/r"],
    group: "Dice",
    access: Access::Player,
    help: ROLL,
}];

pub(crate) const TOPICS: &[Topic] = &[
    Topic {
        name: "dice",
        help: dicehall_dice::GUIDE,
    },
    Topic {
        name: "macros",
        help: include_str!("../help/macros.txt"),
    },
    Topic {
        name: "history",
        help: include_str!("../help/history.txt"),
    },
    Topic {
        name: "hidden",
        help: include_str!("../help/hidden.txt"),
    },
    Topic {
        name: "record",
        help: include_str!("../help/record.txt"),
    },
    Topic {
        name: "odds",
        help: include_str!("../help/odds.txt"),
    },
];

pub(crate) const USAGE: &str = "Usage: roll [options] SPEC... [label]
> roll 3d6+2
> roll 1d20+5 vs 15 stealth #hide
> roll #define:fire=1d4+1
\"help roll\" lists the options, and \"roll #spec\" describes the dice language.";
