//! The `shogun` command.

fn main() -> std::process::ExitCode {
    shogun_cli::main()
}
