//! Dicehall's dice language: parse, roll and explain.
#![allow(dead_code)]

mod die;
mod number;
pub mod tree;

pub use number::{MathError, Number};
