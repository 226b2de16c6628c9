//! Modifiers that treat each die by itself: rerolls, explosions, limits and counts.

use dicehall_dice::Number;
use dicehall_dice::tree::{Comparison, Condition, Explosion, Modifier};

use super::cases::{Bag, Cases};
use crate::kernel::{Chance, Dist, Part, Shared, Tally, Weight, sum};
use crate::meter::{Halt, Meter, Work};

/// Each explosion on a pool triples the work and deepens the recursion.
const MOST_EXPLOSIONS: usize = 16;

/// Applies modifiers to the dice of one pool.
pub(super) struct EachDie<'a, 'b, W> {
    pub meter: &'a Meter<'a>,
    /// What a new roll shows. A group has none, and no modifier that needs one.
    pub fresh: Option<&'b Shared<W>>,
    /// The most probability that one chain of explosions may lose.
    pub tolerance: f64,
}

/// A die's two cases, each with the weights that it had.
struct Split<W> {
    exploding: Shared<W>,
    resting: Shared<W>,
}

pub(super) fn explodes_on<W>(on: Option<Condition>, fresh: &Dist<W>) -> Condition {
    on.unwrap_or(Condition {
        comparison: Comparison::Equal,
        value: fresh.values.last().copied().unwrap_or_default(),
    })
}

/// What a die becomes under a modifier that rolls nothing.
pub(super) fn rewritten(value: Number, modifier: &Modifier) -> Number {
    match modifier {
        Modifier::AtLeast(least) => value.max(*least),
        Modifier::AtMost(most) => value.min(*most),
        Modifier::Count { success, failure } => {
            let failed = failure.is_some_and(|failure| failure.matches(value));
            Number::from(i32::from(success.matches(value)) - i32::from(failed))
        }
        _ => value,
    }
}

impl<'a, W: Weight> EachDie<'a, '_, W> {
    /// What one die, with all that it sets off, adds to the total. No modifier may keep or drop.
    pub fn worth(&self, die: &Shared<W>, modifiers: &[&Modifier]) -> Work<Shared<W>> {
        self.meter.spend(modifiers.len() as u64 * 20)?;
        let explodes = |modifier: &&&Modifier| matches!(modifier, Modifier::Explode { .. });
        if modifiers.iter().filter(explodes).count() > MOST_EXPLOSIONS {
            return Err(Halt::OverBudget);
        }
        let mut die = die.clone();
        for (index, modifier) in modifiers.iter().enumerate() {
            die = match modifier {
                Modifier::Explode { style, on } if *style == Explosion::Compound => {
                    self.exploded(&die, *style, *on, &[])?
                }
                Modifier::Explode { style, on } => {
                    return self.exploded(&die, *style, *on, &modifiers[index + 1..]);
                }
                Modifier::Reroll { on, once } => self.rerolled(&die, on, *once)?,
                _ => die.map(|value| Ok(rewritten(value, modifier)), self.meter)?,
            };
        }
        Ok(die)
    }

    /// The dice that some dice of one kind turn into.
    pub fn apply(&self, part: &Part<W>, modifier: &Modifier) -> Work<Cases<'a, W>> {
        if let Modifier::Explode { style, on } = modifier
            && *style != Explosion::Compound
        {
            return self.exploded_dice(part, *style, *on);
        }
        let (die, count) = (self.worth(&part.die, &[modifier])?, part.count);
        Cases::just(Bag::of_parts([Part { die, count }]), self.meter)
    }

    fn fresh(&self) -> Work<&Shared<W>> {
        self.fresh.ok_or(Halt::OverBudget)
    }

    fn rerolled(&self, die: &Shared<W>, on: &[Condition], once: bool) -> Work<Shared<W>> {
        let (meter, fresh) = (self.meter, self.fresh()?);
        meter.spend(10 * on.len() as u64 * (die.len() + fresh.len()))?;
        let matches = |value| on.iter().any(|condition| condition.matches(value));
        let again = die.only(matches, meter)?;
        if again.is_empty() {
            return Ok(die.clone());
        }
        let replacement = if once {
            fresh.clone()
        } else {
            fresh.only(|value| !matches(value), meter)?.given(meter)?.1
        };
        let mut tally = Tally::of_cases(0.0, meter)?;
        tally.mix(&die.chance(&again.mass(meter)?), &replacement)?;
        tally.mix(
            &Chance::certain(),
            &*die.only(|value| !matches(value), meter)?,
        )?;
        tally.finish()
    }

    fn split(&self, die: &Dist<W>, on: Condition) -> Work<Split<W>> {
        Ok(Split {
            exploding: die.only(|value| on.matches(value), self.meter)?,
            resting: die.only(|value| !on.matches(value), self.meter)?,
        })
    }

    /// The cases of an extra die, at the values with which it joins the pool.
    fn extra(&self, style: Explosion, on: Condition) -> Work<Split<W>> {
        let mut extra = self.split(self.fresh()?, on)?;
        if W::EXACT && !extra.exploding.is_empty() {
            return Err(Halt::Endless);
        }
        if style == Explosion::Penetrate {
            for die in [&mut extra.exploding, &mut extra.resting] {
                *die = die.map(|value| value.minus(Number::ONE), self.meter)?;
            }
        }
        Ok(extra)
    }

    /// The worth of a die and its chain, when the `later` modifiers apply to each of them.
    fn exploded(
        &self,
        die: &Shared<W>,
        style: Explosion,
        on: Option<Condition>,
        later: &[&Modifier],
    ) -> Work<Shared<W>> {
        let meter = self.meter;
        let on = explodes_on(on, self.fresh()?);
        let first = self.split(die, on)?;
        if first.exploding.is_empty() {
            return self.worth(die, later);
        }
        let extra = self.extra(style, on)?;
        let again = extra.exploding.chance(&extra.exploding.mass(meter)?);
        let run = self.any_number_of(&*self.worth(&extra.exploding, later)?, again.to_f64())?;
        let chain = sum::add(&run, &*self.worth(&extra.resting, later)?, meter)?;
        let with_chain = sum::add(&*self.worth(&first.exploding, later)?, &chain, meter)?;
        let mut tally = Tally::of_cases(0.0, meter)?;
        tally.mix(&Chance::certain(), &with_chain)?;
        tally.mix(&Chance::certain(), &*self.worth(&first.resting, later)?)?;
        tally.finish()
    }

    /// The sum of no, one, two or more dice that all explode, each with probability `again`.
    fn any_number_of(&self, exploding: &Dist<W>, again: f64) -> Work<Shared<W>> {
        let meter = self.meter;
        let depth = self.tolerance.ln() / again.ln();
        let width = exploding.len().saturating_sub(1) as f64;
        meter.afford((depth * (500.0 + depth.sqrt() * width * (100.0 + width))) as u64)?;
        let mut tally = Tally::of_cases(0.0, meter)?;
        let mut run = Dist::constant(Number::ZERO, meter)?;
        let mut longer = again;
        tally.mix(&Chance::certain(), &run)?;
        while longer > self.tolerance {
            run = sum::add(&run, exploding, meter)?;
            tally.mix(&Chance::certain(), &run)?;
            longer *= again;
        }
        tally.add_cut(longer);
        tally.finish()
    }

    /// A case for each number of dice that start a chain, and each length of all chains together.
    fn exploded_dice(
        &self,
        part: &Part<W>,
        style: Explosion,
        on: Option<Condition>,
    ) -> Work<Cases<'a, W>> {
        let (meter, count) = (self.meter, part.count);
        let on = explodes_on(on, self.fresh()?);
        let first = self.split(&part.die, on)?;
        if first.exploding.is_empty() || count == 0 {
            return Cases::just(Bag::of_parts([part.clone()]), meter);
        }
        let extra = self.extra(style, on)?;
        if style == Explosion::Plain && part.die.same_as(self.fresh()?) {
            return self.chains(count, &extra);
        }
        let (starts, exploding) = first.exploding.given(meter)?;
        let (rests, resting) = first.resting.given(meter)?;
        let mut cases = Cases::none(part.die.cut * count as f64, meter)?;
        let mut orders = W::of(1);
        for started in (0..=count).rev() {
            let chance = starts.pow(started, meter)?;
            let chance = chance.and(&rests.pow(count - started, meter)?, meter)?;
            let chance = chance.and(&Chance::new(orders.clone(), W::of(1)), meter)?;
            orders = orders.scaled(started, count - started + 1);
            if chance.weight.is_zero() {
                continue;
            }
            let firsts = [(&exploding, started), (&resting, count - started)];
            let firsts = Cases::just(Bag::of_parts(firsts.map(some)), meter)?;
            cases.absorb(&chance, firsts.with(&self.chains(started, &extra)?)?)?;
        }
        Ok(cases)
    }

    /// The dice of some chains: a resting one for each, and a negative binomial number of others.
    fn chains(&self, chains: u64, extra: &Split<W>) -> Work<Cases<'a, W>> {
        let meter = self.meter;
        let (again, exploding) = extra.exploding.given(meter)?;
        let (stops, resting) = extra.resting.given(meter)?;
        let mut cases = Cases::none(0.0, meter)?;
        let mut chance = stops.pow(chains, meter)?;
        if chance.weight.is_zero() {
            return Err(Halt::OverBudget);
        }
        for explosions in 0.. {
            let dice = [(&exploding, explosions), (&resting, chains)];
            cases.push(chance.clone(), Bag::of_parts(dice.map(some)))?;
            // Each chance is at most this many times the one before, from here on.
            let ratio = again.to_f64() * (chains + explosions) as f64 / (explosions + 1) as f64;
            cases.cut = chance.to_f64() * ratio / (1.0 - ratio);
            if ratio < 1.0 && cases.cut <= self.tolerance * chains as f64 {
                break;
            }
            chance = chance.and(&again, meter)?;
            chance.weight = chance.weight.scaled(chains + explosions, explosions + 1);
        }
        Ok(cases)
    }
}

fn some<W>((die, count): (&Shared<W>, u64)) -> Part<W> {
    let die = die.clone();
    Part { die, count }
}
