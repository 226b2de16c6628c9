//! Rolling a line, and rerolling dice of its last result.

use std::sync::Arc;

use dicehall_dice::{self as dice, Source};
use dicehall_systems::{Choice, Effect, Rollable, Whose};

use super::Roller;
use super::dice::{Dice, NoDice};
use super::output::{Output, Rolled};
use crate::error::{Error, Result};
use crate::options::{Modifier, Request};
use crate::roll::Roll;

/// In plain dice: a few milliseconds, and the time that it takes to show a result.
const WORK_PER_REPORT: u64 = 1 << 18;
const WORK_PER_RESULT: u64 = 1000;

/// Dice that tell the output how far a long command has come.
struct Watched<'a, 'b, O> {
    dice: &'a mut Dice<'b>,
    out: &'a mut O,
    done: u64,
    reported: u64,
    all: f64,
}

impl<O: Output> Watched<'_, '_, O> {
    fn reach(&mut self, done: u64) {
        self.done = done;
        if done >= self.reported.saturating_add(WORK_PER_REPORT) {
            self.reported = done;
            self.out.progress(done as f64 / self.all);
        }
    }
}

impl<O: Output> Source for Watched<'_, '_, O> {
    fn face(&mut self, faces: u64) -> u64 {
        self.dice.face(faces)
    }

    fn fill(&mut self, faces: u64, out: &mut [u64]) {
        self.dice.fill(faces, out);
        self.reach(self.done.saturating_add(out.len() as u64));
    }
}

impl Roller {
    pub(super) fn roll(
        &mut self,
        request: &Request,
        dice: &mut Dice,
        out: &mut impl Output,
    ) -> Result {
        let (text, limits) = (&request.text, &self.rules.limits);
        let character = self.macros_for(request)?;
        let macros = character.as_ref().unwrap_or(&self.macros);
        let (specs, repeat) = (macros.parse(text, limits)?, request.modifiers.repeat());
        (self.rules).admit(text, &specs, repeat.try_into().unwrap_or(usize::MAX), 1)?;
        (specs.iter().flat_map(Rollable::notes)).for_each(|note| out.note(note));
        let work = specs
            .iter()
            .map(Rollable::work)
            .fold(WORK_PER_RESULT, u64::saturating_add);
        let specs: Vec<_> = specs.into_iter().map(Arc::new).collect();
        let (long, with_values) = (self.is_long(request), out.wants_values());
        let rounds = repeat.saturating_mul(self.times);
        let all = work as f64 * rounds as f64;
        let (mut source, mut no_dice) = (
            Watched {
                dice,
                out,
                done: 0,
                reported: 0,
                all,
            },
            NoDice,
        );
        let mut effects = Vec::new();
        let mut budget = dice::Roller::new(&mut no_dice, limits);
        let mut results = Vec::with_capacity(specs.len());
        for round in 1..=rounds {
            results.clear();
            // A wrong face or an error in a later spec refuses the whole round.
            let made = specs.iter().try_for_each(|rollable| {
                let mut roll = Roll::make(rollable, &mut budget, &mut source, limits, with_values)?;
                roll.character.clone_from(&macros.character);
                let rollable = Arc::clone(rollable);
                results.push(Rolled {
                    roll,
                    rollable,
                    rerolls: 0,
                    pushed: false,
                    spent: false,
                    long,
                });
                Ok(())
            });
            source
                .dice
                .check(self.is_last_line && round == rounds && made.is_ok())?;
            made.map_err(|error| Error::in_text(error, text))?;
            results
                .iter()
                .try_for_each(|rolled| source.out.rolled(rolled))?;
            let rolls = results.iter_mut().map(|rolled| &mut rolled.roll);
            effects.extend(
                rolls
                    .flat_map(|roll| std::mem::take(&mut roll.effects))
                    .filter(|it| it.whose == Whose::Roller),
            );
            source.reach(work.saturating_mul(round));
            if round % repeat == 0 {
                budget = dice::Roller::new(&mut no_dice, limits);
            }
        }
        self.last = results.pop();
        self.take_effects(&effects, out)
    }

    /// Those of the last roll's command.
    fn take_effects(&mut self, effects: &[Effect], out: &mut impl Output) -> Result {
        if effects.is_empty() {
            return Ok(());
        }
        let character = self
            .last
            .as_ref()
            .and_then(|last| last.roll.character.clone());
        let told = self.edit(|kept, _| {
            let told = kept.sheets.take_effects(character.as_deref(), effects);
            kept.settle("");
            Ok(told)
        })?;
        told.iter().try_for_each(|told| out.changed(told))
    }

    pub(super) fn reroll(
        &mut self,
        request: &Request,
        dice: &mut Dice,
        out: &mut impl Output,
    ) -> Result {
        if request.value().is_some() {
            return Err(
                "Rolls have no numbers here, so #reroll, #push and #spend take the last one."
                    .into(),
            );
        }
        let (choice, last) = (request.choice()?, self.last.as_ref());
        let last = last.ok_or("Nothing was rerolled: nothing has been rolled yet.")?;
        self.kept.sheets.check_spend(&last.roll, &choice)?;
        let made = (last.roll).rerolled(
            &last.rollable,
            (&choice, last.pushed, last.rerolls),
            dice,
            &self.rules.limits,
        )?;
        dice.check(self.is_last_line)?;
        if made.roll.failed {
            return Err(made.roll.outcome.into());
        }
        let rolled = Rolled {
            roll: made.roll,
            rollable: Arc::clone(&last.rollable),
            rerolls: last.rerolls + 1,
            spent: matches!(choice, Choice::Spend(_)),
            pushed: last.pushed || choice == Choice::Push,
            long: self.is_long(request),
        };
        let spent = matches!(choice, Choice::Spend(_)).then(|| rolled.roll.effects.clone());
        out.rolled(self.last.insert(rolled))?;
        self.take_effects(&spent.unwrap_or_default(), out)
    }

    fn is_long(&self, request: &Request) -> bool {
        request.modifiers.has(Modifier::All) || self.kept.preferences.seeall
    }
}
