//! The `shogun` command, built in this package so that its tests can name the binary.

fn main() -> std::process::ExitCode {
    shogun_cli::main()
}
