//! Any verb of the team: submit it, and print the reply.

use std::io::{IsTerminal, Read};
use std::path::Path;
use std::process::ExitCode;

use shogun_team::presence::Overview;
use shogun_team::verbs::orders::OrderArgs;
use shogun_team::verbs::skill::{SkillAction, SkillArgs};
use shogun_team::verbs::timeout;
use shogun_team::{Error, Reply, Result, Verb};

use super::wait;
use crate::context::Context;
use crate::output::note;
use crate::show;

/// Above the limit of every text and of a plan, so that theirs is the error that people see.
const MAX_STDIN_BYTES: u64 = 16 << 20;

pub fn run(mut verb: Verb, context: &Context) -> Result<ExitCode> {
    if let Verb::Skill(SkillArgs {
        action: SkillAction::Install(args),
    }) = verb
    {
        // It needs no team, since it is how somebody comes to start one.
        context.require_person()?;
        let installed = args.install(std::env::home_dir().as_deref())?;
        context
            .out
            .print(&installed, || Ok(show::skills(&installed)))?;
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(flag) = verb.text().filter(|text| is_a_mistyped_flag(text)) {
        return Err(Error::new(
            shogun_team::ErrorKind::Usage,
            format!("unexpected argument `{flag}`"),
        )
        .with_hint("see --help; if that is your text, put `--` before it"));
    }
    let team = context.team()?;
    if let Some(text) = verb.text().filter(|text| *text == "-") {
        *text = read_stdin()?;
    }
    let out = &context.out;
    if matches!(verb, Verb::Status(_)) && std::io::stdout().is_terminal() {
        Overview::wait_for_look(team.home());
    }
    // An order needs no git, so a sandbox that has none only goes without the remark.
    if matches!(&verb, Verb::Order(order) if order.project.is_none())
        && let Ok(Some(remark)) = team.uncommitted_note()
    {
        note(&remark);
    }
    match verb {
        // Printing comes first, so that mail which could not be shown stays unread.
        Verb::Inbox(args) => {
            args.run_showing(&team.as_caller(&context.caller()?)?, |mail| {
                out.print(mail, || Ok(show::mail(mail)))
            })?;
        }
        Verb::Wait(args) => {
            team.as_caller(&context.caller()?)?;
            return wait::run(&team, args.id, timeout(args.timeout)?, context);
        }
        Verb::Order(args) if args.wait => {
            let timeout = timeout(args.timeout)?;
            if let Reply::Order(order) = team.submit(context.request(OrderArgs {
                wait: false,
                ..args
            })?)? {
                note(&format!("Order {} went to {}.", order.id, order.manager));
                return wait::run(&team, order.id.into(), timeout, context);
            }
        }
        verb => show::reply(&team, &team.submit(context.request(verb)?)?, out)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// A text may start with a hyphen, as a list does, so the parser lets this through.
fn is_a_mistyped_flag(text: &str) -> bool {
    let is_word = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_ascii_lowercase() || c == '-')
    };
    text.strip_prefix("--").is_some_and(is_word)
        && std::env::args_os().all(|argument| argument != "--")
}

pub fn read_stdin() -> Result<String> {
    let origin = Path::new("standard input");
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(MAX_STDIN_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::at("read", origin))?;
    if bytes.len() as u64 > MAX_STDIN_BYTES {
        return Err(Error::refused(format!(
            "standard input is over {} MB",
            MAX_STDIN_BYTES >> 20
        ))
        .with_hint("put the bulk in a file, and name or attach that"));
    }
    Ok(shogun_store::decode_text(&bytes, origin)?.into_owned())
}
