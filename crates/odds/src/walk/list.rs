//! The lists that nodes give, for the two things that look at items: groups and picks.

use dicehall_dice::tree::{Count, Modifier, Node, Run};
use dicehall_dice::{MathError, Number};

use super::cases::{Bag, Cases};
use super::{NODE_STEPS, Walk};
use crate::kernel::{Chance, Dist, Part, Shared, Tally, Weight, faces};
use crate::meter::Work;

impl<'a, W: Weight> Walk<'a, W> {
    pub(super) fn list(&self, node: &Node) -> Work<Cases<'a, W>> {
        let meter = self.meter;
        meter.spend(NODE_STEPS)?;
        match node {
            Node::List(items) => items
                .iter()
                .try_fold(self.no_items()?, |list, item| list.with(&self.list(item)?)),
            Node::Negate(inner) => self
                .list(inner)?
                .then(|bag| Cases::just(bag.negated(meter)?, meter)),
            Node::Label(inner, _) => self.list(inner),
            Node::Range(from, to) => {
                let (from, to) = (self.total(from)?, self.total(to)?);
                self.list_given_each(&from, |from| {
                    let run = |to| Cases::just(Bag::of_run(Run::between(from, to)), meter);
                    self.list_given_each(&to, run)
                })
            }
            Node::Repeat { count, item, anew } => {
                self.repeat_list(count, item, *anew)?.unless_it_overflows()
            }
            Node::Pool(pool) if !counts_dice(&pool.modifiers) => {
                self.pool_list(pool)?.unless_it_overflows()
            }
            Node::Group { members, modifiers } if !counts_dice(modifiers) => self
                .list(members)?
                .then(|bag| self.modified_list(bag.parts(meter)?, None, modifiers))?
                .unless_it_overflows(),
            Node::Bind { id, value, body } => self.list_given_each(&*self.total(value)?, |value| {
                self.bound.borrow_mut().insert(*id, value);
                self.list(body)
            }),
            _ => Cases::just(Bag::of_parts([Part::one(self.total(node)?)]), meter),
        }
    }

    fn no_items(&self) -> Work<Cases<'a, W>> {
        Cases::just(Bag::empty(), self.meter)
    }

    pub(super) fn list_given_each(
        &self,
        choice: &Dist<W>,
        mut case: impl FnMut(Number) -> Work<Cases<'a, W>>,
    ) -> Work<Cases<'a, W>> {
        let mut cases = Cases::none(choice.cut, self.meter)?;
        for (value, weight) in choice.outcomes().rev() {
            cases.absorb(&choice.chance(weight), case(value)?)?;
        }
        Ok(cases)
    }

    fn repeat_list(&self, count: &Count, item: &Node, anew: bool) -> Work<Cases<'a, W>> {
        let meter = self.meter;
        self.list_given_each(&*self.counts(count)?, |count| {
            let count = count.numer().unsigned_abs();
            if anew && count == 0 {
                return self.no_items();
            }
            let item = self.list(item)?;
            let repeated = |bag: &Bag<W>| Cases::just(bag.clone().repeated(count), meter);
            if !anew {
                return item.settled()?.then(repeated);
            }
            match item.as_certain() {
                Some(bag) => repeated(bag),
                None => (0..count).try_fold(self.no_items()?, |list, _| list.with(&item)),
            }
        })
    }

    /// One item, at random, of a list that is rolled for this pick alone.
    pub(super) fn pick(&self, list: &Node) -> Work<Shared<W>> {
        let mut cases = self.list(list)?;
        if self.meter.failure().is_some() {
            // An item that is not picked can still fail the roll, so none may stay unrolled.
            cases = cases.settled()?;
        }
        let mut tally = Tally::of_cases(cases.cut, self.meter)?;
        for (chance, bag) in cases.iter() {
            tally.mix(chance, &*self.pick_from(bag)?)?;
        }
        tally.finish()
    }

    pub(super) fn pick_from(&self, bag: &Bag<W>) -> Work<Shared<W>> {
        let size = bag.size()?;
        if size == 0 {
            return Dist::failing(MathError::NoFaces, self.meter);
        }
        let (one, size) = (W::of(1), W::of(size));
        let mut tally = Tally::out_of(size.clone(), 0.0, self.meter)?;
        for (run, copies) in bag.runs() {
            self.meter
                .afford(run.size().saturating_mul(Tally::<W>::LEAST_STEPS))?;
            for face in faces(run) {
                tally.record(Ok(face), &W::of(copies), &one)?;
            }
        }
        for part in &bag.dice {
            tally.mix(&Chance::new(W::of(part.count), size.clone()), &part.die)?;
        }
        tally.finish()
    }
}

fn counts_dice(modifiers: &[Modifier]) -> bool {
    let counts = |modifier| matches!(modifier, &Modifier::Count { .. });
    modifiers.iter().any(counts)
}
