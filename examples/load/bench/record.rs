//! Two games that differ only in how many rolls they have on record, with the system's file cache warm.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use sqlx::Connection;

use crate::client::Client;
use crate::figures::{self, Target, Timings};
use crate::names::letters;
use crate::server::{Server, UNLIMITED};

/// There are as many players, each of whom rolls in several of the rooms.
const ROOMS: u32 = 100;
const STARTS: usize = 15;
const TRIES: usize = 500;

/// Copies the one real roll to numbers 2 to ?1, spread over ?2 rooms and players.
const FILL: &str = "
    WITH RECURSIVE count(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM count WHERE n < ?1),
    model AS MATERIALIZED (SELECT * FROM rolls)
    INSERT INTO rolls (number, at, room, player, private, tally, spec, expansion, label, dice, outcome, detail)
    SELECT n, at + n, 1 + n % ?2, 1 + (n + n / ?2 % 5) % ?2, private, tally, spec, expansion, label, dice, outcome, detail
    FROM count CROSS JOIN model;
    UPDATE filing SET last = ?1";

#[derive(clap::Args)]
pub struct Args {
    /// Rolls in the long record; a million take about 170 MB of $TMPDIR
    #[arg(long, default_value_t = 10_000_000, value_parser = clap::value_parser!(u32).range(1000..))]
    long: u32,
    /// Rolls in the short record
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1000..))]
    brief: u32,
}

struct Game {
    server: Server,
    rolls: u32,
}

/// From the number of rolls on record, a command and a part of its answer.
type Exchange = fn(u32) -> (String, String);

const EXCHANGES: [(&str, Exchange); 4] = [
    ("`#show` of any roll", |rolls| {
        let number = rand::random_range(1..rolls / ROOMS) * ROOMS;
        (format!("roll #show:{number}"), format!("[Roll {number}] "))
    }),
    ("`#log`", |rolls| {
        (
            "roll #log".into(),
            format!("[Roll {}] ", rolls / ROOMS * ROOMS),
        )
    }),
    ("`#log` of one player", |_| {
        (
            format!("roll #log:{}", name(0)),
            format!("{} rolls 3d6", name(0)),
        )
    }),
    ("A roll", |_| {
        ("roll 3d6".into(), format!("{} rolls 3d6", name(0)))
    }),
];

fn name(number: u32) -> String {
    format!("P{}", letters(number as usize))
}

pub async fn run(binary: &Path, args: Args) -> Result<()> {
    let mut games = [
        build(binary, args.long).await?,
        build(binary, args.brief).await?,
    ];
    figures::comparisons(
        "Median",
        &format!("{} rolls", args.long),
        &format!("{} rolls", args.brief),
    );
    let compare = |measure: &str, [long, brief]: [Timings; 2]| {
        Target::AtMost(2.0).compare(
            &format!("{measure}, ms"),
            long.percentile(50),
            brief.percentile(50),
        );
    };

    let mut timings = <[Timings; 2]>::default();
    for side in [0, 1].repeat(STARTS) {
        games[side].server.kill();
        let began = Instant::now();
        games[side].server.launch()?;
        timings[side].add(began.elapsed());
    }
    compare("Start-up", timings);

    let mut players = Vec::new();
    for game in &games {
        players.push(
            Client::connect(game.server.port)
                .await?
                .log_in(&name(0))
                .await?,
        );
    }
    for (measure, exchange) in EXCHANGES {
        let mut timings = <[Timings; 2]>::default();
        for side in [0, 1].repeat(TRIES) {
            let ((command, answer), began) = (exchange(games[side].rolls), Instant::now());
            players[side].expect_of(&command, &answer).await?;
            timings[side].add(began.elapsed());
        }
        compare(measure, timings);
    }
    let [long, brief] = games
        .each_ref()
        .map(|game| game.server.process().resident_kib());
    // SQLite's caches are of a fixed size, but only a long record fills them.
    Target::AtMost(1.5).compare("Resident memory after all that, KiB", long?, brief?);
    Ok(())
}

async fn build(binary: &Path, rolls: u32) -> Result<Game> {
    // Only a small database has every page checked at start, which would flatter the large one.
    let mut server = Server::start(
        binary,
        &format!("{UNLIMITED}\n[storage]\nfull_check_mib = 0\n"),
    )?;
    for number in 0..ROOMS {
        let mut player = server.player(&name(number)).await?;
        player
            .expect_of(&format!("@dig Room {}", name(number)), "You dig")
            .await?;
        if number == 0 {
            player.expect_of("roll 3d6", "[Roll 1]").await?;
        }
    }
    server.kill();
    fill(&server, rolls).await?;
    Ok(Game { server, rolls })
}

async fn fill(server: &Server, rolls: u32) -> Result<()> {
    let mut database = server.database().await?;
    // The copies are a microsecond apart, and the last must be older than any real roll.
    let prepare = "PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000; UPDATE rolls SET at = at - 5000000000";
    sqlx::raw_sql(prepare).execute(&mut database).await?;
    sqlx::query(FILL)
        .bind(rolls)
        .bind(ROOMS)
        .execute(&mut database)
        .await?;
    let count: u32 = sqlx::query_scalar("SELECT count(*) FROM rolls")
        .fetch_one(&mut database)
        .await?;
    ensure!(
        count == rolls,
        "{count} rolls are on record, and not {rolls}"
    );
    sqlx::raw_sql("PRAGMA journal_mode = WAL")
        .execute(&mut database)
        .await?;
    Ok(database.close().await?)
}
