//! A pool's modifiers in order, where some of them keep or drop.
//!
//! Up to the last keep, the pool is a set of cases. The last keep goes to the keep kernel, and
//! what follows it only changes what each kept die is worth.

use std::collections::BTreeMap;

use dicehall_dice::tree::{End, Modifier};

use super::Walk;
use super::cases::{Bag, Cases};
use super::each_die::{EachDie, rewritten};
use crate::kernel::keep::{self, Window};
use crate::kernel::{Part, Shared, Weight, sum};
use crate::meter::Work;

fn ranks(modifier: &Modifier) -> bool {
    matches!(modifier, Modifier::Keep(..) | Modifier::Drop(..))
}

fn limits(modifier: &Modifier) -> bool {
    matches!(modifier, Modifier::AtLeast(_) | Modifier::AtMost(_))
}

/// Leaves out sorting, and moves limits ahead of keeps, as they never change which die is higher.
fn in_working_order(modifiers: &[Modifier]) -> Vec<&Modifier> {
    let matters = |modifier: &&Modifier| !matches!(modifier, Modifier::Sort(_));
    let mut modifiers: Vec<_> = modifiers.iter().filter(matters).collect();
    let movable = |modifier| ranks(modifier) || limits(modifier);
    for run in modifiers.chunk_by_mut(|a, b| movable(a) && movable(b)) {
        run.sort_by_key(|modifier| ranks(modifier));
    }
    modifiers
}

/// What some keeps and drops leave of a pool, unless that is all of it.
fn window<W>(parts: &[Part<W>], modifiers: &[&Modifier]) -> Option<Window> {
    let pool: u64 = parts.iter().map(|part| part.count).sum();
    let (mut skip, mut take) = (0, pool);
    for modifier in modifiers {
        let (dropped, end) = match **modifier {
            Modifier::Keep(End::Highest, kept) => (take.saturating_sub(kept), End::Lowest),
            Modifier::Keep(End::Lowest, kept) => (take.saturating_sub(kept), End::Highest),
            Modifier::Drop(end, dropped) => (take.min(dropped), end),
            _ => continue,
        };
        take -= dropped;
        skip += if end == End::Highest { dropped } else { 0 };
    }
    (take < pool).then_some(Window { skip, take })
}

impl<'a, W: Weight> Walk<'a, W> {
    fn modifying<'b>(&self, parts: &[Part<W>], fresh: Option<&'b Shared<W>>) -> EachDie<'a, 'b, W> {
        let dice: f64 = parts.iter().map(|part| part.count as f64).sum();
        EachDie {
            meter: self.meter,
            fresh,
            tolerance: self.tolerance / dice.max(1.0),
        }
    }

    pub(super) fn modified_total(
        &self,
        parts: Vec<Part<W>>,
        fresh: Option<&Shared<W>>,
        modifiers: &[Modifier],
    ) -> Work<Shared<W>> {
        sum::total(&self.modified_parts(parts, fresh, modifiers)?, self.meter)
    }

    pub(super) fn modified_parts(
        &self,
        parts: Vec<Part<W>>,
        fresh: Option<&Shared<W>>,
        modifiers: &[Modifier],
    ) -> Work<Vec<Part<W>>> {
        self.meter.spend(modifiers.len() as u64 * 40)?;
        let each = self.modifying(&parts, fresh);
        let modifiers = in_working_order(modifiers);
        let Some(last) = modifiers.iter().rposition(|modifier| ranks(modifier)) else {
            return worth_of(parts, &each, &modifiers);
        };
        let (up_to_last, after) = modifiers.split_at(last + 1);
        let first = up_to_last.iter().rposition(|modifier| !ranks(modifier));
        let (before, keeps) = up_to_last.split_at(first.map_or(0, |index| index + 1));
        let kept_total = |parts| self.kept_total(parts, keeps, &each, after);
        let total = match before {
            [] => kept_total(parts)?,
            _ => self.mixed(&self.stepped(parts, &each, before)?, kept_total)?,
        };
        Ok(vec![Part::one(total)])
    }

    pub(super) fn modified_list(
        &self,
        parts: Vec<Part<W>>,
        fresh: Option<&Shared<W>>,
        modifiers: &[Modifier],
    ) -> Work<Cases<'a, W>> {
        self.meter.spend(modifiers.len() as u64 * 40)?;
        let each = self.modifying(&parts, fresh);
        self.stepped(parts, &each, &in_working_order(modifiers))
    }

    /// The general way: follows every case through each modifier.
    fn stepped(
        &self,
        parts: Vec<Part<W>>,
        each: &EachDie<'a, '_, W>,
        modifiers: &[&Modifier],
    ) -> Work<Cases<'a, W>> {
        let meter = self.meter;
        let mut cases = Cases::just(Bag::of_parts(parts), meter)?;
        for step in modifiers.chunk_by(|a, b| ranks(a) && ranks(b)) {
            cases = cases.then(|bag| {
                meter.spend(step.len() as u64 * 5)?;
                let parts = sum::merge_equal(&bag.parts(meter)?, meter)?;
                if !ranks(step[0]) {
                    let none = Cases::just(Bag::empty(), meter)?;
                    let apply = |cases: Cases<'a, W>, part| cases.with(&each.apply(part, step[0])?);
                    return parts.iter().try_fold(none, apply);
                }
                match window(&parts, step) {
                    Some(window) => Cases::kept(&parts, window, meter),
                    None => Cases::just(bag.clone(), meter),
                }
            })?;
        }
        Ok(cases)
    }

    fn kept_total(
        &self,
        parts: Vec<Part<W>>,
        keeps: &[&Modifier],
        each: &EachDie<'a, '_, W>,
        after: &[&Modifier],
    ) -> Work<Shared<W>> {
        let meter = self.meter;
        meter.spend((keeps.len() + after.len()) as u64 * 5)?;
        let parts = sum::merge_equal(&parts, meter)?;
        let Some(window) = window(&parts, keeps) else {
            return sum::total(&worth_of(parts, each, after)?, meter);
        };
        if window.take > 0 && matches!(after, [] | [Modifier::Count { .. }]) {
            let score = |value| after.first().map_or(value, |count| rewritten(value, count));
            if let Some(total) = keep::total(&parts, window, score, meter)? {
                return Ok(total);
            }
        }
        let mut worths: BTreeMap<_, Shared<W>> = BTreeMap::new();
        self.mixed(&Cases::kept(&parts, window, meter)?, |mut kept| {
            for part in &mut kept {
                let value = part.die.values.first().copied();
                part.die = match worths.get(&value) {
                    Some(worth) => worth.clone(),
                    None => each.worth(&part.die, after)?,
                };
                worths.insert(value, part.die.clone());
            }
            sum::total(&kept, meter)
        })
    }
}

fn worth_of<W: Weight>(
    mut parts: Vec<Part<W>>,
    each: &EachDie<W>,
    modifiers: &[&Modifier],
) -> Work<Vec<Part<W>>> {
    parts.retain(|part| part.count > 0);
    for part in &mut parts {
        part.die = each.worth(&part.die, modifiers)?;
    }
    Ok(parts)
}
