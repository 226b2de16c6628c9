//! How to log in to each of the games that are compared.

use anyhow::{Context, Result};

use crate::client::{Client, PASSWORD};
use crate::names::letters;
use crate::process::Processes;
use crate::roller::{Kind, Roller};
use crate::server::Server;

/// A game that is running on this machine.
#[derive(Clone)]
pub struct Game {
    pub kind: Kind,
    pub port: u16,
    pub processes: Processes,
}

impl Game {
    pub fn dicehall(server: &Server) -> Self {
        Self {
            kind: Kind::Dicehall,
            port: server.port,
            processes: server.process(),
        }
    }

    /// From `PORT:PID,PID`.
    pub fn parse(kind: Kind, text: &str) -> Result<Self> {
        let (port, pids) = text.split_once(':').context("write PORT:PID,PID")?;
        let pids: Result<_, _> = pids.split(',').map(str::parse).collect();
        Ok(Self {
            kind,
            port: port.parse()?,
            processes: Processes(pids?),
        })
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Dicehall => "Dicehall",
            Kind::TinyMux => "TinyMUX",
            Kind::Evennia => "Evennia",
        }
    }

    /// A new player in the first room.
    pub async fn join(&self, number: usize) -> Result<Roller> {
        let name = format!("P{}", letters(number));
        let mut client = Client::connect(self.port).await?;
        let create = format!("create {name} {PASSWORD}");
        let connect = format!("connect {name} {PASSWORD}");
        let dialogue: &[(&str, &str)] = match self.kind {
            Kind::Dicehall => &[(&create, "Welcome, ")],
            Kind::TinyMux => &[(&create, "Limbo")],
            Kind::Evennia => &[
                (&create, "intended"),
                ("y", "can now log"),
                (&connect, "Limbo"),
            ],
        };
        client.expect("connect").await?;
        for (line, answer) in dialogue {
            client.send(line).await?;
            client.expect(answer).await?;
        }
        Ok(Roller::new(client, self.kind, name))
    }
}
