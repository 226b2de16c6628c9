//! The real server, started as a process and played over real sockets.

#![allow(clippy::unwrap_used)]

mod support;

mod accounts;
mod admin;
mod building;
mod evening;
mod examples;
mod operating;
mod permissions;
mod plugins;
mod receipts;
mod talk;
mod telnet;
mod tls;
mod web;
