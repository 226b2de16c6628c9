//! Thousands of players at tables of ten, each rolling now and then.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::games::Game;
use crate::figures::{self, Target, Timings};
use crate::names::letters;
use crate::process::Processes;
use crate::roller::{Kind, Roller};
use crate::server::{Server, UNLIMITED};

const SEATS: usize = 10;
const TABLES_SET_AT_ONCE: usize = 10;
const BETWEEN_ROLLS: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Args {
    /// A new TinyMUX game, which is given as many players as it will take
    #[arg(long, value_name = "PORT:PID,...", value_parser = |text: &str| Game::parse(Kind::TinyMux, text))]
    tinymux: Option<Game>,
    /// Each has ten players
    #[arg(long, default_value_t = 1000)]
    rooms: usize,
    /// How many times each player rolls, ten seconds apart
    #[arg(long, default_value_t = 3)]
    rolls: u32,
}

pub async fn run(binary: &Path, args: Args) -> Result<()> {
    let server = Server::start(binary, UNLIMITED)?;
    let (game, players) = (Game::dicehall(&server), args.rooms * SEATS);
    let empty = game.processes.resident_kib()?;
    let rollers = seat_everyone(&game, args.rooms).await?;

    let (server_cpu, client_cpu) = (game.processes.cpu()?, Processes::own().cpu()?);
    let began = Instant::now();
    let (timings, _still_connected) = play(rollers, args.rolls).await?;
    let cores = |cpu: Duration| cpu.div_duration_f64(began.elapsed());
    figures::table(&[
        "Each rolls every 10 seconds",
        "Rolls",
        "p50, ms",
        "p99, ms",
        "Slowest, ms",
        "Server, cores",
        "Client, cores",
    ]);
    let [p50, p99, slowest] = [50, 99, 100].map(|percent| timings.percentile(percent));
    let server_cores = cores(game.processes.cpu()? - server_cpu);
    let client_cores = cores(Processes::own().cpu()? - client_cpu);
    figures::row(
        &format!("{players} players in {} rooms", args.rooms),
        &[
            timings.count() as f64,
            p50,
            p99,
            slowest,
            server_cores,
            client_cores,
        ],
    );

    figures::table(&[
        "Resident memory",
        "Players",
        "Empty, KiB",
        "Full, KiB",
        "A player, KiB",
    ]);
    let ours = memory_each(&game, players, empty)?;
    if let Some(peer) = args.tinymux {
        let empty = peer.processes.resident_kib()?;
        let admitted = join_until_refused(&peer, players).await;
        ensure!(!admitted.is_empty(), "TinyMUX let nobody in");
        let theirs = memory_each(&peer, admitted.len(), empty)?;
        figures::comparisons("Measure", "Dicehall", "TinyMUX");
        Target::AtMost(1.0).compare("Memory a player, KiB", ours, theirs);
    }
    Ok(())
}

fn memory_each(game: &Game, players: usize, empty: f64) -> Result<f64> {
    let full = game.processes.resident_kib()?;
    let each = (full - empty) / players as f64;
    figures::row(game.name(), &[players as f64, empty, full, each]);
    Ok(each)
}

async fn seat_everyone(game: &Game, rooms: usize) -> Result<Vec<Roller>> {
    let mut rollers = Vec::new();
    for tables in Vec::from_iter(0..rooms).chunks(TABLES_SET_AT_ONCE) {
        let setting = JoinSet::from_iter(tables.iter().map(|table| seat(game.clone(), *table)));
        for seated in setting.join_all().await {
            rollers.extend(seated?);
        }
    }
    Ok(rollers)
}

async fn seat(game: Game, table: usize) -> Result<Vec<Roller>> {
    let name = format!("Table {}", letters(table));
    let (mut rollers, mut way_there) = (Vec::new(), String::new());
    for seat in 0..SEATS {
        let mut roller = game.join(table * SEATS + seat).await?;
        if seat == 0 {
            let dug = roller.client.ask(&format!("@dig {name}")).await?;
            let hint = dug.split('"').find(|part| part.starts_with("@teleport #"));
            way_there = hint
                .with_context(|| format!("@dig said: {dug}"))?
                .to_owned();
        }
        roller.client.expect_of(&way_there, &name).await?;
        rollers.push(roller);
    }
    Ok(rollers)
}

/// Each player keeps time of their own, so that rolls come as unevenly as they would in life.
async fn play(rollers: Vec<Roller>, rolls: u32) -> Result<(Timings, Vec<Roller>)> {
    let start = Instant::now() + Duration::from_secs(1);
    let mut playing = JoinSet::new();
    for mut roller in rollers {
        let first = start + BETWEEN_ROLLS.mul_f64(rand::random());
        playing.spawn(async move {
            let mut timings = Timings::default();
            for due in (0..rolls).map(|count| first + BETWEEN_ROLLS * count) {
                while let Ok(read) = timeout_at(due, roller.read()).await {
                    read?;
                }
                timings.add(roller.roll().await?);
            }
            roller.catch_up(SEATS * rolls as usize).await?;
            anyhow::Ok((timings, roller))
        });
    }
    let (mut all, mut rollers) = (Timings::default(), Vec::new());
    for played in playing.join_all().await {
        let (timings, roller) = played?;
        all.merge(timings);
        rollers.push(roller);
    }
    Ok((all, rollers))
}

async fn join_until_refused(game: &Game, most: usize) -> Vec<Roller> {
    let mut admitted = Vec::new();
    while admitted.len() < most
        && let Ok(Ok(roller)) = timeout(Duration::from_secs(5), game.join(admitted.len())).await
    {
        admitted.push(roller);
    }
    // Time for the last arrivals to be announced, which frees their buffers.
    sleep(Duration::from_secs(2)).await;
    admitted
}
