//! The distribution of a list: some cases, in each of which the items are independent.

use std::collections::BTreeMap;

use dicehall_dice::Number;
use dicehall_dice::tree::Run;

use crate::kernel::keep::{self, Window};
use crate::kernel::{Chance, Dist, Part, Weight, faces, sum};
use crate::meter::{Halt, Lease, Meter, Work};

/// How many copies there are of each run of known values, which is named by its two ends.
type Known = BTreeMap<(Number, Number), u64>;

/// The items of a list, in no order.
#[derive(Clone)]
pub(super) struct Bag<W> {
    known: Known,
    pub dice: Vec<Part<W>>,
}

impl<W: Weight> Bag<W> {
    pub fn empty() -> Self {
        Self {
            known: Known::new(),
            dice: Vec::new(),
        }
    }

    pub fn of_run(run: Run) -> Self {
        let mut bag = Self::empty();
        bag.known.insert((run.first(), run.last()), 1);
        bag
    }

    pub fn of_parts(parts: impl IntoIterator<Item = Part<W>>) -> Self {
        let mut bag = Self::empty();
        for part in parts.into_iter().filter(|part| part.count > 0) {
            match part.die.as_constant() {
                Some(value) => bag.add_known((value, value), part.count),
                None => bag.dice.push(part),
            }
        }
        bag
    }

    /// A count that saturates is refused by `size`, before anything uses it.
    fn add_known(&mut self, ends: (Number, Number), copies: u64) {
        let known = self.known.entry(ends).or_default();
        *known = known.saturating_add(copies);
    }

    /// Each run of known values, with its number of copies.
    pub fn runs(&self) -> impl Iterator<Item = (Run, u64)> {
        self.known.iter().map(|(&(first, last), &copies)| {
            let run = if first == last {
                Run::single(first)
            } else {
                Run::between(first, last)
            };
            (run, copies)
        })
    }

    /// How many items there are.
    pub fn size(&self) -> Work<u64> {
        let known = self
            .runs()
            .map(|(run, copies)| run.size().saturating_mul(copies));
        let sizes = known.chain(self.dice.iter().map(|part| part.count));
        Some(sizes.fold(0, u64::saturating_add))
            .filter(|size| *size < 1 << 62)
            .ok_or(Halt::OverBudget)
    }

    /// Whether no sum of the items can overflow.
    fn adds_safely(&self) -> Work<bool> {
        let far = |(run, copies): (Run, u64)| {
            let far = run.first().abs().max(run.last().abs());
            far.to_f64() * run.size() as f64 * copies as f64
        };
        let known: f64 = self.runs().map(far).sum();
        Ok(self.size()? < 2 || (known < 4e18 && sum::is_safe(&self.dice)))
    }

    fn entries(&self) -> u64 {
        (self.known.len() + self.dice.len()) as u64
    }

    pub fn extend(&mut self, other: &Self) {
        for (ends, copies) in &other.known {
            self.add_known(*ends, *copies);
        }
        self.dice.extend(other.dice.iter().cloned());
    }

    /// With each item, known or not, this many times.
    pub fn repeated(mut self, times: u64) -> Self {
        if times == 0 {
            return Self::empty();
        }
        let counts = self.dice.iter_mut().map(|part| &mut part.count);
        for count in counts.chain(self.known.values_mut()) {
            *count = count.saturating_mul(times);
        }
        self
    }

    pub fn negated(&self, meter: &Meter) -> Work<Self> {
        let known = self.known.iter();
        let known = known.map(|(&(first, last), &copies)| ((-last, -first), copies));
        let mut dice = self.dice.clone();
        for part in &mut dice {
            part.die = part.die.map(|value| Ok(-value), meter)?;
        }
        let known = known.collect();
        Ok(Self { known, dice })
    }

    /// Every item as a die, the known ones too.
    pub fn parts(&self, meter: &Meter) -> Work<Vec<Part<W>>> {
        self.size()?;
        let mut parts = self.dice.clone();
        for (run, count) in self.runs() {
            meter.afford(run.size().saturating_mul(500))?;
            for value in faces(run) {
                let die = Dist::constant(value, meter)?;
                parts.push(Part { die, count });
            }
        }
        Ok(parts)
    }
}

pub(super) struct Cases<'a, W> {
    cases: Vec<(Chance<W>, Bag<W>)>,
    /// Where to find each case that has no dice left in it, so that equal ones are merged.
    settled: BTreeMap<Known, usize>,
    /// The probability that was cut from the choice among the cases.
    pub cut: f64,
    memory: Lease,
    meter: &'a Meter<'a>,
}

impl<'a, W: Weight> Cases<'a, W> {
    pub fn none(cut: f64, meter: &'a Meter<'a>) -> Work<Self> {
        Ok(Self {
            cases: Vec::new(),
            settled: BTreeMap::new(),
            cut,
            memory: meter.lease(0)?,
            meter,
        })
    }

    pub fn just(bag: Bag<W>, meter: &'a Meter<'a>) -> Work<Self> {
        let mut cases = Self::none(0.0, meter)?;
        cases.push(Chance::certain(), bag)?;
        Ok(cases)
    }

    /// The dice that are kept, at each of the values they can show.
    pub fn kept(parts: &[Part<W>], window: Window, meter: &'a Meter<'a>) -> Work<Self> {
        let mut cases = Self::none(0.0, meter)?;
        if window.take == 0 {
            // Dice that are dropped can still fail the roll.
            let mut chance = Chance::certain();
            for Part { die, count } in parts {
                let survives = die.chance(&die.mass(meter)?);
                chance = chance.and(&survives.pow(*count, meter)?, meter)?;
                cases.cut += die.cut * *count as f64;
            }
            cases.push(chance, Bag::empty())?;
            return Ok(cases);
        }
        cases.cut = keep::each_hand(parts, window, meter, |chance, hand| {
            let mut bag = Bag::empty();
            hand.for_each(|(value, dice)| bag.add_known((value, value), dice));
            cases.push(chance, bag)
        })?;
        Ok(cases)
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Chance<W>, Bag<W>)> {
        self.cases.iter()
    }

    /// The one bag, if there is no other and it is certain.
    pub fn as_certain(&self) -> Option<&Bag<W>> {
        match self.cases.as_slice() {
            [(chance, bag)] if chance.weight == chance.total && self.cut == 0.0 => Some(bag),
            _ => None,
        }
    }

    pub fn push(&mut self, chance: Chance<W>, bag: Bag<W>) -> Work<()> {
        let depth = u64::from((self.settled.len() | 1).ilog2());
        self.meter
            .spend(400 + (bag.entries() + 2) * (100 + 25 * depth))?;
        if chance.weight.is_zero() {
            return Ok(());
        }
        if bag.dice.is_empty() {
            if let Some(&index) = self.settled.get(&bag.known) {
                self.cases[index].0 = self.cases[index].0.or(&chance, self.meter)?;
                return Ok(());
            }
            self.settled.insert(bag.known.clone(), self.cases.len());
        }
        let bytes = 1400 + 160 * bag.entries() + 2 * W::bytes(chance.total.bits());
        self.memory.grow(bytes)?;
        self.cases.push((chance, bag));
        Ok(())
    }

    /// The roller adds up a pool or a repeat even where only its items are wanted, and fails if
    /// that overflows. Only sampling can tell how often.
    pub fn unless_it_overflows(self) -> Work<Self> {
        for (_, bag) in &self.cases {
            self.meter.spend(20 * bag.entries() + 20)?;
            if !bag.adds_safely()? {
                return Err(Halt::OverBudget);
            }
        }
        Ok(self)
    }

    /// Adds the cases that follow when something with this chance happens.
    pub fn absorb(&mut self, chance: &Chance<W>, given: Self) -> Work<()> {
        if given.cut > 0.0 {
            self.cut += chance.to_f64() * given.cut;
        }
        for (inner, bag) in given.cases {
            self.push(chance.and(&inner, self.meter)?, bag)?;
        }
        Ok(())
    }

    /// Replaces each case by the cases that follow from it.
    pub fn then(&self, mut next: impl FnMut(&Bag<W>) -> Work<Self>) -> Work<Self> {
        let mut cases = Self::none(self.cut, self.meter)?;
        for (chance, bag) in &self.cases {
            cases.absorb(chance, next(bag)?)?;
        }
        Ok(cases)
    }

    /// The items of two independent lists together.
    pub fn with(&self, other: &Self) -> Work<Self> {
        let pairs = (self.cases.len() as u64).saturating_mul(other.cases.len() as u64);
        self.meter.afford(pairs.saturating_mul(700))?;
        let mut cases = Self::none(self.cut + other.cut, self.meter)?;
        for (chance, bag) in &self.cases {
            for (other_chance, other_bag) in &other.cases {
                let mut both = bag.clone();
                both.extend(other_bag);
                cases.push(chance.and(other_chance, self.meter)?, both)?;
            }
        }
        Ok(cases)
    }

    /// The same list, with every item's value known.
    pub fn settled(&self) -> Work<Self> {
        self.then(|bag| {
            bag.size()?;
            let known = bag.known.clone();
            let dice = Vec::new();
            let mut cases = Self::just(Bag { known, dice }, self.meter)?;
            for part in &bag.dice {
                let (skip, take) = (0, part.count);
                let all = Self::kept(
                    std::slice::from_ref(part),
                    Window { skip, take },
                    self.meter,
                )?;
                cases = cases.with(&all)?;
            }
            Ok(cases)
        })
    }
}
