//! Holds the odds equal to what the real roller gives over every sequence of faces.

#![allow(clippy::unwrap_used)]

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use dicehall_dice::{Limits, Number, Roller, Source, Spec};
use dicehall_odds::{Budget, Method, OddsError};
use num_integer::Integer;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::generate::{endless_specs, finite_specs};
use crate::support::{fractions, odds_within, spec, try_spec};

/// Sequences less likely than one in this many are not followed.
const RAREST: u128 = 1 << 40;

/// Plays some faces, and then the faces of a simple cycle, which no explosion can follow forever.
struct Script {
    faces: Vec<u64>,
    sizes: Vec<u64>,
}

impl Source for Script {
    fn face(&mut self, size: u64) -> u64 {
        let place = self.sizes.len();
        if place == self.faces.len() {
            self.faces.push((place as u64 * 7919 / 5) % size);
        }
        self.sizes.push(size);
        self.faces[place]
    }
}

/// What the roller gave, with `None` for an error: the chance of each, as one in so many.
#[derive(Default)]
struct Seen {
    results: BTreeMap<Option<Number>, Vec<u128>>,
    unexplored: f64,
}

/// Rolls every sequence of faces, the likeliest first, up to a number of rolls.
fn explore(spec: &Spec, most_rolls: usize) -> Seen {
    let mut seen = Seen::default();
    let mut waiting = BinaryHeap::from([(Reverse(1_u128), Vec::new())]);
    for _ in 0..most_rolls {
        let Some((Reverse(mut one_in), faces)) = waiting.pop() else {
            break;
        };
        let (given, sizes) = (faces.len(), Vec::new());
        let mut script = Script { faces, sizes };
        let total = Roller::new(&mut script, &Limits::default())
            .total(spec)
            .ok();
        for (place, size) in script.sizes.iter().enumerate().skip(given) {
            if one_in > RAREST || *size > 5000 {
                seen.unexplored += 1.0 / one_in as f64;
                one_in = 0;
                break;
            }
            one_in *= u128::from(*size);
            for other in (0..*size).filter(|face| *face != script.faces[place]) {
                waiting.push((Reverse(one_in), [&script.faces[..place], &[other]].concat()));
            }
        }
        if one_in > 0 {
            seen.results.entry(total).or_default().push(one_in);
        }
    }
    seen.unexplored += waiting.iter().map(|(n, _)| 1.0 / n.0 as f64).sum::<f64>();
    seen
}

fn as_float(chances: &[u128]) -> f64 {
    chances.iter().map(|one_in| 1.0 / *one_in as f64).sum()
}

fn as_fraction(chances: &[u128]) -> String {
    let total = chances
        .iter()
        .fold(1, |total: u128, one_in| total.lcm(one_in));
    let ways: u128 = chances.iter().map(|one_in| total / one_in).sum();
    let shared = ways.gcd(&total);
    match total / shared {
        1 => "1".to_owned(),
        total => format!("{}/{total}", ways / shared),
    }
}

/// How far a spec's odds were put to the test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tested {
    /// Every fraction is equal.
    Exactly,
    /// Each chance lies between what was seen and that plus the under 1% that was not explored.
    Closely,
    Loosely,
    NotAtAll,
}

fn compare(spec: &Spec, most_rolls: usize) -> Tested {
    let name = spec.source();
    let odds = match odds_within(spec, Budget::new(20_000_000, 64)) {
        Ok(odds) if !matches!(odds.method(), Method::Sampled { .. }) => odds,
        Err(OddsError::AlwaysFails(_)) => {
            let seen = explore(spec, 100);
            assert!(seen.results.keys().all(Option::is_none), "{name}");
            return Tested::Loosely;
        }
        _ => return Tested::NotAtAll,
    };
    let seen = explore(spec, most_rolls);
    let outcomes = odds.outcomes().map(|(value, p)| (Some(value), p));
    let mut chances: BTreeMap<_, _> = outcomes.collect();
    chances.extend(odds.failure().map(|failure| (None, failure.p)));
    assert!(
        (chances.values().sum::<f64>() - 1.0).abs() < 1e-12,
        "{name}"
    );
    // With the sum at 1, a lower bound on every chance is an upper bound too.
    for (total, ways) in &seen.results {
        let (p, least) = (chances.get(total).unwrap_or(&0.0), as_float(ways));
        assert!(p + 1e-12 > least, "{name}: {total:?} has {p}, not {least}");
    }
    if seen.unexplored > 0.0 {
        return if seen.unexplored < 0.01 {
            Tested::Closely
        } else {
            Tested::Loosely
        };
    }
    assert_eq!(odds.method(), Method::Exact, "{name}");
    let totals = seen.results.iter();
    let totals = totals.filter_map(|(total, ways)| Some(((*total)?.exact(), as_fraction(ways))));
    assert_eq!(fractions(&odds), totals.collect::<Vec<_>>(), "{name}");
    Tested::Exactly
}

/// Compares generated specs, and returns the share of them that was tested this well or better.
/// `PROPTEST_CASES` sets how many there are.
fn share_tested(specs: BoxedStrategy<String>, well: Tested) -> f64 {
    let mut runner = TestRunner::deterministic();
    let cases = runner.config().cases * 2;
    let texts = (0..cases).map(|_| specs.new_tree(&mut runner).unwrap().current());
    let parsed = texts.filter_map(|text| try_spec(&text).ok());
    let tested = parsed.filter(|spec| compare(spec, 2000) <= well).count();
    println!("{tested} of {cases} specs were tested {well:?}");
    tested as f64 / f64::from(cases)
}

#[test]
fn generated_specs_have_exactly_the_rollers_odds() {
    assert!(share_tested(finite_specs(), Tested::Exactly) > 0.6);
}

#[test]
fn generated_specs_with_endless_rolls_have_the_rollers_odds() {
    assert!(share_tested(endless_specs(), Tested::Closely) > 0.6);
}

#[test]
fn chosen_specs_have_exactly_the_rollers_odds() {
    for text in [
        "square(1d4)",
        "1d3d3",
        "d4(d6)d10",
        "5d4dh1dl1",
        "{2d6+2d4}kh3",
        "{2d3+1d4+1d2}dl1dh1>=3f1",
        "3d4kh2ro1kl1",
        "3d3min4!4kh4",
        "1/(1d3-1)",
        "{1/(1d2-1),d4}kh0",
        "2@[1/(1d2-1),5]kh1",
        "9223372036854775805+1d4",
        "3@[4611686018427387904,1]",
        "1d4+0d6!",
        "3@[1,1000,1000000000]kh2",
        "(1d2*1000000000)+3d4-3d3",
        "12d2dl1",
        "13@[0,1]dh2>=1",
    ] {
        assert_eq!(compare(&spec(text), 10_000), Tested::Exactly, "{text}");
    }
}

#[test]
fn chosen_explosions_have_the_rollers_odds() {
    for text in [
        "2d6!kh2",
        "2d6!pkl2",
        "2d6!dl1",
        "2d6r1!kh1",
        "3d6kh1!",
        "2d6!!kh1",
        "2d6!6>=5f1",
        "1d6!6ro1",
        "1d8!8!p=1",
        "{1d6!+1d8!}kh2",
        "[1d6!]",
        "(1d2)d6!",
        "12/(1d6!-2)",
    ] {
        assert_eq!(compare(&spec(text), 10_000), Tested::Closely, "{text}");
    }
}
