//! Input past a limit, or that no real file holds, is refused by name.

#[cfg(target_os = "linux")]
#[test]
fn a_hash_past_the_address_limit_is_an_error_for_either_search() {
    for game in ["othello", "splendor"] {
        let script =
            format!("ulimit -v 1000000; exec \"$0\" --game {game} --hash 1200 < /dev/null");
        let mut shell = std::process::Command::new("sh");
        let run = shell.args(["-c", &script, crate::harness::BINARY]).output().unwrap();
        assert_eq!(run.status.code(), Some(1));
        assert!(String::from_utf8(run.stderr).unwrap().contains("cannot have a hash of 1200 MiB"));
    }
}
