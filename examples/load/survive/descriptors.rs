//! More callers than the server has file descriptors.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::time::sleep;

use crate::client::Client;
use crate::server::{Server, UNLIMITED};

const DESCRIPTORS: usize = 64;

pub async fn run(binary: &Path) -> Result<()> {
    let mut server = Server::start(binary, UNLIMITED)?;
    let mut alice = server.player("Alice").await?;
    server.limit(&format!("--nofile={DESCRIPTORS}:"))?;
    let mut callers = Vec::new();
    for _ in 0..2 * DESCRIPTORS {
        callers.push(Client::connect(server.port).await?);
    }
    let has_run_out = || server.log().contains("cannot accept connections");
    for _ in (0..1200).take_while(|_| !has_run_out()) {
        sleep(Duration::from_millis(50)).await;
    }
    ensure!(has_run_out(), "the log does not tell of running out");

    // A busy machine can only lower this figure, so it is safe to judge anywhere.
    let (before, began) = (server.process().cpu()?, Instant::now());
    sleep(Duration::from_secs(2)).await;
    let cores = (server.process().cpu()? - before).div_duration_f64(began.elapsed());
    ensure!(cores < 0.1, "the server spins, on {cores:.2} of a core");
    alice.expect_of("roll 3d6", "[Roll 1] Alice").await?;
    alice.expect_of("roll #log", "Alice rolls 3d6").await?;

    let last = callers.pop();
    drop(callers);
    if let Some(waiting) = last {
        waiting.create("Bob").await?;
    }
    server.player("Carol").await?;
    server.check_running()?;
    println!(
        "With no descriptors left the server used {cores:.3} of a core, play went on, and a waiting caller got in afterwards."
    );
    Ok(())
}
