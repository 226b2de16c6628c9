//! What the keep kernel remembers about the dice kept so far: their sum, or the dice themselves.

use std::collections::BTreeMap;

use super::Weight;
use crate::meter::{Lease, Meter, Work};

const PIECE: usize = 256;

/// Some dice that all show the face with this mark.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Kept {
    pub mark: usize,
    pub dice: u64,
}

pub(super) trait Ledger<W>: Sized {
    fn empty(meter: &Meter) -> Work<Self>;
    /// One way to have kept nothing.
    fn start(meter: &Meter) -> Work<Self>;
    /// Adds every entry of `from`, with more dice kept and its weight times `factor`.
    fn absorb(&mut self, from: &Self, kept: Kept, factor: &W, meter: &Meter) -> Work<()>;
}

/// A weight for each sum of marks.
pub(super) struct Sums<W> {
    pub weights: Vec<W>,
    /// About the length of the longest weight.
    bits: u64,
    memory: Lease,
}

impl<W: Weight> Ledger<W> for Sums<W> {
    fn empty(meter: &Meter) -> Work<Self> {
        Ok(Self {
            weights: Vec::new(),
            bits: 0,
            memory: meter.lease(0)?,
        })
    }

    fn start(meter: &Meter) -> Work<Self> {
        let mut ledger = Self::empty(meter)?;
        ledger.weights.push(W::of(1));
        Ok(ledger)
    }

    fn absorb(&mut self, from: &Self, kept: Kept, factor: &W, meter: &Meter) -> Work<()> {
        let shift = kept.mark * kept.dice as usize;
        let length = self.weights.len().max(shift + from.weights.len());
        self.bits = self.bits.max(from.bits + factor.bits());
        // A growing vector may hold twice its length.
        let bytes = (length as u64).saturating_mul(W::bytes(self.bits) + size_of::<W>() as u64);
        self.memory.resize(bytes.saturating_add(200))?;
        meter.spend(10 * (length - self.weights.len()) as u64)?;
        self.weights.resize(length, W::of(0));
        let each = W::product_steps(from.bits, factor.bits());
        let pieces = self.weights[shift..].chunks_mut(PIECE);
        for (sums, weights) in pieces.zip(from.weights.chunks(PIECE)) {
            let weighty = weights.iter().filter(|weight| !weight.is_zero()).count() as u64;
            meter.spend(weights.len() as u64 + weighty * each)?;
            let pairs = sums.iter_mut().zip(weights);
            for (sum, weight) in pairs.filter(|(_, weight)| !weight.is_zero()) {
                sum.add_product(weight, factor);
            }
        }
        Ok(())
    }
}

/// A weight for each collection of kept dice.
pub(super) struct Hands<W> {
    pub weights: BTreeMap<Vec<Kept>, W>,
    memory: Lease,
}

impl<W: Weight> Ledger<W> for Hands<W> {
    fn empty(meter: &Meter) -> Work<Self> {
        Ok(Self {
            weights: BTreeMap::new(),
            memory: meter.lease(400)?,
        })
    }

    fn start(meter: &Meter) -> Work<Self> {
        let mut ledger = Self::empty(meter)?;
        ledger.weights.insert(Vec::new(), W::of(1));
        Ok(ledger)
    }

    fn absorb(&mut self, from: &Self, kept: Kept, factor: &W, meter: &Meter) -> Work<()> {
        for (hand, weight) in &from.weights {
            let size = hand.len() as u64 + 1;
            let search = 150 + 25 * size * u64::from((self.weights.len() | 1).ilog2());
            meter.spend(search + W::product_steps(weight.bits(), factor.bits()))?;
            let added = Some(kept).filter(|kept| kept.dice > 0);
            let hand = hand.iter().copied().chain(added).collect();
            let known = self.weights.len();
            let sum = self.weights.entry(hand).or_insert_with(|| W::of(0));
            sum.add_product(weight, factor);
            let bytes = 100 + 16 * size + W::bytes(sum.bits());
            if self.weights.len() > known {
                self.memory.grow(bytes)?;
            }
        }
        Ok(())
    }
}
