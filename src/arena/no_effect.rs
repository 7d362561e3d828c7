//! Finds the options that can make no difference to a player. A match with one of them would
//! measure something other than what was asked, such as an engine against itself.

use anyhow::{Result, bail};

use crate::engine::options::{GameName, Options, RefillName};
use crate::puct::MIN_SIMULATIONS_PER_THREAD;
use crate::search::parameters::{Parameter, Scope};

const PVS_OPTIONS: &[&str] = &["endgame", "tt", "aspiration", "probcut"];
const PUCT_OPTIONS: &[&str] =
    &["cpuct", "reuse", "refill", "outcomes", "widen", "late-sims", "late-points"];
const SPLENDOR_OPTIONS: &[&str] =
    &["refill", "outcomes", "widen", "late-sims", "late-points", "time-share"];
const BOOK_OPTIONS: &[&str] = &["book", "book-file", "user-book", "contempt"];
/// PUCT shares out Othello's clock as PVS does, but has no iterations and never runs over.
const CLOCK_PARAMETERS_OF_PUCT: &[&str] = &["time-opening", "time-ending"];
/// The limits of a search, of which a skill has its own.
pub const LIMITS: &[&str] = &["level", "depth", "endgame", "nodes", "sims", "movetime"];

/// What a player is asked to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    GamesOnClock,
    Games,
    /// It searches positions, and plays no move.
    Positions,
}

/// One of our own engines, and what it is used for.
#[derive(Clone, Copy)]
pub struct Usage<'a> {
    pub options: &'a Options,
    pub role: Role,
}

/// `Err` holds what an option lacks, in words that follow "it needs".
type Check = Result<(), String>;

fn need(is_met: bool, wanted: impl Into<String>) -> Check {
    if is_met { Ok(()) } else { Err(wanted.into()) }
}

impl Usage<'_> {
    /// Refuses an option or a parameter that makes no difference here, and says what it needs.
    pub fn require_effect(&self, name: &str) -> Result<()> {
        if let Err(wanted) = self.check(name) {
            bail!("{name} makes no difference here; it needs {wanted}");
        }
        Ok(())
    }

    fn check(&self, name: &str) -> Check {
        let scope = Parameter::named(name).map(|parameter| parameter.scope);
        self.check_game(name)?;
        if self.options.uses_puct() {
            self.check_puct(name, scope)?;
        } else {
            self.check_pvs(name, scope)?;
        }
        self.check_role(name)?;
        self.check_book_and_seed(name)?;
        self.check_node_limits(name)
    }

    fn check_game(&self, name: &str) -> Check {
        match self.options.game {
            GameName::Othello => need(!SPLENDOR_OPTIONS.contains(&name), "game=splendor"),
            GameName::Splendor => {
                let is_for_othello =
                    BOOK_OPTIONS.contains(&name) || CLOCK_PARAMETERS_OF_PUCT.contains(&name);
                need(!is_for_othello, "Othello")
            }
        }
    }

    fn check_role(&self, name: &str) -> Check {
        if name.starts_with("time-") {
            return need(self.role == Role::GamesOnClock, "games with a clock");
        }
        if BOOK_OPTIONS.contains(&name) || ["skill", "seed", "ponder"].contains(&name) {
            return need(self.role != Role::Positions, "games, and not single positions");
        }
        Ok(())
    }

    fn check_book_and_seed(&self, name: &str) -> Check {
        let options = self.options;
        let is_weakened = options.skill.handicap().is_some();
        if BOOK_OPTIONS.contains(&name) {
            need(!is_weakened, "skill=full")?;
            need(name == "book" || options.book, "book=on")?;
        }
        if name == "seed" {
            let is_random = is_weakened || options.book || options.game == GameName::Splendor;
            need(is_random, "a random choice, as of book=on, a skill or Splendor")?;
        }
        Ok(())
    }

    /// `nodes` and `sims` count the same thing, and the lower one holds.
    fn check_node_limits(&self, name: &str) -> Check {
        match (name, self.options.nodes, self.options.sims) {
            ("nodes", Some(nodes), Some(sims)) => need(nodes <= sims, "to be below sims"),
            ("sims", Some(nodes), Some(sims)) => need(sims <= nodes, "to be below nodes"),
            _ => Ok(()),
        }
    }

    fn check_pvs(&self, name: &str, scope: Option<Scope>) -> Check {
        let options = self.options;
        need(scope != Some(Scope::Puct) && !PUCT_OPTIONS.contains(&name), "search=puct")?;
        need(scope != Some(Scope::Threads) || options.threads > 1, "threads=2 or more")?;
        let is_selective =
            ["probcut-", "prune-", "smoothing"].iter().any(|start| name.starts_with(start));
        need(!is_selective || options.probcut, "probcut=on")?;
        need(!name.starts_with("aspiration-") || options.aspiration, "aspiration=on")?;
        need(!["hash", "look-ahead-depth"].contains(&name) || options.tt, "tt=on")?;

        let mut deepest = options.depth.map(|depth| depth.max(options.endgame));
        if let Some(handicap) = options.skill.handicap() {
            let depth = options.depth.map_or(handicap.depth, |depth| depth.min(handicap.depth));
            deepest = Some(2 * depth);
            need(name != "endgame", "skill=full")?;
            let is_capped = options.depth.is_some_and(|depth| depth >= handicap.depth);
            let wanted = format!("a higher skill, as this one stops at depth {}", handicap.depth);
            need(!(is_capped && ["level", "depth"].contains(&name)), wanted)?;
        }
        // After a level, even a small `endgame` undoes that of the level.
        if name == "endgame" && options.endgame > 0 && options.level.is_none() {
            let is_beyond_depth = options.depth.is_some_and(|depth| depth < options.endgame);
            need(is_beyond_depth, "a depth that is below it")?;
        }
        let least = self.least_depth(name, scope);
        need(deepest.is_none_or(|depth| depth >= least), format!("a depth of {least} or more"))
    }

    /// No search of a lesser depth reads this option of PVS.
    fn least_depth(&self, name: &str, scope: Option<Scope>) -> u32 {
        let parameters = &self.options.parameters;
        match name {
            "aspiration" | "aspiration-width" => parameters.aspiration_depth,
            "probcut-static" | "probcut-lean" | "look-ahead-depth" => 4,
            "midgame-safe" | "midgame-slope" | "midgame-replies" | "preview-ranker" => {
                parameters.ranker_alone + 1
            }
            "midgame-static" => 5,
            "midgame-stride" => parameters.midgame_static + 1,
            "solving-stride" => parameters.solving_static + 1,
            "preview-hopeless" => parameters.midgame_static.min(parameters.solving_static) + 1,
            "solving-static" | "solving-unprepared" => 8,
            "guide-alone" | "guide-alone-failing" | "split-solving" => 12,
            "split-midgame" | "split-failures" => 3,
            "tt" | "probcut" => 2,
            _ if scope == Some(Scope::Pvs) => 2,
            _ => 1,
        }
    }

    fn check_puct(&self, name: &str, scope: Option<Scope>) -> Check {
        let options = self.options;
        let is_for_pvs = PVS_OPTIONS.contains(&name)
            || name == "multipv"
            || (scope.is_some_and(|scope| scope != Scope::Puct)
                && !CLOCK_PARAMETERS_OF_PUCT.contains(&name));
        need(!is_for_pvs, "Othello with search=pvs")?;
        let is_capped = options.refill == RefillName::Capped;
        need(!["outcomes", "widen"].contains(&name) || is_capped, "refill=capped")?;
        need(name != "late-sims" || options.sims.is_some(), "sims")?;
        need(name != "late-points" || options.late_sims.is_some(), "late-sims")?;

        let mut most =
            options.limits().nodes.unwrap_or(u64::MAX).max(options.late_sims.unwrap_or(0));
        if let Some(handicap) = options.skill.handicap() {
            let limit = handicap.simulations;
            let wanted = format!("a higher skill, as this one stops at sims={limit}");
            need(most < limit || !["sims", "nodes"].contains(&name), wanted)?;
            most = most.min(limit);
        }
        let least = match name {
            "threads" => 2 * MIN_SIMULATIONS_PER_THREAD,
            "cpuct" | "cpuct-root" | "first-play" | "first-play-root" | "batch" => 2,
            _ => 1,
        };
        let is_default = name == "threads" && options.threads == 1;
        need(most >= least || is_default, format!("sims={least} or more"))
    }
}

/// Refuses an item of a SPEC that a later one undoes.
pub fn require_none_overridden(names: &[String]) -> Result<()> {
    for (place, name) in names.iter().enumerate() {
        let is_set_by_level = ["depth", "endgame"].contains(&name.as_str());
        let overrides = |later: &&String| *later == name || (is_set_by_level && *later == "level");
        if let Some(later) = names[place + 1..].iter().find(overrides) {
            bail!("{name} makes no difference here; the later {later} replaces it");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::options::spec_items;

    /// The refusal of the SPEC's first item.
    fn refusal(spec: &str, role: Role) -> Option<String> {
        let options = &spec.parse().unwrap();
        let name = &spec_items(spec).unwrap()[0].0;
        Usage { options, role }.require_effect(name).err().map(|cause| cause.to_string())
    }

    #[test]
    fn an_option_without_effect_is_refused_with_what_it_needs() {
        for (spec, wanted) in [
            ("time-opening=200,depth=2", "games with a clock"),
            ("time-solve=200,movetime=50", "games with a clock"),
            ("time-overtake=9,search=puct", "games with a clock"),
            ("cpuct=2", "search=puct"),
            ("batch=8", "search=puct"),
            ("probcut=off,search=puct", "Othello with search=pvs"),
            ("ranker-alone=2,game=splendor", "Othello with search=pvs"),
            ("refill=iid,search=puct", "game=splendor"),
            ("book=on,game=splendor", "Othello"),
            ("widen=4,refill=iid,game=splendor", "refill=capped"),
            ("late-sims=9,movetime=5,game=splendor", "sims"),
            ("late-points=9,sims=5,game=splendor", "late-sims"),
            ("threads=2,sims=100,game=splendor", "sims=512 or more"),
            ("cpuct=3,sims=1,game=splendor", "sims=2 or more"),
            ("sims=99,skill=club,game=splendor", "a higher skill, as this one stops at sims=16"),
            ("split-midgame=4", "threads=2 or more"),
            ("probcut-margin=50,probcut=off", "probcut=on"),
            ("smoothing=50,probcut=off", "probcut=on"),
            ("prune-margin=50,probcut=off", "probcut=on"),
            ("aspiration-width=50,depth=3", "a depth of 4 or more"),
            ("midgame-stride=2,level=4", "a depth of 16 or more"),
            ("endgame=20,nodes=1000", "a depth that is below it"),
            ("endgame=4,depth=6", "a depth that is below it"),
            ("depth=8,skill=club", "a higher skill, as this one stops at depth 2"),
            ("contempt=2", "book=on"),
            ("book=on,skill=novice", "skill=full"),
            ("seed=4,depth=3", "a random choice, as of book=on, a skill or Splendor"),
            ("nodes=500,sims=100", "to be below sims"),
        ] {
            let refusal = refusal(spec, Role::Games).unwrap_or_default();
            assert!(refusal.ends_with(&format!("it needs {wanted}")), "{spec}: {refusal}");
        }
        assert!(refusal("skill=club", Role::Positions).is_some());
        assert!(refusal("time-solve=50,search=puct", Role::GamesOnClock).is_some());
    }

    #[test]
    fn an_option_that_can_matter_is_taken() {
        for spec in [
            "time-opening=200",
            "time-opening=200,search=puct",
            "time-share=100,game=splendor",
            "tt=on,depth=4",
            "endgame=0,level=12",
            "endgame=14,depth=4",
            "aspiration-width=50,depth=2,endgame=12",
            "contempt=2,book=on",
            "depth=1,skill=expert",
            "threads=2,game=splendor",
            "widen=4,game=splendor",
        ] {
            assert_eq!(refusal(spec, Role::GamesOnClock), None, "{spec}");
        }
    }

    #[test]
    fn an_item_that_a_later_one_undoes_is_refused() {
        let check = |names: &[&str]| {
            require_none_overridden(&names.iter().map(|&name| name.into()).collect::<Vec<_>>())
        };
        assert!(check(&["level", "depth", "endgame"]).is_ok());
        assert!(check(&["depth", "level"]).is_err() && check(&["tt", "hash", "tt"]).is_err());
    }
}
