//! The worst that one player can do. Each offence checks that it was really committed.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::costly::{self, limit};
use crate::client::{Client, PASSWORD};
use crate::names::letters;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Offence {
    /// None at all, to show how much two quiet periods differ by chance
    Nothing,
    /// Small rolls, sent without waiting
    Flood,
    /// The rolls that show the most to the room, sent without waiting
    LoudFlood,
    /// The costliest legal specs, one after another
    CostlySpecs,
    /// Odds that use up the whole budget, one after another
    Odds,
    /// The largest legal import, again and again
    Import,
    /// As many connections as one address may have, all logging in again and again
    LoginStorm,
    /// Asking for long answers, and never reading
    NeverReading,
    /// As many connections as one address may have, each sending a byte a second
    Dripping,
}

impl fmt::Display for Offence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value()
            .map_or(Ok(()), |value| out.write_str(value.get_name()))
    }
}

pub struct Offender {
    port: u16,
    household: u16,
    name: String,
    client: Client,
}

impl Offender {
    pub async fn new(port: u16, household: u16) -> Result<Self> {
        let name = format!("O{}", letters(household.into()));
        let mut client = Client::connect_from(port, household)
            .await?
            .create(&name)
            .await?;
        client.expect_of(&costly::define_wide(), "Defined").await?;
        Ok(Self {
            port,
            household,
            name,
            client,
        })
    }

    /// Goes on for `period`, and for as much longer as it takes to see that it had an effect.
    pub async fn commit(&mut self, offence: Offence, period: Duration) -> Result<()> {
        let end = Instant::now() + period;
        match offence {
            Offence::Nothing => Ok(()),
            Offence::Flood => self.flood("roll 1d20", end).await,
            Offence::LoudFlood => {
                let results = limit("roll", "max_results")?;
                self.flood(&format!("roll #repeat:{results} 40d20"), end)
                    .await
            }
            Offence::CostlySpecs => self.repeat(&costly_specs()?, &["[Roll "], end).await,
            Offence::Odds => {
                let specs = ["300d300kh150", "1000d1000", "(50d50)d(50d50)"];
                self.repeat(
                    &specs.map(|spec| format!("roll #odds {spec}")),
                    &["%", "work budget"],
                    end,
                )
                .await
            }
            Offence::Import => {
                self.repeat(&[costly::largest_import()?], &["Imported"], end)
                    .await
            }
            Offence::LoginStorm => self.storm(end).await,
            Offence::NeverReading => {
                let requests = "roll #spec\r\nroll #hide #all #repeat:10 100d100\r\n".repeat(100);
                // Being dropped, or held back by a full socket, is what should happen.
                let writing = async { while self.client.send(&requests).await.is_ok() {} };
                let _ = timeout_at(end, writing).await;
                Ok(())
            }
            Offence::Dripping => self.drip(end).await,
        }
    }

    async fn flood(&mut self, command: &str, end: Instant) -> Result<()> {
        let lines = format!("{command}\r\n").repeat(1000);
        self.client.send_bytes(lines.as_bytes()).await?;
        self.client.expect("You are sending too fast").await?;
        let (mut reader, mut writer) = self.client.stream.split();
        let writing = async { while writer.write_all(lines.as_bytes()).await.is_ok() {} };
        let mut space = vec![0; 1 << 16];
        let reading = async { while let Ok(1..) = reader.read(&mut space).await {} };
        let flooding = timeout_at(end, async { tokio::join!(writing, reading) });
        ensure!(
            flooding.await.is_err(),
            "a flood should be slowed, and this one was cut off"
        );
        Ok(())
    }

    /// Starts at a random command, so that a short period does not always see the same ones.
    async fn repeat(&mut self, commands: &[String], answers: &[&str], end: Instant) -> Result<()> {
        let mut commands = commands
            .iter()
            .cycle()
            .skip(rand::random_range(0..commands.len()));
        while let Some(command) = commands.next().filter(|_| Instant::now() < end) {
            let shown = self.client.ask(command).await?;
            let is_theirs = |line: &str| !line.starts_with("[Roll ") || line.contains(&self.name);
            let is_answered = shown
                .lines()
                .any(|line| answers.iter().any(|answer| line.contains(answer)) && is_theirs(line));
            ensure!(
                is_answered,
                "{command:.80} was answered with:\n{shown:.2000}"
            );
        }
        Ok(())
    }

    /// The password is right, as a wrong one soon earns a pause and so costs the server less.
    async fn storm(&self, end: Instant) -> Result<()> {
        let (port, household, mut callers) = (self.port, self.household, JoinSet::new());
        for _ in 1..limit("net", "max_connections_per_address")? {
            let login = format!("connect {} {PASSWORD}", self.name);
            callers.spawn(async move {
                let mut logins = 0;
                while Instant::now() < end {
                    let mut client = Client::connect_from(port, household).await?;
                    if client.send(&login).await.is_ok()
                        && client.expect("Welcome back").await.is_ok()
                    {
                        logins += 1;
                    } else {
                        sleep(Duration::from_millis(50)).await;
                    }
                }
                anyhow::Ok(logins)
            });
        }
        while let Some(logins) = callers.join_next().await {
            if logins?? > 0 {
                return Ok(());
            }
        }
        anyhow::bail!("no login of the storm got in")
    }

    async fn drip(&self, end: Instant) -> Result<()> {
        let mut callers = Vec::new();
        for _ in 1..limit("net", "max_connections_per_address")? {
            callers.push(Client::connect_from(self.port, self.household).await?);
        }
        while Instant::now() < end {
            for caller in &mut callers {
                caller.send_bytes(b"c").await?;
            }
            sleep_until(end.min(Instant::now() + Duration::from_secs(1))).await;
        }
        for caller in &mut callers {
            caller.expect("QUIT").await?;
        }
        Ok(())
    }
}

fn costly_specs() -> Result<[String; 5]> {
    let dice = limit("roll", "max_dice")?;
    let specs = [
        format!("{dice}d1000000000kh{}", dice / 2),
        format!("{dice}d1000000000s"),
        format!("{}d6!r1", dice / 2),
        costly::long_sum(limit("dice", "max_spec_bytes")?),
        costly::wide_sum(limit("dice", "max_tokens")? / 1100),
    ];
    Ok(specs.map(|spec| format!("roll {spec}")))
}
