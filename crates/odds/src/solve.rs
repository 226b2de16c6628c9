//! Tries whole numbers, and floats once an explosion proves endless.

use std::rc::Rc;

use dicehall_dice::tree::Node;

use crate::kernel::{Count, Dist, Weight};
use crate::meter::{Halt, Meter, Work};
use crate::walk::Walk;
use crate::{Failure, Method, Odds};

/// Half of the promised 1e-12, which leaves room for rounding.
const MOST_LEFT_OUT: f64 = 5e-13;
/// What each pool may lose on the first try. It suits a spec with up to five exploding pools.
const FIRST_TOLERANCE: f64 = 1e-13;
/// Floats that have lost more than this, and not to an error or a cut, are not to be trusted.
const MOST_DRIFT: f64 = 1e-10;

/// The odds of a tree, or `None` if every roll of it fails.
pub(crate) fn solve(node: &Node, max_dice: u64, meter: &Meter) -> Work<Option<Odds>> {
    match exact(node, max_dice, meter) {
        Err(Halt::Endless) => truncated(node, max_dice, meter),
        answer => answer,
    }
}

fn exact(node: &Node, max_dice: u64, meter: &Meter) -> Work<Option<Odds>> {
    let dist = Walk::<Count>::new(meter, max_dice, 0.0).total(node)?;
    if dist.is_empty() {
        return Ok(None);
    }
    let mut odds = Odds::from_dist(&dist, meter)?;
    if meter.failure().is_some() {
        let missing = dist.total.minus(&dist.mass(meter)?);
        let missing = missing.filter(|missing| !missing.is_zero());
        odds.failure = missing.and_then(|missing| failure(missing.over(&dist.total), meter));
    }
    odds.weights = Rc::into_inner(dist).map(|dist| (dist.weights, dist.total));
    Ok(Some(odds))
}

fn truncated(node: &Node, max_dice: u64, meter: &Meter) -> Work<Option<Odds>> {
    let mut tolerance = FIRST_TOLERANCE;
    loop {
        let dist = Walk::<f64>::new(meter, max_dice, tolerance).total(node)?;
        if dist.cut <= MOST_LEFT_OUT {
            return from_floats(&dist, meter);
        }
        tolerance *= FIRST_TOLERANCE / dist.cut;
        if !tolerance.is_normal() {
            return Err(Halt::OverBudget);
        }
    }
}

fn from_floats(dist: &Dist<f64>, meter: &Meter) -> Work<Option<Odds>> {
    let missing = 1.0 - dist.mass(meter)?;
    let most_missing = if meter.failure().is_some() {
        1.0
    } else {
        MOST_DRIFT
    };
    if !(-MOST_DRIFT..=most_missing).contains(&missing) {
        return Err(Halt::OverBudget);
    }
    if dist.is_empty() {
        return Ok(None);
    }
    let mut odds = Odds::from_dist(dist, meter)?;
    odds.method = Method::Truncated { left_out: dist.cut };
    odds.failure = failure(missing, meter).filter(|_| missing > MOST_LEFT_OUT);
    Ok(Some(odds))
}

fn failure(p: f64, meter: &Meter) -> Option<Failure> {
    let reason = meter.failure()?.to_string();
    Some(Failure { p, reason })
}
