//! A database that cannot be written for a while, under load.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sqlx::Connection;
use tokio::task::JoinSet;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::ledger::Ledger;
use super::witness::Witness;
use crate::client::{Client, NOT_SAVED, PASSWORD};
use crate::server::{Server, UNLIMITED};

/// A disk with more room than this is somebody's real one, and is not filled.
const LARGEST_DISK_MIB: usize = 64;

#[derive(clap::Args)]
pub struct Args {
    /// A file system of at most 64 MiB, to fill up. Without it, a limit on file size stands in
    #[arg(long, value_name = "FOLDER")]
    small_disk: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    Locked,
    FileSizeLimit,
    FullDisk,
}

pub async fn run(binary: &Path, args: Args) -> Result<()> {
    let usual = [Fault::Locked, Fault::FileSizeLimit].map(|fault| (fault, std::env::temp_dir()));
    for (fault, folder) in usual
        .into_iter()
        .chain(args.small_disk.map(|disk| (Fault::FullDisk, disk)))
    {
        let mut server = Server::stopped(binary, UNLIMITED, &folder)?;
        server.launch()?;
        outlive(fault, &mut server)
            .await
            .with_context(|| format!("{fault:?}"))?;
    }
    Ok(())
}

async fn outlive(fault: Fault, server: &mut Server) -> Result<()> {
    let mut table = Table::set(server).await?;
    let (stop, mut playing) = (CancellationToken::new(), JoinSet::new());
    for seat in 0..4 {
        let name = Witness::name(seat);
        server.player(&name).await?;
        playing.spawn(Witness::new(name, false).play(server.port, stop.clone()));
    }
    sleep(Duration::from_millis(200)).await;

    let trouble = async |server: &Server| {
        table.use_up_the_last_room().await?;
        await_health(server, 503).await?;
        table.check_that_writes_are_refused(server).await?;
        table.check_that_reading_goes_on(server).await?;
        // From here nobody writes, so the game has to notice the recovery by itself.
        stop.cancel();
        anyhow::Ok(playing.join_all().await)
    };
    let witnesses = during(fault, server, trouble).await?;
    await_health(server, 200).await?;
    table.check_that_nothing_stayed(server).await?;

    let mut ledger = Ledger::default();
    witnesses
        .iter()
        .try_for_each(|witness| ledger.enter(witness))?;
    server.check_running()?;
    server.launch()?;
    let mut database = server.database().await?;
    ledger.audit(&mut database).await?;
    ledger.check_nothing_more_is_kept(&mut database).await?;
    let lines = witnesses.iter().flat_map(|witness| &witness.lines);
    let refusals = lines.filter(|line| line.contains(NOT_SAVED)).count();
    ensure!(refusals > 0, "the fault never met the load");
    println!(
        "{fault:?}: {refusals} commands were refused and left no trace, the {} that were shown were kept, \
         and the game recovered by itself.",
        ledger.counts()
    );
    Ok(())
}

async fn during<T>(
    fault: Fault,
    server: &Server,
    trouble: impl AsyncFnOnce(&Server) -> Result<T>,
) -> Result<T> {
    match fault {
        Fault::Locked => {
            let mut other_program = server.database().await?;
            // A busy game leaves only brief gaps between its commits, so this tries often.
            sqlx::query("PRAGMA busy_timeout = 1")
                .execute(&mut other_program)
                .await?;
            for _ in 0..50_000 {
                if sqlx::query("BEGIN EXCLUSIVE")
                    .execute(&mut other_program)
                    .await
                    .is_ok()
                {
                    let outcome = trouble(server).await;
                    other_program.close().await?;
                    return outcome;
                }
            }
            bail!("the database could not be locked")
        }
        Fault::FileSizeLimit => {
            server.limit("--fsize=0:")?;
            let outcome = trouble(server).await;
            server.limit("--fsize=unlimited:")?;
            outcome
        }
        Fault::FullDisk => {
            fill_disk(&server.path("ballast"))?;
            let outcome = trouble(server).await;
            std::fs::remove_file(server.path("ballast"))?;
            outcome
        }
    }
}

fn fill_disk(ballast: &Path) -> Result<()> {
    let mut file = File::create(ballast)?;
    for _ in 0..LARGEST_DISK_MIB * 256 {
        match file.write_all(&[1; 4096]) {
            Err(error) if error.kind() == ErrorKind::StorageFull => return Ok(()),
            written => written?,
        }
    }
    bail!("--small-disk has more than {LARGEST_DISK_MIB} MiB free")
}

/// The status must hold for a moment, as the last small commits may still find room.
async fn await_health(server: &Server, wanted: u16) -> Result<()> {
    let mut streak = 0;
    for _ in 0..1200 {
        streak = if server.health().await? == wanted {
            streak + 1
        } else {
            0
        };
        if streak == 5 {
            return Ok(());
        }
        sleep(Duration::from_millis(50)).await;
    }
    bail!("/healthz never settled on {wanted}")
}

/// Two players in a quiet room, away from the load.
struct Table {
    alice: Client,
    bob: Client,
}

impl Table {
    async fn set(server: &Server) -> Result<Self> {
        let (mut alice, mut bob) = (server.player("Alice").await?, server.player("Bob").await?);
        alice.expect_of("east", "The Library").await?;
        bob.expect_of("east", "The Library").await?;
        alice.ask("roll #define:kept=1d4").await?;
        alice.expect_of("roll 1d20", "[Roll 1] Alice").await?;
        bob.expect_of("", "[Roll 1] Alice").await?;
        Ok(Self { alice, bob })
    }

    /// A disk with no room for a roll may still have room for a commit of one page.
    async fn use_up_the_last_room(&mut self) -> Result<()> {
        let mut refusals = 0;
        for height in 0..10_000 {
            let answer = self
                .alice
                .ask(&format!("@describe me={height} feet tall"))
                .await?;
            refusals = if answer
                .lines()
                .next()
                .is_some_and(|line| line.contains(NOT_SAVED))
            {
                refusals + 1
            } else {
                0
            };
            if refusals == 10 {
                return Ok(());
            }
        }
        bail!("writes were never refused")
    }

    async fn check_that_writes_are_refused(&mut self, server: &Server) -> Result<()> {
        for command in [
            "roll 1d77",
            "roll #hide 1d77",
            "roll #define:lost=1d77",
            "say 1d77",
            "west",
        ] {
            let answer = self.alice.expect_of(command, NOT_SAVED).await?;
            let has_leaked = answer.contains("1d77") || answer.contains("The Hall");
            ensure!(!has_leaked, "{command} was shown though unsaved:\n{answer}");
        }
        let heard = self.bob.ask("").await?;
        ensure!(
            heard.is_empty(),
            "the room was shown what was not saved:\n{heard}"
        );
        let mut stranger = Client::connect(server.port).await?;
        stranger.send(&format!("create Carol {PASSWORD}")).await?;
        stranger.expect(NOT_SAVED).await.map(drop)
    }

    async fn check_that_reading_goes_on(&mut self, server: &Server) -> Result<()> {
        self.alice.expect_of("look", "The Library").await?;
        self.alice.expect_of("roll #list", "kept").await?;
        self.alice
            .expect_of("roll #log", "Alice rolls 1d20")
            .await?;
        self.alice.expect_of("roll #show:1", "1d20").await?;
        Client::connect(server.port)
            .await?
            .log_in("Bob")
            .await
            .map(drop)
    }

    async fn check_that_nothing_stayed(&mut self, server: &Server) -> Result<()> {
        for command in ["roll #list", "roll #log", "recall"] {
            let answer = self.alice.ask(command).await?;
            ensure!(
                !answer.contains("1d77"),
                "{command} has what was not saved:\n{answer}"
            );
        }
        self.alice.expect_of("look", "The Library").await?;
        self.alice
            .expect_of("roll #hide 1d20", "[Hidden 1]")
            .await?;
        self.alice
            .expect_of("roll 1d12", "Alice rolls 1d12")
            .await?;
        self.bob.expect_of("", "Alice rolls 1d12").await?;
        server.player("Carol").await.map(drop)
    }
}
