//! What a line asks for, by its `#options`.

use dicehall_dice::{LineOption, split_options};

use crate::cli::Refusal;

const OPTIONS: [&str; 15] = [
    "again", "all", "define", "delete", "dice", "die", "export", "help", "history", "import",
    "list", "odds", "repeat", "set", "spec",
];
const GAME_OPTIONS: [&str; 10] = [
    "fav", "gm", "hide", "log", "reveal", "show", "stats", "to", "unfav", "user",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Roll,
    Explain,
    Odds,
    Again(u64),
    History,
    Help,
    Import,
    Library(Task),
}

/// Something to do with the user's macros, dice and settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    List(Option<String>),
    Define(String),
    Delete(String),
    Die(String),
    Dice,
    Set(Vec<String>),
    Export,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub action: Action,
    pub all: bool,
    pub repeat: Option<u64>,
    /// The specs and any label.
    pub text: String,
}

impl Request {
    pub fn read(line: &str) -> Result<Self, Refusal> {
        let split = split_options(line);
        let mut request = Self {
            action: Action::Roll,
            all: false,
            repeat: None,
            text: split.rest,
        };
        let mut chosen: Option<&str> = None;
        for option in &split.options {
            match (option.name.as_str(), &option.value, &mut request.action) {
                ("all", None, _) => request.all = true,
                ("repeat", ..) => request.repeat = Some(number(option)?),
                ("set", Some(pair), Action::Library(Task::Set(pairs))) => pairs.push(pair.clone()),
                (name, ..) => {
                    request.action = action(option)?;
                    if let Some(earlier) = chosen.replace(name) {
                        return Err(Refusal(format!(
                            "`#{earlier}` and `#{name}` cannot go on one line"
                        )));
                    }
                }
            }
        }
        match chosen {
            Some(name)
                if !matches!(request.action, Action::Explain | Action::Odds)
                    && !request.text.is_empty() =>
            {
                Err(Refusal(format!(
                    "`#{name}` takes no spec, so `{}` is left over",
                    request.text
                )))
            }
            _ => Ok(request),
        }
    }
}

fn action(option: &LineOption) -> Result<Action, Refusal> {
    let name = option.name.as_str();
    Ok(match (name, option.value.clone()) {
        ("spec", None) => Action::Explain,
        ("odds", None) => Action::Odds,
        ("again", None) => Action::Again(1),
        ("again", Some(_)) => Action::Again(number(option)?),
        ("history", None) => Action::History,
        ("help", None) => Action::Help,
        ("import", None) => Action::Import,
        ("list", name) => Action::Library(Task::List(name.filter(|name| !name.is_empty()))),
        ("define", Some(pair)) => Action::Library(Task::Define(pair)),
        ("delete", Some(name)) => Action::Library(Task::Delete(name)),
        ("die", Some(pair)) => Action::Library(Task::Die(pair)),
        ("dice", None) => Action::Library(Task::Dice),
        ("set", pair) => Action::Library(Task::Set(pair.into_iter().collect())),
        ("export", None) => Action::Library(Task::Export),
        ("define" | "delete" | "die", None) => {
            return Err(Refusal(format!(
                "`#{name}` needs a `:` and a name after it; see `#help`"
            )));
        }
        _ if OPTIONS.contains(&name) => return Err(Refusal(format!("`#{name}` takes no value"))),
        _ if GAME_OPTIONS.contains(&name) => {
            return Err(Refusal(format!("`#{name}` works only in the game")));
        }
        ("graph", _) => return Err(Refusal("use `dicehall graph SPEC` for that".into())),
        _ => {
            let near = dicehall_world::words::did_you_mean(name, OPTIONS);
            return Err(Refusal(format!(
                "there is no option `#{name}`; a label starts with `#` and a space.{near}"
            )));
        }
    })
}

fn number(option: &LineOption) -> Result<u64, Refusal> {
    let number = option
        .value
        .as_ref()
        .and_then(|value| value.parse().ok())
        .filter(|number| *number > 0);
    number.ok_or_else(|| {
        Refusal(format!(
            "`#{0}` needs a whole number from 1 up, as in `#{0}:3`",
            option.name
        ))
    })
}
