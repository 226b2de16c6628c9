//! The `dicehall` program: its arguments, and which part of the project each one starts.

mod config;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::config::Config;

#[derive(Parser)]
#[command(version, about)]
struct Args {
    /// A TOML file of settings [default: dicehall.toml, if there is one]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
}

fn main() -> ExitCode {
    run(Args::parse()).unwrap_or_else(|error| {
        eprintln!("dicehall: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(args: Args) -> Result<ExitCode> {
    Config::load(args.config.as_deref())?;
    Ok(ExitCode::SUCCESS)
}
