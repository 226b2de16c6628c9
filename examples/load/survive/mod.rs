//! What the server must outlive. Each check ends in an error if it does not.

mod costly;
pub mod crash;
pub mod descriptors;
pub mod faults;
pub mod hostile;
mod ledger;
pub mod limits;
mod offences;
mod witness;
