//! A roll, from its request to its place on record and in the history.

use dicehall_roller::options::{Modifier, Request};
use dicehall_world::Context;

use super::opposed::with_target;
use crate::RollPlugin;
use crate::error::Result;
use crate::proof::Owner;
use crate::record::{Audience, Location};
use crate::result::{Opposed, RollJob, Throw};

pub(super) fn run(plugin: &mut RollPlugin, game: &mut Context, request: Request) -> Result {
    if request.text.is_empty() {
        return Err("There is nothing to roll. Add a spec, such as 3d6.".into());
    }
    let entry = request.modifiers.entry(&request.text);
    roll(plugin, game, request, |plugin, game| {
        remember(plugin, game, entry)
    })
}

pub(crate) fn remember(plugin: &mut RollPlugin, game: &mut Context, entry: String) {
    if plugin.profiles.remember(game, entry) {
        plugin.watchers.send_history(game, &plugin.profiles);
    }
}

/// `then` runs if the roll is made here, which one with `#at` is not.
pub(super) fn roll(
    plugin: &mut RollPlugin,
    game: &mut Context,
    request: Request,
    then: impl FnOnce(&mut RollPlugin, &mut Context) + 'static,
) -> Result {
    with_target(plugin, game, request, |plugin, game, request, opposed| {
        roll_against(plugin, game, request, opposed, then)
    })
}

fn roll_against(
    plugin: &mut RollPlugin,
    game: &mut Context,
    request: Request,
    opposed: Option<Opposed>,
    then: impl FnOnce(&mut RollPlugin, &mut Context) + 'static,
) -> Result {
    // Only a fight knows where a target's name ends, so it makes the roll and remembers it.
    if request.modifiers.has(Modifier::At) {
        return Ok(plugin.profiles.onlookers.refer(game, request)?);
    }
    let Request {
        modifiers, text, ..
    } = request;
    let (location, audience) = (Location::here(game), Audience::of(game, &modifiers)?);
    let macros = plugin.profiles.macros(game, &modifiers)?;
    let repeat = modifiers.repeat().try_into().unwrap_or(usize::MAX);
    let mut job = RollJob::new(text, repeat, macros, plugin.rules);
    job.copies = audience.as_ref().map_or(1, |hidden| hidden.asked.max(1));
    let profile = plugin.profiles.profile(game.me().id);
    let long = modifiers.has(Modifier::All) || profile.preferences.seeall;
    let (seals, owner) = (
        plugin.record.seals.clone(),
        Owner::of_roll(game, audience.is_some()),
    );
    job.run(plugin, game, seals, owner, move |plugin, game, results| {
        let (audience, mut throws) = (audience.as_ref(), results.throws);
        throws
            .iter_mut()
            .for_each(|throw| throw.standing.opposed.clone_from(&opposed));
        plugin.publish(game, location, audience, throws, long);
        plugin.notes.give(game, results.notes);
        then(plugin, game);
        Ok(())
    })
}

impl RollPlugin {
    /// Puts the player's results on record, and changes their sheet as those say, in one commit.
    pub(crate) fn publish(
        &mut self,
        game: &mut Context,
        location: Location,
        audience: Option<&Audience>,
        throws: Vec<Throw>,
        long: bool,
    ) {
        // The change would tell its roller the result of a blind roll.
        let seen = throws
            .iter()
            .filter(|it| !it.effects.is_empty() && audience.is_none_or(|it| !it.blind));
        let effects: Vec<_> = seen
            .map(|it| (it.character.clone(), it.effects.clone()))
            .collect();
        self.record.add_all(game, location, audience, throws, long);
        for (character, effects) in effects {
            let told = self.profiles.change_sheets(game, game.me().id, |sheets| {
                sheets.take_effects(character.as_deref(), &effects)
            });
            told.into_iter().for_each(|told| game.reply(told));
        }
    }
}
