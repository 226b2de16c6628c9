//! Exact chances in lowest terms.

use std::fmt;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use crate::kernel::Count;

/// Totals are products of side counts, which seldom have a larger prime factor.
const LARGEST_TRIAL: u64 = 10_000;

/// An exact chance. It displays as `11/20`, or `1` if it is certain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fraction {
    numer: BigUint,
    denom: BigUint,
}

impl Fraction {
    /// The numerator and the denominator, if they fit.
    pub fn to_u64s(&self) -> Option<(u64, u64)> {
        self.numer.to_u64().zip(self.denom.to_u64())
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.denom.is_one() {
            return self.numer.fmt(f);
        }
        write!(f, "{}/{}", self.numer, self.denom)
    }
}

/// Reduces many fractions over one total. A general greatest common divisor takes quadratic time,
/// so the total is factored once and each weight is tried against just those primes.
pub(crate) struct Reducer {
    total: BigUint,
    /// Each small prime factor of the total, with its exponent.
    primes: Vec<(u64, u64)>,
    /// The product of the other factors.
    rest: BigUint,
}

impl Reducer {
    pub fn new(total: &Count) -> Self {
        let total = total.to_big().into_owned();
        let (mut primes, mut rest) = (Vec::new(), total.clone());
        for trial in 2..=LARGEST_TRIAL {
            if rest.is_one() {
                break;
            }
            let exponent = divide_out(&mut rest, trial, u64::MAX);
            if exponent > 0 {
                primes.push((trial, exponent));
            }
        }
        Self {
            total,
            primes,
            rest,
        }
    }

    pub fn reduce(&self, weight: &Count) -> Fraction {
        let (mut numer, mut denom) = (weight.to_big().into_owned(), self.total.clone());
        for &(prime, most) in &self.primes {
            let shared = divide_out(&mut numer, prime, most);
            divide_out(&mut denom, prime, shared);
        }
        if !self.rest.is_one() {
            let shared = self.rest.gcd(&(&numer % &self.rest));
            numer /= &shared;
            denom /= &shared;
        }
        Fraction { numer, denom }
    }
}

/// Divides by a factor as often as it goes, up to `most` times, and returns how often.
fn divide_out(number: &mut BigUint, factor: u64, most: u64) -> u64 {
    let mut times = 0;
    for exponent in [u64::MAX.ilog(factor), 1] {
        let power = factor.pow(exponent);
        while most - times >= exponent.into() && (&*number % power).is_zero() {
            *number /= power;
            times += u64::from(exponent);
        }
    }
    times
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Weight;

    #[test]
    fn reducing_agrees_with_the_greatest_common_divisor() {
        let power = |base, exponent| Count::of(base).pow(exponent);
        let total = power(6, 100).times(&power(1_000_003, 3));
        let weights = [
            power(2, 130),
            power(3, 41).times(&power(5, 9)),
            power(1_000_003, 4).times(&power(6, 7)),
            power(7, 1),
            total.clone(),
        ];
        for weight in &weights {
            let shared = weight.to_big().gcd(&total.to_big());
            let wanted = Fraction {
                numer: weight.to_big().as_ref() / &shared,
                denom: total.to_big().as_ref() / &shared,
            };
            assert_eq!(Reducer::new(&total).reduce(weight), wanted);
        }
    }
}
