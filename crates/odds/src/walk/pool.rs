//! Pools and groups: which dice are rolled, before any modifier.

use dicehall_dice::tree::{Count, Die, Faces, Modifier, Node, Pool};
use dicehall_dice::{MathError, Number};

use super::Walk;
use super::cases::Cases;
use crate::kernel::{Chance, Dist, Part, Shared, Tally, Weight, sum};
use crate::meter::Work;

/// One die that a pool may turn out to have.
type Visit<'v, W> = dyn FnMut(Chance<W>, Shared<W>) -> Work<()> + 'v;

impl<'a, W: Weight> Walk<'a, W> {
    pub(super) fn pool_parts(&self, pool: &Pool) -> Work<Vec<Part<W>>> {
        let counts = self.counts(&pool.count)?;
        let roll = |die: &Shared<W>| {
            self.parts_given_each(&counts, |count| {
                self.modified_parts(dice(die, count), Some(die), &pool.modifiers)
            })
        };
        if let Some(die) = self.only_die(pool, &counts)? {
            return roll(&die);
        }
        let mut tally = Tally::of_cases(0.0, self.meter)?;
        let cut = self.each_die(pool, &mut |chance, die| {
            tally.mix(&chance, &*sum::total(&roll(&die)?, self.meter)?)
        })?;
        tally.add_cut(cut);
        Ok(vec![Part::one(tally.finish()?)])
    }

    pub(super) fn pool_list(&self, pool: &Pool) -> Work<Cases<'a, W>> {
        let counts = self.counts(&pool.count)?;
        let roll = |die: &Shared<W>| {
            self.list_given_each(&counts, |count| {
                self.modified_list(dice(die, count), Some(die), &pool.modifiers)
            })
        };
        if let Some(die) = self.only_die(pool, &counts)? {
            return roll(&die);
        }
        let mut cases = Cases::none(0.0, self.meter)?;
        let cut = self.each_die(pool, &mut |chance, die| cases.absorb(&chance, roll(&die)?))?;
        cases.cut += cut;
        Ok(cases)
    }

    pub(super) fn group_total(&self, members: &Node, modifiers: &[Modifier]) -> Work<Shared<W>> {
        let sorts = |modifier| matches!(modifier, &Modifier::Sort(_));
        if modifiers.iter().all(sorts) {
            return self.total(members);
        }
        self.mixed(&self.list(members)?, |parts| {
            self.modified_total(parts, None, modifiers)
        })
    }

    /// Mixes the totals that follow from each case's dice.
    pub(super) fn mixed(
        &self,
        cases: &Cases<W>,
        mut total: impl FnMut(Vec<Part<W>>) -> Work<Shared<W>>,
    ) -> Work<Shared<W>> {
        if let Some(bag) = cases.as_certain() {
            return total(bag.parts(self.meter)?);
        }
        let mut tally = Tally::of_cases(cases.cut, self.meter)?;
        for (chance, bag) in cases.iter() {
            tally.mix(chance, &*total(bag.parts(self.meter)?)?)?;
        }
        tally.finish()
    }

    /// The pool's die, where its dice share no roll that chooses their faces.
    fn only_die(&self, pool: &Pool, counts: &Dist<W>) -> Work<Option<Shared<W>>> {
        let no_dice = counts.values.iter().all(|count| *count == Number::ZERO);
        let rolls_again = |modifier| {
            matches!(
                modifier,
                &Modifier::Explode { .. } | &Modifier::Reroll { .. }
            )
        };
        let one_roll = matches!(pool.count, Count::Implied | Count::Fixed(1))
            && !pool.modifiers.iter().any(rolls_again);
        let die = match &pool.faces {
            Faces::Fixed(_) | Faces::List { anew: true, .. } if no_dice => {
                Dist::constant(Number::ZERO, self.meter)
            }
            Faces::Fixed(die) => Dist::of_die(die, self.meter),
            Faces::List { list, anew } if *anew || one_roll => self.pick(list),
            _ => return Ok(None),
        };
        die.map(Some)
    }

    /// Visits each die that the pool's computed faces can make. Returns the probability cut.
    fn each_die(&self, pool: &Pool, visit: &mut Visit<W>) -> Work<f64> {
        let mut try_die = |chance, die: Result<Shared<W>, MathError>| {
            match die.and_then(|die| ends(&pool.modifiers, &die).map(|()| die)) {
                Ok(die) => return visit(chance, die),
                Err(reason) => self.meter.fail(reason),
            }
            self.meter.spend(super::NODE_STEPS)
        };
        match &pool.faces {
            Faces::Sides(sides) => {
                let sides = self.total(sides)?;
                let faces = sides.values.iter().map(|sides| sides.to_f64().max(0.0));
                self.meter.afford((faces.sum::<f64>() * 80.0) as u64)?;
                for (value, weight) in sides.outcomes().rev() {
                    let die = match Die::with_sides(value) {
                        Ok(die) => Ok(Dist::of_die(&die, self.meter)?),
                        Err(reason) => Err(reason),
                    };
                    try_die(sides.chance(weight), die)?;
                }
                Ok(sides.cut)
            }
            Faces::List { list, .. } => {
                let cases = self.list(list)?.settled()?;
                for (chance, bag) in cases.iter() {
                    let die = Some(self.pick_from(bag)?).filter(|die| !die.is_empty());
                    try_die(chance.clone(), die.ok_or(MathError::NoFaces))?;
                }
                Ok(cases.cut)
            }
            Faces::Fixed(die) => {
                try_die(Chance::certain(), Ok(Dist::of_die(die, self.meter)?))?;
                Ok(0.0)
            }
        }
    }
}

fn dice<W>(die: &Shared<W>, count: Number) -> Vec<Part<W>> {
    let (die, count) = (die.clone(), count.numer().unsigned_abs());
    vec![Part { die, count }]
}

/// Fails if one of the modifiers could never end on this die.
fn ends<W>(modifiers: &[Modifier], die: &Dist<W>) -> Result<(), MathError> {
    modifiers.iter().try_for_each(|modifier| {
        let mut faces = die.values.iter();
        match modifier {
            Modifier::Explode { on, .. } => {
                let on = super::each_die::explodes_on(*on, die);
                let endless = faces.all(|face| on.matches(*face));
                endless.then_some(MathError::EndlessExplosion)
            }
            Modifier::Reroll { on, once: false } => {
                let endless = faces.all(|face| on.iter().any(|on| on.matches(*face)));
                endless.then_some(MathError::EndlessReroll)
            }
            _ => None,
        }
        .map_or(Ok(()), Err)
    })
}
