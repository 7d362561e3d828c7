//! Options whose files have been read, from which each job builds its own engine.

use std::sync::Arc;

use super::books::OpeningBooks;
use super::options::Options;
use super::{Engine, Search};
use crate::Error;
use crate::games::{AsOthello, Playable};
use crate::memory::Reservation;
use crate::puct::network::Network;
use crate::puct::{self, RootParallel};
use crate::pvs::{self, Pvs};

#[derive(Clone)]
enum Parts<G: Playable> {
    Pvs(pvs::Settings, AsOthello<G>),
    Puct(puct::Settings, Arc<Network<G>>),
}

#[derive(Clone)]
pub struct Blueprint<G: Playable> {
    pub options: Options,
    parts: Parts<G>,
}

impl<G: Playable> Blueprint<G> {
    pub fn load(options: Options) -> Result<Self, Error> {
        let options = options.for_game::<G>()?;
        let parts = match G::OTHELLO.filter(|_| !options.uses_puct()) {
            Some(othello) => options.settings().map(|settings| Parts::Pvs(settings, othello)),
            None => options
                .network()
                .load()
                .map(|network| Parts::Puct(options.puct_settings(), network)),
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
        Self { options, parts: Parts::Puct(settings, network) }
    }

    /// Names the weights.
    pub fn weights_id(&self) -> String {
        match &self.parts {
            Parts::Pvs(settings, _) => settings.weights.id(),
            Parts::Puct(_, network) => network.id(),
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
                Parts::Puct(settings, network) => {
                    let Options { cpu, threads, .. } = self.options;
                    Search::Puct(RootParallel::new(&network, cpu, settings, threads)?)
                }
            })
        };
        let search = allocate().map_err(|cause| Error::classify(Error::BadOption, cause))?;
        let books = OpeningBooks::open(&self.options)?;
        let mut engine =
            Engine { blueprint: self.clone(), search, books, luck: None, _memory: memory };
        engine.forget();
        Ok(engine)
    }
}
