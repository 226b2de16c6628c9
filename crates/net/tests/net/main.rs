//! The switchboard over real sockets, with each test playing the world.
#![cfg(test)]

mod limits;
mod support;
mod telnet;
mod web;
