//! The `reluca` command.

fn main() -> std::process::ExitCode {
    reluca::main()
}
