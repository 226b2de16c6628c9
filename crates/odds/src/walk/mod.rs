//! From a spec's tree to the distribution of its total.

mod cases;
mod each_die;
mod list;
mod pool;
mod steps;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::marker::PhantomData;

use dicehall_dice::tree::{Count, End, Modifier, Node, Run};
use dicehall_dice::{MathError, Number};

use crate::kernel::{Dist, Part, Shared, Tally, Weight, sum};
use crate::meter::{Halt, Meter, Work};

const NODE_STEPS: u64 = 60;

pub(crate) struct Walk<'a, W> {
    meter: &'a Meter<'a>,
    max_dice: u64,
    /// The most probability that one pool's explosions may lose.
    tolerance: f64,
    bound: RefCell<BTreeMap<usize, Number>>,
    weight: PhantomData<W>,
}

impl<'a, W: Weight> Walk<'a, W> {
    pub fn new(meter: &'a Meter<'a>, max_dice: u64, tolerance: f64) -> Self {
        Self {
            meter,
            max_dice,
            tolerance,
            bound: RefCell::default(),
            weight: PhantomData,
        }
    }

    pub fn total(&self, node: &Node) -> Work<Shared<W>> {
        sum::total(&self.parts(node)?, self.meter)
    }

    /// Independent dice that add up to the node's total. Leaving them unadded lets a whole sum,
    /// such as `900d6-800d8`, go through one recurrence.
    fn parts(&self, node: &Node) -> Work<Vec<Part<W>>> {
        let meter = self.meter;
        meter.spend(NODE_STEPS)?;
        let whole = match node {
            Node::List(items) => return self.list_parts(items),
            Node::Negate(inner) => return self.negated(self.parts(inner)?),
            Node::Total(inner) | Node::Label(inner, _) => return self.parts(inner),
            Node::Repeat { count, item, anew } => return self.repeat_parts(count, item, *anew),
            Node::Pool(pool) => return self.pool_parts(pool),
            Node::Group { members, modifiers } => self.group_total(members, modifiers)?,
            Node::Number(number) => Dist::constant(*number, meter)?,
            Node::Bound(id) => Dist::constant(self.bound(*id)?, meter)?,
            Node::Range(from, to) => self.fold(self.total(from)?, to, range_total)?,
            Node::Product(first, rest) => rest
                .iter()
                .try_fold(self.total(first)?, |left, (operator, right)| {
                    self.fold(left, right, |a, b| operator.apply(a, b))
                })?,
            Node::Join(digits) => self.joined(digits)?,
            Node::Call(function, inner) => {
                self.total(inner)?.map(|v| Ok(function.apply(v)), meter)?
            }
            Node::Extreme(end, items) => self.extreme(*end, items)?,
            Node::Check {
                roll,
                comparison,
                target,
            } => sum::compare(
                &*self.total(roll)?,
                &*self.total(target)?,
                *comparison,
                meter,
            )?,
            Node::Bind { id, value, body } => self.given_each(&*self.total(value)?, |value| {
                self.bound.borrow_mut().insert(*id, value);
                self.total(body)
            })?,
        };
        Ok(vec![Part::one(whole)])
    }

    fn bound(&self, id: usize) -> Work<Number> {
        self.bound
            .borrow()
            .get(&id)
            .copied()
            .ok_or(Halt::OverBudget)
    }

    fn list_parts(&self, items: &[Node]) -> Work<Vec<Part<W>>> {
        let mut parts = Vec::new();
        let mut lengths = Vec::with_capacity(items.len());
        for item in items {
            let more = self.parts(item)?;
            lengths.push(more.len());
            parts.extend(more);
        }
        self.meter.spend(parts.len() as u64 * 20)?;
        if sum::is_safe(&parts) {
            return Ok(parts);
        }
        // Near overflow it matters what is added first.
        let mut rest = parts.as_slice();
        let mut totals = Vec::new();
        for length in lengths {
            let (item, later) = rest.split_at(length);
            totals.push(Part::one(sum::total(item, self.meter)?));
            rest = later;
        }
        Ok(vec![Part::one(sum::total(&totals, self.meter)?)])
    }

    fn negated(&self, mut parts: Vec<Part<W>>) -> Work<Vec<Part<W>>> {
        for part in &mut parts {
            part.die = part.die.map(|value| Ok(-value), self.meter)?;
        }
        Ok(parts)
    }

    fn repeat_parts(&self, count: &Count, item: &Node, anew: bool) -> Work<Vec<Part<W>>> {
        let counts = self.counts(count)?;
        if anew && counts.values.iter().all(|count| *count == Number::ZERO) {
            return Ok(vec![Part::one(counts)]);
        }
        let die = self.total(item)?;
        if !anew {
            return Ok(vec![Part::one(counts.combine(
                &die,
                Number::times,
                self.meter,
            )?)]);
        }
        self.parts_given_each(&counts, |count| {
            let (die, count) = (die.clone(), count.numer().unsigned_abs());
            Ok(vec![Part { die, count }])
        })
    }

    /// The distribution of a count: whole numbers from 0 up.
    fn counts(&self, count: &Count) -> Work<Shared<W>> {
        let counts = match count {
            Count::Implied => Dist::constant(Number::ONE, self.meter)?,
            Count::Fixed(count) => match Number::whole(*count) {
                Ok(count) => Dist::constant(count, self.meter)?,
                Err(_) => return Err(Halt::OverBudget),
            },
            Count::Rolled(node) => {
                let rounded = |value: Number| Number::whole(value.to_count()?);
                self.total(node)?.map(rounded, self.meter)?
            }
        };
        // The roller refuses these, and sampling will show how often.
        let most = counts
            .values
            .last()
            .map_or(0, |most| most.numer().unsigned_abs());
        if most > self.max_dice {
            return Err(Halt::OverBudget);
        }
        Ok(counts)
    }

    fn fold(
        &self,
        left: Shared<W>,
        right: &Node,
        operation: impl Fn(Number, Number) -> Result<Number, MathError>,
    ) -> Work<Shared<W>> {
        left.combine(&*self.total(right)?, operation, self.meter)
    }

    fn joined(&self, digits: &[Node]) -> Work<Shared<W>> {
        let (first, rest) = digits.split_first().ok_or(Halt::OverBudget)?;
        let join = |left, right| self.fold(left, right, Number::join);
        rest.iter().try_fold(self.total(first)?, join)
    }

    fn extreme(&self, end: End, items: &[Node]) -> Work<Shared<W>> {
        let totals = items.iter().map(|item| self.total(item).map(Part::one));
        let parts = totals.collect::<Work<_>>()?;
        self.modified_total(parts, None, &[Modifier::Keep(end, 1)])
    }

    /// Mixes what follows from each value that `choice` can take.
    fn given_each(
        &self,
        choice: &Dist<W>,
        mut case: impl FnMut(Number) -> Work<Shared<W>>,
    ) -> Work<Shared<W>> {
        let mut tally = Tally::of_cases(choice.cut, self.meter)?;
        // The highest value tends to have the largest total, which the others then divide.
        for (value, weight) in choice.outcomes().rev() {
            let steps_before = self.meter.steps_left();
            tally.mix(&choice.chance(weight), &*case(value)?)?;
            if choice.values.last() == Some(&value) {
                // Even if the others are far cheaper than this one, they may be too many.
                let steps = steps_before - self.meter.steps_left();
                self.meter
                    .afford((steps / 16).saturating_mul(choice.len() - 1))?;
            }
        }
        tally.finish()
    }

    fn parts_given_each(
        &self,
        choice: &Dist<W>,
        mut case: impl FnMut(Number) -> Work<Vec<Part<W>>>,
    ) -> Work<Vec<Part<W>>> {
        if let Some(value) = choice.as_constant() {
            return case(value);
        }
        let mixed = self.given_each(choice, |value| sum::total(&case(value)?, self.meter))?;
        Ok(vec![Part::one(mixed)])
    }
}

fn range_total(from: Number, to: Number) -> Result<Number, MathError> {
    Run::between(from, to).total()
}
