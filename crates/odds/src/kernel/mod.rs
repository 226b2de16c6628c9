//! Arithmetic on distributions. Nothing here knows the dice language.

mod count;
mod dist;
mod drop;
pub(crate) mod keep;
mod ledger;
mod recurrence;
pub(crate) mod sum;
mod tally;
mod weight;

pub(crate) use count::Count;
pub(crate) use dist::{Dist, Part, Shared, faces};
pub(crate) use tally::Tally;
pub(crate) use weight::{Chance, Weight};
