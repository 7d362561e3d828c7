//! Which options each command takes, and what it uses where they are not given.

use super::flags::CommandOptions;
use super::{bench, book, selfplay, train, tune};
use crate::arena::comparison;
use crate::review;

// Each group is a list of options' names. A group of parameters has the name of their scope.
const LIMITS: &str = "level depth nodes movetime sims";
const MACHINE: &str = "threads hash cpu weights";
const PVS: &str = "endgame tt aspiration probcut pvs-parameters";
const THREADS: &str = "thread-parameters";
const CLOCK: &str = "clock-parameters";
const PUCT: &str = "cpuct reuse refill outcomes widen puct-parameters";
const LATE_SIMULATIONS: &str = "late-sims late-points";
const BOOK_FILES: &str = "book-file user-book contempt";

/// `command` is the words after `reluca`, such as `train eval`. It is empty for the engine loop.
pub fn of(command: &str) -> CommandOptions {
    let takes = CommandOptions::taking;
    match command {
        // A client can change the search later, so the options of both apply.
        "" => takes(&["game search skill multipv ponder seed book", LIMITS, MACHINE, BOOK_FILES])
            .and(&[PVS, THREADS, CLOCK, PUCT, LATE_SIMULATIONS]),
        "serve" => takes(&["game search multipv seed", LIMITS, MACHINE, BOOK_FILES])
            .with_pvs(&[PVS, THREADS])
            .with_puct(&[PUCT, LATE_SIMULATIONS]),
        "board" => takes(&["seed book", LIMITS, MACHINE, BOOK_FILES, PVS, THREADS, CLOCK])
            .by_default("book=on,threads=all"),
        "play" => takes(&["game skill seed", LIMITS, MACHINE])
            .with_pvs(&["book", BOOK_FILES, PVS, THREADS])
            .with_puct(&[PUCT])
            .by_default("book=on")
            .without_limit("skill=casual"),
        "analyze" => takes(&["game", LIMITS, MACHINE])
            .with_pvs(&[PVS, THREADS])
            .with_puct(&["seed", PUCT])
            .without_limit(format!(
                "depth={},endgame={}",
                review::DEFAULT_DEPTH,
                review::DEFAULT_ENDGAME
            )),
        "solve" => takes(&["multipv", LIMITS, MACHINE, PVS, THREADS]),
        "problems" => takes(&["seed", MACHINE]),
        "explore" => takes(&[LIMITS, MACHINE, BOOK_FILES, PVS, THREADS])
            .without_limit(format!("level={}", book::DEFAULT_LEVEL)),
        "perft" => takes(&["cpu"]),
        "bench" => takes(&["game search hash cpu weights"])
            .with_pvs(&["level depth tt aspiration probcut pvs-parameters"])
            .with_puct(&["nodes sims seed", PUCT])
            .without_limit(format!("depth={},sims={}", bench::DEPTH, bench::SIMULATIONS)),
        "compare" => takes(&["multipv", LIMITS, MACHINE, PVS, THREADS])
            .without_limit(format!("depth={}", comparison::DEFAULT_DEPTH)),
        "match" | "tournament" => of_players(),
        "tune" => of_players().without_limit(format!(
            "nodes={},sims={}",
            tune::DEFAULT_NODES,
            tune::DEFAULT_SIMULATIONS
        )),
        "book" => takes(&[LIMITS, MACHINE, PVS, THREADS])
            .without_limit(format!("level={}", book::DEFAULT_LEVEL)),
        "book show" => takes(&[BOOK_FILES]),
        "selfplay" => takes(&["game search nodes sims hash cpu weights seed"])
            .with_pvs(&["level depth movetime threads", PVS, THREADS])
            .with_puct(&[PUCT])
            .by_default(format!("endgame={}", selfplay::DEFAULT_ENDGAME))
            .without_limit(format!(
                "depth={},sims={}",
                selfplay::DEFAULT_DEPTH,
                selfplay::DEFAULT_SIMULATIONS
            )),
        "train eval" => takes(&["cpu weights seed"]),
        "train check" => takes(&["cpu weights"]),
        "train probcut" => {
            takes(&["level depth endgame tt aspiration seed pvs-parameters", MACHINE, THREADS])
                .by_default(format!("endgame={}", train::DEFAULT_ENDGAME))
                .without_limit(format!("depth={}", train::DEFAULT_DEPTH))
        }
        "train guide" => takes(&["cpu seed"]),
        "train ranker" => takes(&["cpu weights seed"]),
        "train network" => takes(&["game weights seed"]),
        "train pipeline" => takes(&["game nodes sims hash cpu seed", PUCT])
            .without_limit(format!("sims={}", selfplay::DEFAULT_SIMULATIONS)),
        "experiment" => {
            takes(&["game cpu weights seed cpuct puct-parameters"]).by_default("game=splendor")
        }
        _ => takes(&[]),
    }
}

/// The options that a match gives to all its players.
fn of_players() -> CommandOptions {
    CommandOptions::taking(&["game search skill seed book", LIMITS, MACHINE, BOOK_FILES, CLOCK])
        .with_pvs(&[PVS, THREADS])
        .with_puct(&[PUCT, LATE_SIMULATIONS])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::options::{OPTIONS, Options};

    #[test]
    fn commands_name_real_options_and_their_defaults_parse() {
        let mut commands = vec![String::new()];
        for command in crate::cli::definition().get_subcommands() {
            let name = command.get_name();
            commands.push(name.to_owned());
            commands
                .extend(command.get_subcommands().map(|it| format!("{name} {}", it.get_name())));
        }
        for taken in commands.iter().map(|command| of(command)) {
            for name in taken.names().filter(|name| !name.ends_with("-parameters")) {
                assert!(OPTIONS.iter().any(|option| option.name == name), "{name}");
            }
            let usual: Options = taken.defaults.parse().unwrap();
            usual.with_spec(&taken.unlimited_defaults).unwrap();
        }
        assert!(OPTIONS.iter().all(|option| of("").names().any(|name| name == option.name)));
    }
}
