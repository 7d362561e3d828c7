//! The two commands, in a build that has `candle`.

use std::path::Path;

use anyhow::{Result, ensure};

use super::arguments::{NetworkArgs, PipelineArgs};
use crate::arena::contestant::Own;
use crate::arena::runner::Match;
use crate::cli::output::{Content, Outputs};
use crate::cli::progress::Bars;
use crate::engine::EngineFactory;
use crate::engine::options::{Algorithm, Options, with_game};
use crate::games::Playable;
use crate::learn::policy::fit::{DEFAULT_WIDTHS, Losses, Schedule, Start, fit};
use crate::learn::policy::pipeline::Pipeline;
use crate::learn::policy::rows::Rows;
use crate::puct::network::NetworkSource;

pub fn fit_network(args: NetworkArgs, options: &Options) -> Result<()> {
    with_game!(options.game, S => fit_for::<S>(args, options))
}

pub fn run_pipeline(args: PipelineArgs, options: &Options) -> Result<()> {
    with_game!(options.game, S => pipeline_for::<S>(args, options))
}

fn announce<S: Playable>(path: &Path, losses: Option<Losses>) -> Result<()> {
    let id = NetworkSource::File(path.into()).load::<S>()?.id();
    let losses = losses.map(|losses| format!(": {losses}")).unwrap_or_default();
    note!("network {id} in {}{losses}", path.display())
}

fn fit_for<S: Playable>(args: NetworkArgs, options: &Options) -> Result<()> {
    let NetworkArgs { data, teacher, out, force, fitting } = args;
    ensure!(!out.is_dir(), "{} is a folder", out.display());
    ensure!(
        teacher.is_empty() == (fitting.teacher_share == 0),
        "--teacher and --teacher-share go together"
    );
    ensure!(options.weights.is_none() || fitting.widths.is_none(), "a network keeps its widths");
    let outputs = Outputs::new(force).reading_files_of(options).reading(&data).reading(&teacher);
    let draft = outputs.draft(&out, Content::Network)?;
    let start = match options.weights {
        Some(_) => Start::From(options.network().matrices::<S>()?),
        None => Start::Fresh(S::LAYOUT, fitting.widths.unwrap_or(DEFAULT_WIDTHS.into())),
    };
    let own = Rows::<S>::load(&data)?;
    let teacher = Rows::load(&teacher)?;
    note!(
        "{} games: {} rows to fit, {} held out",
        own.games,
        own.training.len(),
        own.held_out.len()
    )?;
    let schedule = Schedule {
        samples: (fitting.uses * own.training.len() as f64) as u64,
        rate: fitting.rate,
        teacher_share: f64::from(fitting.teacher_share) / 100.0,
        seed: options.seed.unwrap_or(0),
    };
    let (matrices, losses) = fit(start, &own, &teacher, schedule, &Bars::default())?;
    draft.commit(&matrices.encode::<S>()?)?;
    announce::<S>(&out, losses)
}

fn pipeline_for<S: Playable>(args: PipelineArgs, options: &Options) -> Result<()> {
    ensure!(options.weights.is_none(), "the pipeline starts from the teacher, not from --weights");
    let pipeline = Pipeline {
        folder: args.out,
        teacher_games: args.teacher_games,
        widths: args.fitting.widths.unwrap_or(DEFAULT_WIDTHS.into()),
        games: args.games,
        recipe: args.variety.recipe(options)?,
        window: args.window,
        uses: args.fitting.uses,
        rate: args.fitting.rate,
        teacher_share: f64::from(args.fitting.teacher_share) / 100.0,
        settings: options.puct_settings(),
        cpu: options.cpu,
        seed: options.seed.unwrap_or(0),
        jobs: args.jobs.count(1),
    };
    let progress = &Bars::default();
    for generation in 0..=args.generations {
        let path = pipeline.network(generation);
        let losses =
            if path.exists() { None } else { pipeline.advance::<S>(generation, progress)? };
        announce::<S>(&path, losses)?;
    }
    if args.pairs == 0 || args.generations == 0 {
        return Ok(());
    }
    let paths = [args.generations, 0].map(|generation| pipeline.network(generation));
    let player = |side: usize| {
        let weights = Some(paths[side].clone());
        let sims = Some(pipeline.recipe.simulations);
        let options =
            Options { search: Algorithm::Puct, weights, sims, seed: None, ..options.clone() };
        Own::boxed(&EngineFactory::<S>::load(options)?, Default::default())
    };
    let plan = Match {
        pairs: args.pairs,
        seed: pipeline.seed,
        confidence: 0.95,
        jobs: pipeline.jobs,
        progress,
    };
    let names = paths.each_ref().map(|path| path.display().to_string());
    let summary = plan.play::<S::Game>([&names[0], &names[1]], player)?;
    say!("{}", summary.text())
}
