#![allow(clippy::unwrap_used)]

use dicehall_dice::{Book, Error, Limits, Spec, parse};
use dicehall_odds::{Budget, Odds, OddsError, odds};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::generate::MACROS;

pub fn try_spec(text: &str) -> Result<Spec, Error> {
    let (mut book, limits) = (Book::new(), Limits::default());
    for (name, body) in MACROS {
        book.define(name, body, &limits).unwrap();
    }
    Ok(parse(text, &book, &limits)?.remove(0))
}

pub fn spec(text: &str) -> Spec {
    try_spec(text).unwrap()
}

pub fn rng() -> StdRng {
    StdRng::seed_from_u64(1)
}

pub fn odds_within(spec: &Spec, budget: Budget) -> Result<Odds, OddsError> {
    odds(spec, &Limits::default(), budget, &mut rng(), &|| false)
}

/// The odds within the game's budget.
pub fn odds_of(text: &str) -> Odds {
    odds_within(&spec(text), Budget::default()).unwrap()
}

/// Each total with its exact chance.
pub fn fractions(odds: &Odds) -> Vec<(String, String)> {
    let both = odds.outcomes().zip(odds.fractions().unwrap());
    both.map(|((value, _), fraction)| (value.exact(), fraction.to_string()))
        .collect()
}
