//! A running game and its players.

mod client;
mod server;

pub use client::Client;
pub use server::{Game, PASSWORD};

pub const PATIENCE: std::time::Duration = std::time::Duration::from_secs(30);

#[track_caller]
pub fn has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "wanted {wanted:?} in:\n{text}");
}

#[track_caller]
pub fn lacks(text: &str, unwanted: &str) {
    assert!(
        !text.contains(unwanted),
        "did not want {unwanted:?} in:\n{text}"
    );
}
