//! Prints the least time, in seconds, that parsing a spec and working out its odds takes.
//! Nothing is cached between runs. `scripts/bench-odds` sets this beside icepool.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use dicehall_dice::{Book, Limits, parse};
use dicehall_odds::{Budget, odds};

fn main() -> Result<(), Box<dyn Error>> {
    let text = std::env::args().nth(1).ok_or("usage: time_odds SPEC")?;
    let (book, limits, mut rng) = (Book::new(), Limits::default(), rand::rng());
    let (began, mut best) = (Instant::now(), Duration::MAX);
    while began.elapsed() < Duration::from_secs(1) {
        let start = Instant::now();
        for spec in parse(black_box(&text), &book, &limits)? {
            black_box(odds(&spec, &limits, Budget::default(), &mut rng, &|| {
                false
            })?);
        }
        best = best.min(start.elapsed());
    }
    println!("{}", best.as_secs_f64());
    Ok(())
}
