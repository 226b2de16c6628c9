//! A whole number that stays in machine words until it would overflow them.

use std::borrow::Cow;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{CheckedSub, Pow, ToPrimitive, Zero};

use super::Weight;

/// `Big` holds only what does not fit `Small`, so equal numbers look equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    Small(u128),
    Big(BigUint),
}

use Count::{Big, Small};

impl From<BigUint> for Count {
    fn from(number: BigUint) -> Self {
        number.to_u128().map_or(Big(number), Small)
    }
}

impl Count {
    pub fn to_big(&self) -> Cow<'_, BigUint> {
        match self {
            Small(number) => Cow::Owned(BigUint::from(*number)),
            Big(number) => Cow::Borrowed(number),
        }
    }

    /// The number as `top * 2^shift`, where `top` has exactly `bits` bits. Not for zero.
    fn top_bits(&self, bits: u64) -> (u128, i64) {
        let shift = self.bits() as i64 - bits as i64;
        let top = match self {
            Small(number) if shift < 0 => number << -shift,
            Small(number) => number >> shift,
            Big(number) => {
                let mut words = number.iter_u64_digits().rev().map(u128::from);
                let mut next = || words.next().unwrap_or(0);
                let spare = (64 - number.bits() % 64) % 64;
                let high = (next() << 64 | next()) << spare | next() >> (64 - spare);
                high >> (128 - bits)
            }
        };
        (top, shift)
    }

    fn add_owned(&mut self, other: Self) {
        match (&*self, other) {
            (Small(small), Big(big)) => *self = Big(big + *small),
            (_, other) => self.add(&other),
        }
    }
}

impl Weight for Count {
    const EXACT: bool = true;

    fn of(number: u64) -> Self {
        Small(number.into())
    }

    fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    fn bits(&self) -> u64 {
        match self {
            Small(number) => (128 - number.leading_zeros()).into(),
            Big(number) => number.bits(),
        }
    }

    fn add(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Small(a), Small(b)) => match a.checked_add(*b) {
                Some(sum) => *a = sum,
                None => *self = Big(BigUint::from(*a) + *b),
            },
            (Small(a), Big(b)) => *self = Big(b + *a),
            (Big(a), Small(b)) => *a += *b,
            (Big(a), Big(b)) => *a += b,
        }
    }

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) {
        if let (Small(sum), Small(a), Small(b)) = (&mut *self, a, b)
            && let Some(new) = a.checked_mul(*b).and_then(|ab| ab.checked_add(*sum))
        {
            *sum = new;
        } else {
            self.add_owned(a.times(b));
        }
    }

    fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Small(a), Small(b)) => a
                .checked_mul(*b)
                .map_or_else(|| Big(BigUint::from(*a) * *b), Small),
            (Small(0), _) | (_, Small(0)) => Small(0),
            (Small(a), Big(b)) | (Big(b), Small(a)) => Big(b * *a),
            (Big(a), Big(b)) => Big(a * b),
        }
    }

    fn pow(&self, exponent: u64) -> Self {
        if let (Small(base), Ok(exponent)) = (self, u32::try_from(exponent))
            && let Some(power) = base.checked_pow(exponent)
        {
            return Small(power);
        }
        Pow::pow(self.to_big().as_ref(), exponent).into()
    }

    fn scaled(&self, by: u64, over: u64) -> Self {
        match self.times(&Self::of(by)) {
            Small(number) => Small(number / u128::from(over)),
            Big(number) => (number / over).into(),
        }
    }

    fn minus(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Small(a), Small(b)) => u128::checked_sub(*a, *b).map(Small),
            (Small(_), Big(_)) => None,
            (Big(a), Small(b)) => Some((a - *b).into()),
            (Big(a), Big(b)) => a.checked_sub(b).map(Self::from),
        }
    }

    /// Divides only the leading bits, which is as precise as a float and costs the same at any length.
    fn over(&self, total: &Self) -> f64 {
        match (self, total) {
            (Small(0), _) | (_, Small(0)) => 0.0,
            (Small(a), Small(b)) if (a | b) >> 53 == 0 => *a as i64 as f64 / *b as i64 as f64,
            _ => {
                let (above, above_shift) = self.top_bits(127);
                let (below, below_shift) = total.top_bits(64);
                let shift = (above_shift - below_shift).clamp(-2000, 2000) as i32;
                // In two halves, since the whole power may be too small for a float.
                (above / below) as u64 as f64 * 2f64.powi(shift / 2) * 2f64.powi(shift - shift / 2)
            }
        }
    }

    fn to_i64(&self) -> Option<i64> {
        match self {
            Small(number) => i64::try_from(*number).ok(),
            Big(_) => None,
        }
    }

    fn common_factors(a: &Self, b: &Self) -> (Self, Self) {
        if a == b {
            return (Small(1), Small(1));
        }
        if let (Small(a), Small(b)) = (a, b) {
            let shared = a.gcd(b);
            return (Small(b / shared), Small(a / shared));
        }
        // Euclid's way: totals mostly divide one another, so it ends in a step or two.
        let (a, b) = (a.to_big(), b.to_big());
        let (mut shared, mut rest) = (a.as_ref().clone(), b.as_ref().clone());
        while !rest.is_zero() {
            shared %= &rest;
            std::mem::swap(&mut shared, &mut rest);
        }
        ((b.as_ref() / &shared).into(), (a.as_ref() / &shared).into())
    }

    fn settle(_: &mut [Self], _: &mut Self) {}

    fn product_steps(a_bits: u64, b_bits: u64) -> u64 {
        if a_bits + b_bits <= 128 {
            return 5;
        }
        let (short, long) = (a_bits.min(b_bits) / 64 + 1, a_bits.max(b_bits) / 64 + 1);
        // Long numbers are multiplied in less than quadratic time.
        let passes = if short <= 32 {
            short
        } else {
            (32 * short).isqrt()
        };
        90 + long * (2 + passes * 3 / 2)
    }

    fn bytes(bits: u64) -> u64 {
        if bits <= 128 { 32 } else { 64 + bits / 7 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_agrees_with_big_integers_across_the_boundary() {
        let big = |count: &Count| count.to_big().into_owned();
        let numbers: Vec<Count> = [0u32, 1, 53, 63, 64, 65, 127, 128, 129, 192, 300]
            .into_iter()
            .map(|bits| BigUint::from(1u8) << bits)
            .flat_map(|power: BigUint| [(&power - 1u8).into(), power.into()])
            .collect();
        for a in &numbers {
            for b in &numbers {
                let mut sum = a.clone();
                sum.add_product(a, b);
                assert_eq!(sum, (big(a) + big(a) * big(b)).into());
                assert_eq!(a.minus(b), big(a).checked_sub(&big(b)).map(Count::from));
                if !b.is_zero() {
                    let wanted = big(a).to_f64().unwrap() / big(b).to_f64().unwrap();
                    assert!((a.over(b) - wanted).abs() <= wanted * 1e-15);
                }
            }
        }
    }

    #[test]
    fn a_ratio_of_numbers_beyond_any_float_is_precise() {
        let huge = Count::of(6).pow(5000);
        assert_eq!(huge.scaled(7, 2).over(&huge), 3.5);
        assert_eq!(Count::of(1).over(&huge), 0.0);
    }
}
