//! What each option does, in a file for each family of them.

pub(crate) mod asking;
pub(crate) mod cut;
mod edit;
mod finding;
pub(crate) mod graph;
pub(crate) mod history;
pub(crate) mod inline;
pub(crate) mod linking;
mod listing;
mod macros;
mod odds;
mod opposed;
mod proof;
mod record;
mod reroll;
mod reveal;
pub(crate) mod rolling;
pub(crate) mod rooms;
pub(crate) mod save;
pub(crate) mod sheet;
pub(crate) mod systems;
pub(crate) mod totals;
pub(crate) mod transfer;
pub(crate) mod tray;

use dicehall_roller::options::{Action, Modifier, Request, TransferAction};
use dicehall_world::{Context, Message};

use crate::error::Result;
use crate::{RollPlugin, help};

pub(crate) fn run(roll: &mut RollPlugin, game: &mut Context, args: &str) -> Result {
    if args.is_empty() {
        game.reply(Message::help(help::USAGE));
        return Ok(());
    }
    let request = read(roll, game, args)?;
    perform(roll, game, request)
}

pub(crate) fn only_reads(args: &str) -> bool {
    use dicehall_roller::options::{AskAction, HistoryAction, RecordAction, TransferAction};
    let reads = |request: Request| match request.action {
        Action::Roll | Action::Reroll(_) => false,
        Action::Transfer(action) => action == TransferAction::Export,
        Action::History(HistoryAction::Set) => request.values.is_empty() && request.text.is_empty(),
        Action::History(action) => action == HistoryAction::History,
        Action::Record(action) => action != RecordAction::Reveal,
        Action::Ask(action) => action == AskAction::Ask && request.value().is_none(),
        _ => !request.is_edit(),
    };
    args.is_empty() || Request::parse(args).is_ok_and(reads)
}

fn read(roll: &RollPlugin, game: &Context, args: &str) -> Result<Request> {
    let is_macro = || roll.profiles.book(game.me().id).get_macro(args).is_some();
    let wants_help = args.eq_ignore_ascii_case("help") && !is_macro();
    Request::parse(if wants_help { "#help" } else { args })
}

pub(crate) fn perform(roll: &mut RollPlugin, game: &mut Context, request: Request) -> Result {
    match request.action {
        _ if request.is_edit() => macros::edit(roll, game, request)?,
        Action::Roll => rolling::run(roll, game, request)?,
        Action::Odds | Action::Spec | Action::Graph if request.modifiers.has(Modifier::At) => {
            roll.profiles.onlookers.refer(game, request)?
        }
        Action::Help => game.reply(Message::help(&help::ROLL)),
        Action::Spec => opposed::with_target(roll, game, request, |roll, game, request, _| {
            macros::list(roll, game, request)
        })?,
        Action::Macros(_) | Action::Tables(_) | Action::Systems => {
            macros::list(roll, game, request)?
        }
        Action::Transfer(TransferAction::System) if !request.awaits_lines() => {
            macros::list(roll, game, request)?
        }
        Action::Transfer(action) => transfer::run(roll, game, action, &request)?,
        Action::History(action) => history::run(roll, game, action, request)?,
        Action::Record(action) => record::run(roll, game, action, &request)?,
        Action::Ask(action) => asking::run(roll, game, action, request)?,
        Action::Odds => opposed::with_target(roll, game, request, |roll, game, request, _| {
            odds::run(roll, game, request)
        })?,
        Action::Reroll(_) => reroll::run(roll, game, request)?,
        Action::Sheet => sheet::run(roll, game, &request.text)?,
        Action::Graph => graph::run(roll, game, request)?,
    }
    Ok(())
}
