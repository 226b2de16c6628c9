//! The least that a busy room can cost here: its socket calls and its sync, with no game between.

use std::io::{Read, Seek, SeekFrom, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use crate::client::PATIENCE;
use crate::figures::Timings;
use crate::process::own_thread_cpu;

const COMMAND: &[u8] = b"roll 3d6+12\r\n";
const RESULT: &[u8] = b"[Roll 12345] Pabc rolls 3d6+12: [3, 2, 4]+12 = 21\r\n";
/// The least that a commit of rolls adds to the log: a page each of the record, its index and the history.
static COMMIT: [u8; 3 * 4096] = [1; 3 * 4096];
/// The log is written over and over, as SQLite's is.
const COMMITS_IN_LOG: usize = 128;

/// The sum of some turns.
#[derive(Default)]
pub struct Floor {
    pub syncs: Timings,
    /// From a player's line to their result.
    pub waits: Timings,
    rolls: usize,
    cpu: Duration,
}

impl Floor {
    pub fn cpu_us(&self) -> f64 {
        self.cpu.as_secs_f64() * 1e6 / self.rolls as f64
    }

    /// In each round every player sends a line, and gets everyone's results in one write.
    pub fn measure(&mut self, players: usize, with_sync: bool, length: Duration) -> Result<()> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let (mut clients, mut served) = (Vec::new(), Vec::new());
        for _ in 0..players {
            clients.push(tuned(TcpStream::connect(listener.local_addr()?)?)?);
            served.push(tuned(listener.accept()?.0)?);
        }
        let mut log = tempfile::tempfile()?;
        log.write_all(&COMMIT.repeat(COMMITS_IN_LOG))?;
        log.sync_all()?;

        // The server wakes once a round, when all have sent.
        let (all_sent, rounds) = mpsc::channel();
        let playing = std::thread::spawn(move || {
            let (began, mut results) = (Instant::now(), RESULT.repeat(players));
            let (mut sent, mut waits) = (Vec::new(), Timings::default());
            while began.elapsed() < length {
                for client in &mut clients {
                    sent.push(Instant::now());
                    client.write_all(COMMAND)?;
                }
                all_sent.send(())?;
                for (client, sent) in clients.iter_mut().zip(sent.drain(..)) {
                    client.read_exact(&mut results)?;
                    waits.add(sent.elapsed());
                }
            }
            anyhow::Ok(waits)
        });
        let (before, results, mut line) =
            (own_thread_cpu()?, RESULT.repeat(players), COMMAND.to_vec());
        for (round, ()) in rounds.iter().enumerate() {
            served
                .iter_mut()
                .try_for_each(|socket| socket.read_exact(&mut line))?;
            if with_sync {
                let began = Instant::now();
                log.seek(SeekFrom::Start(
                    (round % COMMITS_IN_LOG * COMMIT.len()) as u64,
                ))?;
                log.write_all(&COMMIT)?;
                log.sync_all()?;
                self.syncs.add(began.elapsed());
            }
            served
                .iter_mut()
                .try_for_each(|socket| socket.write_all(&results))?;
            self.rolls += players;
        }
        self.cpu += own_thread_cpu()? - before;
        let played = playing.join();
        self.waits
            .merge(played.map_err(|_| anyhow!("the players panicked"))??);
        Ok(())
    }
}

fn tuned(socket: TcpStream) -> Result<TcpStream> {
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(PATIENCE))?;
    socket.set_write_timeout(Some(PATIENCE))?;
    Ok(socket)
}
