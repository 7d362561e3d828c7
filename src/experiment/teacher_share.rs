//! One generation of self-play, fitted with several shares of the teacher's rows.

use anyhow::Result;

use super::Lab;
use crate::games::Playable;

#[cfg(not(feature = "train"))]
pub fn run<S: Playable>(_: &mut Lab<S>) -> Result<()> {
    anyhow::bail!(crate::learn::policy::NeedsFeature)
}

#[cfg(feature = "train")]
pub fn run<S: Playable>(lab: &mut Lab<S>) -> Result<()> {
    use super::Finding;
    use super::search_gain::PAIRS;
    use crate::jobs::Shard;
    use crate::learn::batch::Order;
    use crate::learn::policy::fit::{Schedule, Start, fit};
    use crate::learn::policy::play::{Author, Regime};
    use crate::learn::policy::rows::Rows;
    use crate::puct::network::Network;

    const PERCENTS: [u8; 4] = [0, 25, 50, 90];
    /// Of self-play, and as many of the teacher, for each pair of a match.
    const GAMES_PER_PAIR: u64 = 5;
    const USES: u64 = 4;

    let (base, bout, folder) = (lab.entrant("sims=32")?, lab.bout(PAIRS), tempfile::tempdir()?);
    let rows = |author: Author<S>, name: &str| {
        let folder = folder.path().join(name);
        let (seed, games, jobs) = (lab.seed, GAMES_PER_PAIR * bout.pairs, lab.jobs);
        author.fill(Order {
            folder: &folder,
            seed,
            games,
            shard: Shard::WHOLE,
            jobs,
            progress: lab.progress,
        })?;
        Rows::<S>::load(&[folder])
    };
    let (network, cpu, settings) = (base.network.clone(), lab.options.cpu, base.settings);
    let own = rows(Author::Search { network, cpu, settings, regime: Regime::plain(160) }, "own")?;
    let teacher = rows(Author::Teacher, "teacher")?;
    for percent in PERCENTS {
        let schedule = Schedule {
            samples: USES * own.training.len() as u64,
            rate: 0.001,
            teacher_share: f64::from(percent) / 100.0,
            seed: lab.seed,
        };
        let (matrices, _) = fit(
            Start::From(lab.options.network().matrices::<S>()?),
            &own,
            &teacher,
            schedule,
            lab.progress,
        )?;
        let mut fitted = lab.entrant("sims=32")?;
        fitted.network = Network::new(&matrices);
        let summary = lab.duel(bout, &fitted, &base)?;
        let measure = format!("{percent}% teacher rows, against the base at 32");
        lab.report(Finding::score(measure, &summary).published("left open"))?;
    }
    Ok(())
}
