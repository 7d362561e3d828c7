//! `reluca experiment`.

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser};
use serde_json::json;

use super::job_count::Jobs;
use super::progress::Bars;
use crate::engine::options::{GameName, Options, with_game};
use crate::experiment::{EXPERIMENTS, Experiment, Finding, Harness};
use crate::games::Playable;

/// Repeat the published experiments on PUCT, and print our figures beside theirs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca experiment all --seed 1
  reluca experiment search-gain reuse --game othello")]
pub struct Args {
    /// The experiments to run
    #[arg(required = true, value_name = "NAME", value_parser = names())]
    names: Vec<String>,
    /// The pairs of every match [default: as published]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    pairs: Option<u64>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

fn names() -> PossibleValuesParser {
    let named = EXPERIMENTS.iter().map(|e| PossibleValue::new(e.name).help(e.question));
    PossibleValuesParser::new(
        named.chain([PossibleValue::new("all").help("All that apply to the game")]),
    )
}

pub fn run(args: Args, options: &Options) -> Result<()> {
    with_game!(options.game, S => options.network().load::<S>().map(drop))?;
    let is_named = |name: &str| args.names.iter().any(|given| given == name);
    let applies = |e: &Experiment| options.game == GameName::Splendor || e.othello.is_some();
    if let Some(misfit) = EXPERIMENTS.iter().find(|e| is_named(e.name) && !applies(e)) {
        anyhow::bail!("{} is about cards, and does not apply to Othello", misfit.name);
    }
    for experiment in
        EXPERIMENTS.iter().filter(|e| is_named(e.name) || (is_named("all") && applies(e)))
    {
        let result = match (options.game, experiment.othello) {
            (GameName::Othello, Some(run)) => conduct(experiment, run, &args, options),
            _ => conduct(experiment, experiment.splendor, &args, options),
        };
        match result {
            #[cfg(not(feature = "train"))]
            Err(cause)
                if cause.is::<crate::learn::policy::NeedsFeature>()
                    && !is_named(experiment.name) =>
            {
                super::messages::tell(&format!("{} is left out: {cause}", experiment.name))
            }
            result => result.context(experiment.name)?,
        }
    }
    Ok(())
}

fn conduct<S: Playable>(
    experiment: &Experiment,
    run: fn(&mut Harness<S>) -> Result<()>,
    args: &Args,
    options: &Options,
) -> Result<()> {
    let Experiment { name, question, study, .. } = *experiment;
    let players = study.players(options);
    let network = players.network().load::<S>()?.id();
    let seed = options.seed.unwrap_or(0);
    let confidence = (100.0 * study.confidence()).round();
    if !args.json {
        say!("{name}: {question}")?;
        say!("  {}, network {network}, seed {seed}, {confidence}% intervals", S::GAME)?;
    }
    let mut print = |finding: Finding| {
        if args.json {
            let Finding { measure, value, interval, ours, published } = finding;
            let fields = json!({
                "experiment": name, "game": S::GAME, "network": network, "seed": seed,
                "measure": measure, "value": value, "interval": interval, "confidence": confidence,
                "ours": ours, "published": published,
            });
            return say!("{fields}");
        }
        let published = finding.published.map(|figure| format!("published: {figure}"));
        let line = format!(
            "  {:54}  {:40}  {}",
            finding.measure,
            finding.ours,
            published.unwrap_or_default()
        );
        say!("{}", line.trim_end())
    };
    let confidence = study.confidence();
    let pairs = args.pairs;
    let jobs = args.jobs.count(1);
    run(&mut Harness {
        options: players,
        seed,
        confidence,
        pairs,
        jobs,
        printer: &mut print,
        progress: &Bars::default(),
        game: Default::default(),
    })
}
