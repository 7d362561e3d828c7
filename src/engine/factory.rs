//! Options whose files have been read, from which each job builds its own engine.

use std::sync::Arc;

use super::books::OpeningBooks;
use super::options::{Algorithm, Options};
use super::{Engine, Search};
use crate::Error;
use crate::games::{AsOthello, Playable};
use crate::memory::Reservation;
use crate::puct::network::Network;
use crate::puct::{self, AnyEvaluator, Evaluator, RootParallel};
use crate::pvs::{self, Pvs};
use crate::search::time::FullClock;

#[derive(Clone)]
enum Parts<G: Playable> {
    Pvs(pvs::Settings, AsOthello<G>),
    Puct(puct::Settings, AnyEvaluator<G>),
}

#[derive(Clone)]
pub struct EngineFactory<G: Playable> {
    pub options: Options,
    parts: Parts<G>,
}

impl<G: Playable> EngineFactory<G> {
    pub fn load(options: Options) -> Result<Self, Error> {
        let options = options.for_game::<G>()?;
        let parts = match G::OTHELLO {
            Some(othello) if !options.uses_puct() => {
                options.settings().map(|settings| Parts::Pvs(settings, othello))
            }
            _ => options.network().load().map(|network| {
                Parts::Puct(options.puct_settings(), AnyEvaluator::network(network, options.cpu))
            }),
        };
        Ok(Self { parts: parts.map_err(|cause| Error::classify(Error::BadFile, cause))?, options })
    }

    /// For a command that only PVS can serve.
    pub fn with_pvs(options: &Options) -> Result<Self, Error> {
        options.require_pvs()?;
        Self::load(options.clone())
    }

    /// For experiments, whose settings and networks no option can name.
    pub fn with_puct(options: Options, settings: puct::Settings, network: Arc<Network<G>>) -> Self {
        let evaluator = AnyEvaluator::network(network, options.cpu);
        Self { options, parts: Parts::Puct(settings, evaluator) }
    }

    /// For PUCT with the caller's network.
    pub fn with_evaluator(
        options: Options,
        evaluator: Arc<dyn Evaluator<G>>,
    ) -> Result<Self, Error> {
        let options = Options { search: Algorithm::Puct, ..options.for_game::<G>()? };
        if options.weights.is_some() {
            return Err(Error::BadOption(
                "an engine takes weights or an evaluator, not both".into(),
            ));
        }
        if options.threads > 1 {
            let cause = "a search calls its evaluator from one thread; raise batch, not threads";
            return Err(Error::BadOption(cause.into()));
        }
        let evaluator = AnyEvaluator::custom(evaluator, options.parameters.batch as usize);
        Ok(Self { parts: Parts::Puct(options.puct_settings(), evaluator), options })
    }

    /// What PUCT is made from, for self-play, which looks inside the search.
    pub fn puct_parts(&self) -> Option<(puct::Settings, AnyEvaluator<G>)> {
        match &self.parts {
            Parts::Pvs(..) => None,
            Parts::Puct(settings, evaluator) => Some((*settings, evaluator.clone())),
        }
    }

    /// Names the weights.
    pub fn weights_id(&self) -> String {
        match &self.parts {
            Parts::Pvs(settings, _) => settings.weights.id(),
            Parts::Puct(_, evaluator) => evaluator.id().unwrap_or_default(),
        }
    }

    pub fn build(&self) -> Result<Engine<G>, Error> {
        let memory = Reservation::new(self.options.hash)
            .map_err(|cause| Error::classify(Error::BadOption, cause))?;
        let allocate = || -> anyhow::Result<_> {
            Ok(match self.parts.clone() {
                Parts::Pvs(settings, othello) => {
                    let settings =
                        pvs::Settings { parameters: self.options.parameters, ..settings };
                    Search::Pvs(Box::new(Pvs::new(settings)?), othello)
                }
                Parts::Puct(settings, evaluator) => {
                    Search::Puct(RootParallel::new(&evaluator, settings, self.options.threads)?)
                }
            })
        };
        let search = allocate().map_err(|cause| Error::classify(Error::BadOption, cause))?;
        let books = OpeningBooks::open(&self.options)?;
        let mut engine = Engine {
            factory: self.clone(),
            search,
            books,
            game_seed: None,
            full_clock: FullClock::default(),
            _memory: memory,
        };
        engine.forget();
        Ok(engine)
    }
}
