//! Reading what a player types, and whether their terminal has colours.

use std::io::{self, BufRead, Read, Write};

use anyhow::Result;

use crate::platform;

/// Far more than anyone types.
const MAX_LINE_BYTES: u64 = 4096;

/// The next line that has anything, in lower case. `None` at the end of the input.
pub fn ask(prompt: &str) -> Result<Option<String>> {
    loop {
        let mut stdout = io::stdout();
        write!(stdout, "{prompt}> ").and_then(|()| stdout.flush())?;
        let mut line = Vec::new();
        if io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
            return say!("").map(|()| None);
        }
        match String::from_utf8_lossy(&line).trim().to_ascii_lowercase().as_str() {
            "" => {}
            "quit" | "q" | "exit" | "resign" => return Ok(None),
            line => return Ok(Some(line.to_owned())),
        }
    }
}

pub fn has_colours() -> bool {
    let variable = |name| std::env::var(name).unwrap_or_default();
    variable("NO_COLOR").is_empty() && variable("TERM") != "dumb" && platform::enable_colours()
}
