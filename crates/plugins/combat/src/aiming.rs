//! `roll #at:NAMES SPEC`: a roll at fighters, once for each.

use dicehall_dice::Limits;
use dicehall_roll::{Order, Seen};
use dicehall_roller::options::{Action, Modifier, Request, Target};
use dicehall_roller::profile::Macros;
use dicehall_roller::sheet::{system_of, worth};
use dicehall_systems::{Rollable, Whose};
use dicehall_world::words::{first_word, quoted};
use dicehall_world::{Context, Outcome};

use crate::CombatPlugin;
use crate::blows::{Blow, check_striker, macros_of};
use crate::fight::{Fight, Place};
use crate::fighter::{Fighter, HP};
use crate::names::Names;
use crate::rights::{controls, is_master, is_open, values_of};
use crate::values::guarded_values;

const MOST_ROLLS: usize = 100;

impl CombatPlugin {
    pub(crate) fn aim(&mut self, game: &mut Context, mut request: Request) -> Outcome {
        let (room, me, fight) = (game.here().id, game.me().id, self.fight_here(game)?);
        let names = Names::of(game, fight);
        let places = read_targets(&names, &mut request)?;
        let entry = request.modifiers.entry(&request.text);
        let targets = || places.iter().map(|it| &fight[*it]);
        let sees_all = is_master(game) || targets().all(|it| controls(game, room, me, it));
        if !sees_all && (request.action != Action::Roll || request.modifiers.is_hidden()) {
            return Err("A player's roll at a fighter is made in the open: #at takes no #odds, #spec, #hide or the like.".into());
        }
        targets().try_for_each(|it| check_striker(game, fight, it))?;
        let (mut macros, is_secret) = striker(game, fight, &names, &mut request)?;
        if !sees_all {
            keep_to_shared_systems(&mut macros, &request.text)?;
        }
        let mut aimed = Vec::new();
        for (place, fighter) in places.iter().zip(targets()) {
            let target = Some(target(game, &macros, fighter));
            aimed.push((
                place.is_hidden(),
                Macros {
                    target,
                    ..macros.clone()
                },
            ));
        }
        if request.action != Action::Roll {
            return match <[_; 1]>::try_from(aimed) {
                Ok(_) if request.action == Action::Graph => {
                    Err("#graph takes no #at. #odds does.".into())
                }
                Ok([(_, macros)]) => {
                    request.modifiers.remove(Modifier::At);
                    request.target = macros.target;
                    dicehall_roll::answer(game, request)
                }
                Err(_) => Err("Ask about one target at a time.".into()),
            };
        }
        let times = usize::try_from(request.modifiers.repeat()).unwrap_or(usize::MAX);
        if times.saturating_mul(aimed.len()) > MOST_ROLLS {
            return Err(format!(
                "That is past the limit of {MOST_ROLLS} rolls at fighters in one command."
            )
            .into());
        }
        let orders = aimed.iter().flat_map(|it| std::iter::repeat_n(it, times));
        let orders = orders.map(|(is_hidden, macros)| Order {
            seen: match *is_hidden || is_secret {
                true => Seen::Masters(me),
                false => Seen::As(request.modifiers.clone()),
            },
            check: one_roll,
            ..Order::new(&request.text, macros)
        });
        dicehall_roll::roll(self, game, orders.collect(), move |plugin, game, rolls| {
            dicehall_roll::remember(game, entry)?;
            let effects = rolls.iter().flat_map(|roll| {
                let effects = roll
                    .effects
                    .iter()
                    .filter(|it| it.whose == Whose::Target && it.change != 0);
                effects.map(|effect| Blow {
                    target: roll.target.clone().unwrap_or_default(),
                    amount: effect.change.saturating_abs(),
                    heals: effect.change > 0,
                    counter: effect.counter.clone(),
                    saved: None,
                })
            });
            let blows: Vec<_> = effects.collect();
            if rolls.iter().all(|roll| roll.worded.is_none()) {
                game.reply(format!("Only a game system's roll changes its target. \"init hurt NAME=SPEC\" takes any dice off {HP}."));
            }
            match blows.is_empty() {
                true => Ok(()),
                false => plugin.land(game, room, blows),
            }
        })
    }
}

/// An option's value ends at a space, so the 2 of `#at:Goblin 2 sword` comes as part of the spec.
/// The request is left as `#at:Goblin2 sword`.
fn read_targets(names: &Names, request: &mut Request) -> Outcome<Vec<Place>> {
    let list = request.modifiers.get(Modifier::At).unwrap_or_default();
    let (mut found, mut longer, mut rest) = (names.targets(list), list.to_owned(), &*request.text);
    let (mut named, mut spec) = (list.to_owned(), rest);
    for _ in 0..4 {
        let (word, after) = first_word(rest);
        (longer, rest) = (format!("{longer} {word}"), after);
        match (names.targets(&longer), &found) {
            _ if after.is_empty() => break,
            (Ok(_), Ok(_)) => {
                let joined = longer.replace(' ', "");
                return Err(format!(
                    "That could be at {} or at {}. For the first, put the spec in parentheses. For the second, write #at:{joined}.",
                    quoted(list),
                    quoted(&longer)
                )
                .into());
            }
            (Ok(places), Err(_)) => {
                (found, named, spec) = (Ok(places), longer.replace(' ', ""), after)
            }
            (Err(_), _) => {}
        }
    }
    request.text = spec.to_owned();
    request.modifiers.set(Modifier::At, &named);
    found
}

/// The macros of whoever strikes, and whether that is a hidden monster. `#as` may name a monster.
fn striker(
    game: &mut Context,
    fight: &Fight,
    names: &Names,
    request: &mut Request,
) -> Outcome<(Macros, bool)> {
    let (room, me) = (game.here().id, game.me().id);
    let named = request
        .modifiers
        .get(Modifier::As)
        .and_then(|it| names.still(it));
    let is_mine =
        |it: &Fighter| it.player.is_none() && !it.values.is_empty() && controls(game, room, me, it);
    let Some(place) = named.filter(|it| is_mine(&fight[*it]) && request.action == Action::Roll)
    else {
        return Ok((dicehall_roll::macros(game, &request.modifiers)?, false));
    };
    request.modifiers.set(Modifier::As, "me");
    let (mut macros, monster) = (
        dicehall_roll::macros(game, &request.modifiers)?,
        &fight[place],
    );
    macros.book = macros
        .book
        .without_sheets()
        .with_sheet(monster.values.book());
    macros.character = Some(monster.name.clone());
    Ok((macros, place.is_hidden()))
}

/// With the values that a system may take its `vs` from.
fn target(game: &mut Context, macros: &Macros, fighter: &Fighter) -> Target {
    let may_read = is_open(fighter)
        || controls(game, game.here().id, game.me().id, fighter)
        || is_master(game)
            && fighter
                .player()
                .is_some_and(|it| game.is_in(it, game.here().id));
    let values = values_of(game, fighter);
    let book = macros_of(game, macros, fighter, &values).book;
    let mut names = guarded_values(macros);
    names.sort_unstable();
    names.dedup();
    let values = names.iter().filter(|_| may_read).filter_map(|name| {
        let value = worth(
            book.sheet_value(name)?.name(),
            &book,
            &Limits::default().with_max_tokens(100),
        )?;
        Some((name.to_string(), value))
    });
    Target {
        name: fighter.name.clone(),
        values: values.collect(),
        guarded: names.iter().map(ToString::to_string).collect(),
    }
}

fn one_roll(specs: &[Rollable]) -> Result<(), String> {
    match specs {
        [Rollable::Worded(worded)] if let Some(value) = worded.wants_target() => Err(format!(
            "That roll needs its target's {value}, and the fight has none. Add \"vs N\", or have it set with \"init value\" or \"sheet set\"."
        )),
        [_] => Ok(()),
        _ => Err("#at takes one spec. #repeat:N rolls it several times.".into()),
    }
}

/// A player's own system could put the target's numbers in its verdict.
fn keep_to_shared_systems(macros: &mut Macros, spec: &str) -> Outcome {
    let [own, shared] = [&macros.systems, &macros.shared_systems]
        .map(|systems| system_of(spec, &macros.book, systems).map(|it| it.source()));
    if own != shared {
        return Err("A player's roll at a fighter takes a system of the game's or the room's, and not their own.".into());
    }
    macros.systems = macros.shared_systems.clone();
    Ok(())
}
