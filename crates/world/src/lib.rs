//! Dicehall's players, rooms, commands and plugin interface.

mod message;
mod time;
mod wire;
pub mod words;

pub use message::{Data, Kind, Line, Message, Screen, Span, Style};
pub use time::{Time, roughly};
pub use wire::{Control, Event, Input, Output, SessionId};
