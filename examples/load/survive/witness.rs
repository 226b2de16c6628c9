//! A player who changes things as fast as they can, and keeps every line that they are shown.

use std::time::Instant;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use crate::client::{Client, PASSWORD, PATIENCE};
use crate::names::letters;

/// Two rolls of this are as good as never the same, so a number that is used twice shows.
const SPEC: &str = "3d1000000";
/// Well within the limit on one player's macros.
const MACROS_A_VISIT: usize = 8;

pub struct Witness {
    pub name: String,
    pub is_new: bool,
    /// The names and bodies that were sent, whether or not they were confirmed.
    pub macros: Vec<(String, String)>,
    pub lines: Vec<String>,
    /// How many more times it will send a few commands.
    pub turns: u32,
}

impl Witness {
    /// Every witness's name begins so.
    pub const INITIAL: char = 'W';

    pub fn name(number: usize) -> String {
        format!("{}{}", Self::INITIAL, letters(number))
    }

    pub fn new(name: String, is_new: bool) -> Self {
        Self {
            name,
            is_new,
            macros: Vec::new(),
            lines: Vec::new(),
            turns: 1_000_000,
        }
    }

    /// Plays until told to stop, or until the server is gone.
    pub async fn play(mut self, port: u16, stop: CancellationToken) -> Self {
        if let Err(error) = self.visit(port, &stop).await {
            self.lines.push(format!("(the visit ended: {error})"));
        }
        self
    }

    async fn visit(&mut self, port: u16, stop: &CancellationToken) -> Result<()> {
        let (mut client, began) = (Client::connect(port).await?, Instant::now());
        let door = if self.is_new { "create" } else { "connect" };
        let mut commands = vec![format!("{door} {} {PASSWORD}", self.name)];
        while self.turns > 0 && !stop.is_cancelled() && began.elapsed() < 5 * PATIENCE {
            self.turns -= 1;
            let keep = |line: &str| self.lines.push(line.to_owned());
            client.exchange(&commands.join("\r\n"), keep).await?;
            commands = (0..rand::random_range(1..=4))
                .map(|_| self.command())
                .collect();
        }
        Ok(())
    }

    fn command(&mut self) -> String {
        match rand::random_range(0..10) {
            0 if self.macros.len() < MACROS_A_VISIT => {
                let name = format!("m{}", letters(rand::random_range(1 << 40..1 << 41)));
                let body = format!("1d6+{}", rand::random_range(1..1_000_000));
                let command = format!("roll #define:{name}={body}");
                self.macros.push((name, body));
                command
            }
            1 => "say Again!".to_owned(),
            2 => format!("roll #repeat:3 {SPEC}"),
            3..=5 => format!("roll #hide {SPEC}"),
            _ => format!("roll {SPEC}"),
        }
    }
}
