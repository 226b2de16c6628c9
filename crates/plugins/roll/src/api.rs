//! All that another plugin needs: to ask for a roll, and to read or change a sheet.

use dicehall_dice::Limits;
use dicehall_roller::Roll;
use dicehall_roller::options::{Modifier, Modifiers, Request};
use dicehall_roller::profile::Macros;
use dicehall_roller::sheet::{Sheet, Value};
use dicehall_roller::verify::{Gone, Rules};
use dicehall_world::{Context, Outcome, PlayerId, Plugin};

use crate::RollPlugin;
use crate::commands::{self, totals};
use crate::error::{check_limit, report_error};
use crate::proof::{Owner, face_down};
use crate::record::{Audience, Location};
use crate::result::{Check, RollJob, Throw};

const MOST_ORDERS: usize = 400;
/// However many orders share a command's allowance.
const FEWEST_TOKENS: usize = 400;

/// One thing to roll.
pub struct Order {
    pub spec: String,
    pub macros: Macros,
    /// In place of any that the spec has.
    pub label: Option<String>,
    pub seen: Seen,
    /// Refuses specs that will not do, before any die is drawn.
    pub check: Check,
}

pub enum Seen {
    Room,
    /// As this player's hidden roll, which the room's game masters see too.
    Masters(PlayerId),
    /// As `roll` with these options would be, with any effect on the roller's sheet.
    As(Modifiers),
}

impl Order {
    /// For one total, which the room sees.
    pub fn new(spec: &str, macros: &Macros) -> Self {
        Self {
            spec: spec.to_owned(),
            macros: macros.clone(),
            label: None,
            seen: Seen::Room,
            check: dicehall_roller::roll::one_total,
        }
    }
}

/// Rolls all the orders or none, puts the results on record and shows them, and then calls `then`
/// in the same commit. That may be a later step, so it must look players and rooms up again.
/// If a spec is wrong, or its dice lead to an error, the player is told and `then` is not called.
pub fn roll<P: Plugin>(
    plugin: &mut P,
    game: &mut Context,
    orders: Vec<Order>,
    then: impl FnOnce(&mut P, &mut Context, Vec<Roll>) -> Outcome + 'static,
) -> Outcome {
    let (count, location) = (orders.len(), Location::here(game));
    check_limit(count, MOST_ORDERS, "rolls in one command").map_err(|error| error.message)?;
    let (mut rules, seals) = lend(game, |roll, _| Ok((roll.rules, roll.record.seals.clone())))?;
    let (limits, shares) = (rules.limits, count.max(1));
    let tokens = (limits.max_tokens / shares)
        .max(FEWEST_TOKENS)
        .min(limits.max_tokens);
    rules.limits = limits
        .with_max_dice(limits.max_dice / shares as u64)
        .with_max_tokens(tokens);
    rules.settings.max_results = MOST_ORDERS;
    let (mut jobs, mut showings) = (Vec::new(), Vec::new());
    for order in orders {
        let (audience, roller) = match &order.seen {
            Seen::Room => (None, game.me().id),
            Seen::Masters(roller) => (
                Some(Audience::masters_of(game, location.room(), *roller)),
                *roller,
            ),
            Seen::As(options) => (
                Audience::of(game, options).map_err(|error| error.message)?,
                game.me().id,
            ),
        };
        let mut job = RollJob::new(order.spec, 1, order.macros, rules);
        (job.copies, job.check) = (count, order.check);
        job.is_secret = roller != game.me().id;
        job.about = order.label.clone().filter(|_| count > 1 || job.is_secret);
        jobs.push((
            job,
            audience
                .as_ref()
                .map_or(Owner::Room(location.room()), |_| Owner::Player(roller)),
        ));
        showings.push((order.label, order.seen, audience));
    }
    let done = RollJob::run_all(jobs, plugin, game, seals, move |plugin, game, all| {
        let (all, mut rolls, mut notes) = (all?, Vec::new(), Vec::new());
        lend(game, |roll, game| {
            for (results, (label, seen, audience)) in all.into_iter().zip(showings) {
                notes.extend(results.notes);
                for mut throw in results.throws {
                    label.iter().for_each(|label| throw.set_label(label));
                    rolls.push(throw.roll.clone());
                    match (&seen, &audience) {
                        (Seen::As(options), _) => {
                            roll.publish(
                                game,
                                location,
                                audience.as_ref(),
                                vec![throw],
                                options.has(Modifier::All),
                            );
                        }
                        (Seen::Masters(roller), Some(audience)) => roll
                            .record
                            .add_hidden(game, *roller, location, audience, throw),
                        _ => drop(roll.record.add_public(game, location, throw)),
                    }
                }
            }
            roll.notes.give(game, notes);
            Ok(())
        })?;
        if rolls.iter().any(|roll| roll.failed) {
            return Err("A roll ended in an error, so nothing else was done.".into());
        }
        Ok(then(plugin, game, rolls)?)
    });
    report_error(done, game)
}

/// What the player's specs may name, given their `#user` and `#as`.
pub fn macros(game: &mut Context, options: &Modifiers) -> Outcome<Macros> {
    lend(game, |roll, game| roll.profiles.macros(game, options))
}

/// Calls `then` with each `#150` in the text replaced by what that roll came to.
pub fn with_totals<P: Plugin>(
    plugin: &mut P,
    game: &mut Context,
    text: &str,
    then: impl FnOnce(&mut P, &mut Context, String) -> Outcome + 'static,
) -> Outcome {
    let done = totals::with_totals(plugin, game, text, |plugin, game, text| {
        Ok(then(plugin, game, text)?)
    });
    report_error(done, game)
}

/// Does what `roll` does, as for an `#odds` whose target has been looked up.
pub fn answer(game: &mut Context, request: Request) -> Outcome {
    lend(game, |roll, game| {
        report_error(commands::perform(roll, game, request), game)
    })
}

/// Adds a roll to the player's history, for `#again`.
pub fn remember(game: &mut Context, entry: String) -> Outcome {
    lend(game, |roll, game| {
        commands::rolling::remember(roll, game, entry);
        Ok(())
    })
}

/// A copy, which is empty if there is no such sheet. `character` is empty for the player's own.
/// It is for the caller to keep it from those who may not read it.
pub fn sheet(game: &mut Context, player: PlayerId, character: &str) -> Sheet {
    let found = lend(game, |roll, _| {
        Ok(roll.profiles.profile(player).sheets.get(character).cloned())
    });
    found.ok().flatten().unwrap_or_default()
}

/// Sets a counter, as far as it goes, if the sheet has it. It is for the caller to tell the player.
pub fn set_counter(game: &mut Context, player: PlayerId, character: &str, name: &str, now: i64) {
    let sheet = sheet(game, player, character);
    if let Some((name, Value::Counter(old))) = sheet.entry(name) {
        let new = Value::Counter(old.at(now));
        // The sheet came from that plugin, so it is there to lend.
        let _ = lend(game, |roll, game| {
            Ok(roll.profiles.change_sheets(game, player, |sheets| {
                sheets.sheet_mut(character).put(name, new)
            }))
        });
    }
}

fn lend<T>(
    game: &mut Context,
    action: impl FnOnce(&mut RollPlugin, &mut Context) -> Outcome<T>,
) -> Outcome<T> {
    game.with_plugin(action)
}

/// Draws `count` of `cards` for the player in `game`, as one result on record, which `modifiers` may hide.
///
/// Gives the place of each card among those that were left when it was drawn, counted from 0.
/// After a hidden draw, the receipts of this room's draws are withheld until it is revealed.
pub fn draw(
    game: &mut Context,
    (cards, gone): (&[&str], Gone),
    count: usize,
    modifiers: &Modifiers,
    label: &str,
) -> Outcome<Vec<usize>> {
    let allowed = [Modifier::Hide, Modifier::Gm, Modifier::To];
    if modifiers.given().any(|given| !allowed.contains(&given)) {
        return Err("A draw takes no option but #hide, #gm and #to.".into());
    }
    let audience = Audience::of(game, modifiers).map_err(|error| error.message)?;
    lend(game, |roll, game| {
        let mut key = roll
            .record
            .seals
            .take(game, Owner::of_roll(game, audience.is_some()))?;
        let (drawn, picks) = Roll::drawn(cards, count, label, &mut key.dice);
        let (location, at, text) = (Location::here(game), game.stamp(), drawn.spec.clone());
        let mut throw = Throw::keyed(drawn, &key, &text, &Limits::default());
        let cards = cards.iter().map(|card| card.to_string()).collect();
        throw.replay().rules = Some(Rules::Deck {
            cards,
            count,
            gone: Some(gone),
        });
        throw.replay().deck = Some((location.room().0, at));
        if audience.is_some() {
            face_down::drawn(game, (location.room().0, at));
        }
        roll.record
            .add_all(game, location, audience.as_ref(), vec![throw], false);
        Ok(picks)
    })
}

/// Says that all cards are back in this room's deck, so that later draws can give no hidden one away.
pub fn shuffled(game: &mut Context) {
    face_down::shuffled(game, game.here().id);
}
