//! `reluca tune`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::flags::Flags;
use super::input::open_games;
use super::job_count::Jobs;
use super::messages::tell;
use super::output::{Force, Outputs, PageFile};
use super::progress::Status;
use super::series::{self, MAX_PAIRS, Rules};
use crate::arena::no_effect::Role;
use crate::arena::pair::build_id;
use crate::arena::run_file::RunFile;
use crate::arena::spec::{self, Kind, Spec};
use crate::arena::tune::descent::Descent;
use crate::arena::tune::result::TuningRun;
use crate::arena::tune::spsa::{Spsa, TrialSetup};
use crate::arena::tune::{Step, Task, TunedParameter};
use crate::engine::EngineFactory;
use crate::engine::options::{Options, with_game};
use crate::games::Playable;
use crate::games::othello::Position;
use crate::platform;
use crate::search::parameters::{PARAMETERS, Parameter};
use crate::sync::lock;
use crate::text::TextTable;

/// The limits of a move in games that are given none.
pub const DEFAULT_NODES: u64 = 10_000;
pub const DEFAULT_SIMULATIONS: u64 = 128;

/// Tune the search's parameters, by games or by nodes; running it again resumes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reluca tune --list
  reluca tune probcut-margin aspiration-width=200 --clock 1 --pairs 5000 --out margins.jsonl
  reluca tune solver-reply solver-parity --positions endgames.obf --out solver.jsonl")]
pub struct Args {
    /// The parameters, each with the value to start from if that is not its default
    #[arg(value_name = "NAME[=START]", required_unless_present = "list")]
    names: Vec<String>,
    /// List the parameters, with their defaults and ranges
    #[arg(long, conflicts_with_all = ["names", "out", "html"])]
    list: bool,
    /// The run's file, which gets a line for each step
    #[arg(long, value_name = "FILE", required_unless_present = "list")]
    out: Option<PathBuf>,
    /// How many pairs of games to play
    #[arg(long, value_name = "N", default_value = "2000")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_PAIRS))]
    pairs: u64,
    #[command(flatten)]
    rules: Rules,
    /// Play no games, but find the fewest nodes that give these positions the same scores
    #[arg(long, value_name = "FILE", conflicts_with_all = ["pairs", "openings", "clock"])]
    positions: Option<PathBuf>,
    /// The most times that all those positions are searched
    #[arg(long, value_name = "N", default_value = "200", requires = "positions")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=10_000))]
    trials: u64,
    /// Write a page of plots to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: Args, options: &Options, flags: &Flags) -> Result<()> {
    match &args.positions {
        _ if args.list => list(args.json),
        Some(positions) => by_positions(&args, positions, options, flags),
        None => with_game!(options.game, S => by_games::<S>(&args, options, flags)),
    }
}

fn list(json: bool) -> Result<()> {
    let mut table =
        TextTable::new(["name", "default", "min", "max", "meaning"]).naming(0).naming(4);
    for parameter in PARAMETERS {
        let &Parameter { name, min, max, help, .. } = parameter;
        let default = parameter.default();
        if json {
            let object =
                json!({ "name": name, "default": default, "min": min, "max": max, "help": help });
            say!("{object}")?;
        }
        let numbers = [default, min, max].map(|number| number.to_string());
        table.push([name.into()].into_iter().chain(numbers).chain([help.into()]));
    }
    if json { Ok(()) } else { say!("{table}") }
}

/// What both kinds of run begin with.
struct Setup<S: Playable> {
    player: Spec<S>,
    task: Task,
    page: PageFile,
}

impl<S: Playable> Setup<S> {
    /// `material` names the openings or the positions.
    fn new(
        args: &Args,
        options: &Options,
        mut shared: Vec<(String, String)>,
        material: String,
    ) -> Result<Self> {
        let role = match (&args.positions, &args.rules.clock) {
            (Some(_), _) => Role::Positions,
            (None, Some(_)) => Role::GamesOnClock,
            (None, None) => Role::Games,
        };
        let mut parameters: Vec<TunedParameter> = Vec::new();
        for word in args.names.iter().flat_map(|names| names.split(',')) {
            let parameter = TunedParameter::new(word, options, role)?;
            ensure!(
                parameters.iter().all(|other| other.name != parameter.name),
                "{} is named twice",
                parameter.name
            );
            parameters.push(parameter);
        }
        shared.retain(|(key, _)| parameters.iter().all(|parameter| parameter.name != *key));
        let player = Spec::<S>::of_player("", &shared, &series::base_options(options))?;
        spec::require_shared_effective(&shared, &[(&player, role)])?;
        let outputs = Outputs::new(args.force)
            .reading(args.out.iter().chain(&args.positions).chain(&args.rules.openings));
        let page = outputs.reading(player.files()).page(args.html.as_deref(), "tune")?;
        let task = Task {
            parameters,
            game: S::GAME.into(),
            player: player.description.clone(),
            seed: options.seed.unwrap_or(0),
            material,
            build: build_id()?,
        };
        Ok(Self { player, task, page })
    }

    fn factory(&self) -> Result<&EngineFactory<S>> {
        let Kind::Own(factory) = &self.player.kind else { bail!("only our own search is tuned") };
        Ok(factory)
    }

    fn conclude(self, run: &TuningRun, as_json: bool) -> Result<()> {
        self.page.save(|| run.page())?;
        say!("{}", if as_json { crate::text::json(&run.report()) } else { run.text() })
    }
}

/// Shows a run's steps, and on Ctrl-C the values that it has come to.
struct StepPrinter {
    status: Status,
    is_json: bool,
    last_words: Arc<Mutex<String>>,
}

impl StepPrinter {
    fn new(status: Status, is_json: bool) -> Self {
        let last_words = Arc::<Mutex<String>>::default();
        let latest = last_words.clone();
        let bar = status.bar.clone();
        platform::on_interrupt(move || {
            bar.finish_and_clear();
            tell(&format!("interrupted{}; the same command goes on", lock(&latest)));
        });
        Self { status, is_json, last_words }
    }

    fn announce(&mut self, step: &Step, spec: &str, state: &str) -> Result<()> {
        *lock(&self.last_words) = format!(" after {} steps at {spec}", step.step);
        self.status.advance(|| state.to_owned());
        if self.is_json {
            self.status.bar.suspend(|| note!("{}", crate::text::json(step)))
        } else {
            Ok(())
        }
    }
}

fn by_games<S: Playable>(args: &Args, options: &Options, flags: &Flags) -> Result<()> {
    let mut shared = series::shared_items(flags, &[("clock", &args.rules.clock)]);
    if args.rules.clock.is_none() && !options.limits().is_bounded() {
        let nodes = if options.uses_puct() { DEFAULT_SIMULATIONS } else { DEFAULT_NODES };
        shared.push(("nodes".into(), nodes.to_string()));
    }
    let list = args.rules.list(options.seed.unwrap_or(0))?;
    let material = list.as_ref().map_or("generated openings".into(), |list| list.id.clone());
    let setup = Setup::<S>::new(args, options, shared, material)?;
    let mut spsa = Spsa::new(setup.task.clone());
    let run_file = RunFile::open(args.out.as_deref(), |step| spsa.add(step))?;

    let jobs = args.jobs.count(options.threads);
    let trial_setup = TrialSetup {
        factory: setup.factory()?,
        clock: setup.player.clock,
        list: list.as_ref(),
        jobs,
    };
    let mut printer =
        StepPrinter::new(Status::new(spsa.pairs() as u64, args.pairs, "pairs"), args.json);
    spsa.run(args.pairs, &trial_setup, &run_file, |spsa, step| {
        let spec = spsa.task.spec(spsa.current());
        printer.announce(step, &spec, &spec)
    })?;
    printer.status.bar.finish_and_clear();
    setup.conclude(&TuningRun::ByGames(spsa), args.json)
}

fn by_positions(args: &Args, file: &Path, options: &Options, flags: &Flags) -> Result<()> {
    options.require_pvs()?;
    let limits = options.limits();
    ensure!(
        limits.nodes.is_none() && limits.time.is_none() && options.threads == 1,
        "nodes can be compared only on one thread, and without a limit on nodes or time"
    );
    let records = open_games(file)?.map(|entry| Ok(entry.into_record()?.history.current()));
    let positions: Vec<Position> = records.collect::<Result<_>>()?;
    let checksum =
        crc32fast::hash(positions.iter().map(Position::to_string).collect::<String>().as_bytes());
    let material = format!("{} positions, checksum {checksum:08x}", positions.len());
    let setup = Setup::<Position>::new(args, options, series::shared_items(flags, &[]), material)?;
    let mut descent = Descent::new(setup.task.clone());
    let run_file = RunFile::open(args.out.as_deref(), |step| descent.add(step))?;

    let mut printer =
        StepPrinter::new(Status::new(descent.trials() as u64, args.trials, "trials"), args.json);
    while (descent.trials() as u64) < args.trials
        && let Some(values) = descent.next()
    {
        let factory = setup.factory()?;
        let search = || descent.try_out(values, factory, &positions, args.jobs.count(1));
        let step = run_file.produce(descent.trials() as u64 + 1, |_| false, search)?;
        run_file.append(&step)?;
        descent.add(step.clone())?;
        let [first, fewest] = descent.nodes().unwrap_or_default();
        printer.announce(
            &step,
            &descent.task.spec(&descent.tuned()),
            &format!("{fewest} nodes, from {first}"),
        )?;
    }
    printer.status.bar.finish_and_clear();
    setup.conclude(&TuningRun::ByNodes(descent), args.json)
}
