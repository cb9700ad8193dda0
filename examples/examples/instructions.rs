//! Compiles instructions for a role of one's own, with the parts in a folder laid over the
//! built-in ones.
//!
//! `cargo run -p shogun-examples --example instructions -- [FOLDER]`

use shogun_instructions::{Compiler, Profile};

fn main() -> Result<(), shogun_instructions::Error> {
    let mut compiler = Compiler::new();
    compiler.set_part(
        "roles/editor",
        "## House style\n\nShort sentences. No jargon.",
    )?;
    if let Some(folder) = std::env::args_os().nth(1) {
        compiler.read_dir(folder.as_ref())?;
    }

    let editor = Profile {
        title: "Copy editor".to_owned(),
        persona: "You are a kind but exacting editor.".to_owned(),
        superior: "publisher".to_owned(),
        optional: vec!["flocking".to_owned()],
        ..Profile::new("editor", ["review"], "codex")
    };
    print!("{}", compiler.compile(&editor)?);
    Ok(())
}
