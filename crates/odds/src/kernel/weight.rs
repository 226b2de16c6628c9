//! What a distribution counts in: whole numbers where the answer is exact, floats where it is cut.

use crate::meter::{Halt, Meter, Work};

/// No number may be so long that one multiplication keeps the meter from polling for long.
const MAX_BITS: u64 = 1 << 20;
/// Smaller floats are dropped, so that no product is subnormal, which is very slow.
pub(crate) const NEGLIGIBLE: f64 = 1e-150;

/// A number that is never negative.
pub(crate) trait Weight: Clone + PartialEq {
    const EXACT: bool;

    fn of(number: u64) -> Self;
    fn is_zero(&self) -> bool;
    fn bits(&self) -> u64;
    fn add(&mut self, other: &Self);
    fn add_product(&mut self, a: &Self, b: &Self);
    fn times(&self, other: &Self) -> Self;
    fn pow(&self, exponent: u64) -> Self;
    /// `self * by / over`, where the division leaves no remainder.
    fn scaled(&self, by: u64, over: u64) -> Self;
    /// The difference, unless it is negative or would lose its precision.
    fn minus(&self, other: &Self) -> Option<Self>;
    fn over(&self, total: &Self) -> f64;
    /// The exact value, if it is whole and fits.
    fn to_i64(&self) -> Option<i64>;
    /// What to multiply two totals by to make them equal.
    fn common_factors(a: &Self, b: &Self) -> (Self, Self);
    /// Brings weights to the form in which they are stored.
    fn settle(weights: &mut [Self], total: &mut Self);
    /// The cost of one `add_product` on numbers of these lengths.
    fn product_steps(a_bits: u64, b_bits: u64) -> u64;
    fn bytes(bits: u64) -> u64;

    fn metered_times(&self, other: &Self, meter: &Meter) -> Work<Self> {
        if self.bits() + other.bits() > MAX_BITS {
            return Err(Halt::OverBudget);
        }
        meter.spend(Self::product_steps(self.bits(), other.bits()))?;
        Ok(self.times(other))
    }

    fn metered_pow(&self, exponent: u64, meter: &Meter) -> Work<Self> {
        if exponent == 1 || *self == Self::of(1) {
            return Ok(self.clone());
        }
        let bits = self.bits().saturating_mul(exponent);
        if bits > MAX_BITS {
            return Err(Halt::OverBudget);
        }
        meter.spend(20 + 4 * Self::product_steps(bits / 2, bits / 2))?;
        Ok(self.pow(exponent))
    }
}

impl Weight for f64 {
    const EXACT: bool = false;

    fn of(number: u64) -> Self {
        number as f64
    }

    fn is_zero(&self) -> bool {
        *self < NEGLIGIBLE
    }

    fn bits(&self) -> u64 {
        0
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        *self += a * b;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn pow(&self, exponent: u64) -> Self {
        self.powf(exponent as f64)
    }

    fn scaled(&self, by: u64, over: u64) -> Self {
        self * by as f64 / over as f64
    }

    fn minus(&self, other: &Self) -> Option<Self> {
        Some(self - other).filter(|difference| *difference >= self / 16.0)
    }

    fn over(&self, total: &Self) -> f64 {
        self / total
    }

    fn to_i64(&self) -> Option<i64> {
        None
    }

    fn common_factors(a: &Self, b: &Self) -> (Self, Self) {
        (1.0, a / b)
    }

    fn settle(weights: &mut [Self], total: &mut Self) {
        if *total != 1.0 {
            weights.iter_mut().for_each(|weight| *weight /= *total);
            *total = 1.0;
        }
    }

    fn product_steps(_: u64, _: u64) -> u64 {
        1
    }

    fn bytes(_: u64) -> u64 {
        8
    }
}

/// A probability, as `weight` in `total`.
#[derive(Clone)]
pub(crate) struct Chance<W> {
    pub weight: W,
    pub total: W,
}

impl<W: Weight> Chance<W> {
    pub fn new(weight: W, total: W) -> Self {
        let mut chance = Self { weight, total };
        W::settle(std::slice::from_mut(&mut chance.weight), &mut chance.total);
        chance
    }

    pub fn certain() -> Self {
        Self::new(W::of(1), W::of(1))
    }

    pub fn and(&self, other: &Self, meter: &Meter) -> Work<Self> {
        Ok(Self {
            weight: self.weight.metered_times(&other.weight, meter)?,
            total: self.total.metered_times(&other.total, meter)?,
        })
    }

    /// The chance of one or the other, where both cannot happen.
    pub fn or(&self, other: &Self, meter: &Meter) -> Work<Self> {
        let bits = self.total.bits().max(other.total.bits());
        meter.spend(8 * W::product_steps(bits, bits))?;
        let (own_factor, other_factor) = W::common_factors(&self.total, &other.total);
        let mut weight = self.weight.times(&own_factor);
        weight.add_product(&other.weight, &other_factor);
        let total = self.total.metered_times(&own_factor, meter)?;
        Ok(Self { weight, total })
    }

    /// The chance that it happens this many times running.
    pub fn pow(&self, times: u64, meter: &Meter) -> Work<Self> {
        Ok(Self {
            weight: self.weight.metered_pow(times, meter)?,
            total: self.total.metered_pow(times, meter)?,
        })
    }

    pub fn to_f64(&self) -> f64 {
        self.weight.over(&self.total)
    }
}
