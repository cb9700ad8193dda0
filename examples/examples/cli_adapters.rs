//! Runs one unattended turn of an agent CLI in this folder, and counts its tokens.
//!
//! `cargo run -p shogun-examples --example cli_adapters -- CLI PROMPT [ALLOWED COMMAND]...`
//!
//! The program is its own hook: the CLI calls it back before each tool and at the end of the turn.

use std::error::Error;
use std::io::Read;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use shogun_cli_adapters::{Catalog, Event, Hook, LaunchRequest, Reply, UsageCursor, UsageLog};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let args: Vec<_> = env::args().skip(1).collect();
    match args.as_slice() {
        [word, state_dir, hook_args @ ..] if word == "hook" => {
            answer_hook(Path::new(state_dir), hook_args)
        }
        [cli, prompt, allow @ ..] => run_turn(cli, prompt, allow),
        _ => Err(format!(
            "give a prompt after one of {}",
            Catalog::BUILT_IN.join(", ")
        )
        .into()),
    }
}

fn run_turn(cli: &str, prompt: &str, allow: &[String]) -> Result<ExitCode, Box<dyn Error>> {
    let state_dir = tempfile::tempdir()?;
    let text = |path: &Path| path.display().to_string();
    let plan = Catalog::default().get(cli)?.plan(&LaunchRequest {
        instructions: "Answer in one paragraph.".into(),
        hook_command: vec![
            text(&env::current_exe()?),
            "hook".into(),
            text(state_dir.path()),
        ],
        allow: allow.to_vec(),
        prompt: Some(prompt.into()),
        headless: true,
        user_env: env::vars().collect(),
        ..LaunchRequest::new("example", env::current_dir()?, state_dir.path())
    })?;
    plan.write()?;

    let mut command = Command::new(&plan.argv[0]);
    for name in &plan.unset_env {
        command.env_remove(name);
    }
    let status = command
        .args(&plan.argv[1..])
        .envs(&plan.env)
        .stdin(Stdio::null())
        .status();
    for file in plan.workdir_files() {
        fs::remove_file(file)?;
    }

    if let Ok(json) = fs::read(state_dir.path().join("usage.json")) {
        let log: UsageLog = serde_json::from_slice(&json)?;
        for call in log.read(&mut UsageCursor::default())?.calls {
            println!("{}: {} tokens", call.model, call.tokens.total());
        }
    }
    Ok(if status?.success() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn answer_hook(state_dir: &Path, args: &[String]) -> Result<ExitCode, Box<dyn Error>> {
    let mut payload = Vec::new();
    std::io::stdin().read_to_end(&mut payload)?;
    let hook = Hook::parse(args, &payload, |name| env::var(name).ok())?;
    if let Some(log) = &hook.usage {
        fs::write(state_dir.join("usage.json"), serde_json::to_vec(log)?)?;
    }
    let output = hook.reply(&match &hook.event {
        Event::BeforeTool {
            command: Some(line),
            ..
        } if line.contains("git push") => Reply::Deny("Nothing leaves this machine.".into()),
        _ => Reply::Nothing,
    });
    print!("{}", output.stdout);
    eprint!("{}", output.stderr);
    Ok(output.exit_code.into())
}
