//! One player's worst, under the default settings, beside the delay that the others feel.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout_at};

use super::offences::{Offence, Offender};
use crate::client::Client;
use crate::figures::{self, Target, Timings, rounded};
use crate::names::letters;
use crate::roller::{Kind, Roller};
use crate::server::{DEFAULTS, Server};

/// The mean pause between a bystander's rolls, which keeps them within the flood limit.
const PAUSE: Duration = Duration::from_millis(65);
/// For the offender's last work to end, before a quiet period begins.
const SETTLING: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    /// [default: all]
    offences: Vec<Offence>,
}

struct Plan {
    settings: &'static str,
    bystanders: u16,
    /// Each is a quiet period and then a hostile one.
    turns: u16,
    period: Duration,
}

/// Every hostile period has the whole offence in it, while a stall of the machine hits one period of
/// either kind. So the median period is judged.
#[derive(Default)]
struct Periods {
    all: Timings,
    p99s: Timings,
}

impl Periods {
    fn add(&mut self, period: Timings) {
        self.p99s
            .add(Duration::from_secs_f64(period.percentile(99) / 1e3));
        self.all.merge(period);
    }
}

pub async fn run(binary: &Path, short: bool, args: Args) -> Result<()> {
    let plan = if short {
        Plan {
            // A debug build would take minutes over the usual budget.
            settings: "roll.odds_steps = 5000000",
            bystanders: 4,
            turns: 1,
            period: Duration::from_millis(500),
        }
    } else {
        Plan {
            settings: DEFAULTS,
            bystanders: 16,
            turns: 5,
            period: Duration::from_secs(3),
        }
    };
    let is_chosen =
        |offence: &&Offence| args.offences.is_empty() || args.offences.contains(offence);
    if !short {
        figures::comparisons(
            "The others' p99 in the median period of",
            "Hostile, ms",
            "Quiet, ms",
        );
    }
    let mut missed = Vec::new();
    for &offence in Offence::value_variants().iter().filter(is_chosen) {
        let measured = measure(binary, offence, &plan).await;
        let [quiet, hostile] = measured.with_context(|| format!("during {offence}"))?;
        if short {
            let rolls = hostile.all.count();
            println!("During {offence}, the others' {rolls} rolls all reached the room.");
            continue;
        }
        let [loud, calm] = [&hostile, &quiet].map(|periods| rounded(periods.all.percentile(99)));
        let measure = format!("{offence} (of all periods together, {loud} and {calm})");
        let [hostile, quiet] = [hostile, quiet].map(|periods| periods.p99s.percentile(50));
        if !Target::AtMost(3.0).compare(&measure, hostile, quiet) {
            missed.push(offence);
        }
    }
    ensure!(
        !missed.contains(&Offence::Nothing),
        "this machine is too noisy to judge: two quiet periods differ as much as the target allows"
    );
    ensure!(missed.is_empty(), "the others were slowed by {missed:?}");
    Ok(())
}

async fn measure(binary: &Path, offence: Offence, plan: &Plan) -> Result<[Periods; 2]> {
    let mut server = Server::start(binary, plan.settings)?;
    let mut bystanders = Vec::new();
    for household in 1..=plan.bystanders {
        let name = format!("B{}", letters(household.into()));
        let client = Client::connect_from(server.port, household).await?;
        bystanders.push(Roller::new(
            client.create(&name).await?,
            Kind::Dicehall,
            name,
        ));
    }
    let (mut quiet, mut hostile) = (Periods::default(), Periods::default());
    for turn in 0..plan.turns {
        // A new player at a new address has every allowance in full. They share the others' room.
        let mut offender = Offender::new(server.port, 1000 + turn).await?;
        sleep(SETTLING).await;
        quiet.add(play(&mut bystanders, plan.period).await?);
        let (played, offended) = tokio::join!(
            play(&mut bystanders, plan.period),
            offender.commit(offence, plan.period)
        );
        hostile.add(played?);
        offended?;
        drop(offender);
        server.check_running()?;
    }
    Ok([quiet, hostile])
}

async fn play(bystanders: &mut Vec<Roller>, period: Duration) -> Result<Timings> {
    let (end, mut playing) = (Instant::now() + period, JoinSet::new());
    for mut roller in bystanders.drain(..) {
        roller.rolls_seen = 0;
        playing.spawn(async move {
            let mut timings = Timings::default();
            while Instant::now() < end {
                let due = Instant::now() + PAUSE.mul_f64(rand::random_range(0.0..2.0));
                while let Ok(read) = timeout_at(due, roller.read()).await {
                    read?;
                }
                timings.add(roller.roll().await?);
            }
            anyhow::Ok((roller, timings))
        });
    }
    let mut all = Timings::default();
    for played in playing.join_all().await {
        let (roller, timings) = played?;
        all.merge(timings);
        bystanders.push(roller);
    }
    for roller in bystanders {
        roller.catch_up(all.count()).await?;
    }
    Ok(all)
}
