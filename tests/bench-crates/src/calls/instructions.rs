use std::fs;
use std::path::Path;

use anyhow::Result;
use shogun_instructions::{Compiler, Profile};

use crate::{Size, Table, time};

pub fn run(table: &mut Table, size: &Size, folder: &Path) -> Result<()> {
    fs::create_dir(folder.join("agents"))?;
    for number in 0..size.agents {
        fs::write(
            folder.join(format!("agents/a{number}.md")),
            "Keep it short.",
        )?;
    }
    let (mut compiler, profile) = (Compiler::new(), Profile::new("worker", ["work"], "claude"));
    let error = compiler.set_part("nobody", "").unwrap_err();
    time! {
        table;
        Profile::new("worker", ["work"], "claude");
        Compiler::new();
        Compiler::builtin_parts().count();
        compiler.read_dir(folder)?;
        compiler.set_part("all", "Run the tests.")?;
        compiler.part_names().count();
        compiler.compile(&profile)?;
        error.hint();
    }
    Ok(())
}
