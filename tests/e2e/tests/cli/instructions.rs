//! What agents are told: its size, and that it is true of the real command line.

use shogun_team::ledger::Plan;
use shogun_team::{Caller, Home, Init, Launch, Team, Template, Verb};

use crate::support::Project;

const MAX_BYTES: usize = 6000;

/// Every built-in theme in every locale, and every built-in template.
fn teams(project: &Project) -> Vec<Team> {
    let home = |name: String| Home::at(project.path().join(name));
    let mut teams = Vec::new();
    for (theme, locale) in ["samurai", "thai"]
        .into_iter()
        .flat_map(|theme| ["en", "ja", "th"].map(|locale| (theme, locale)))
    {
        let init = Init {
            theme: Some(theme.into()),
            locale: Some(locale.into()),
            ..Init::default()
        };
        teams.push(Team::draft(home(format!("{theme}-{locale}")), &init).unwrap());
    }
    for name in Template::names(&[]) {
        let launch = Launch {
            goal: "A goal".into(),
            ..Launch::default()
        };
        teams.push(
            Template::find(&name, &[])
                .unwrap()
                .launch(home(name), &launch, "")
                .unwrap()
                .0,
        );
    }
    teams
}

#[test]
fn every_role_fits_in_six_kilobytes() {
    for team in teams(&Project::empty()) {
        for (agent, cli) in team
            .roster()
            .agents()
            .iter()
            .flat_map(|agent| ["claude", "codex", "kimi"].map(|cli| (agent, cli)))
        {
            let size = team.instructions(agent, cli).unwrap().len();
            assert!(
                size <= MAX_BYTES,
                "{} of {} on {cli}: {size}",
                agent.id,
                team.roster().theme_name()
            );
        }
    }
}

#[test]
fn every_quoted_command_parses_and_is_open_to_its_reader() {
    let parser = shogun_cli::command();
    let mut checked = 0;
    for team in teams(&Project::empty()) {
        for agent in team.roster().agents() {
            let text = team.instructions(agent, "claude").unwrap();
            for quoted in text
                .split('`')
                .skip(1)
                .step_by(2)
                .filter(|code| code.starts_with("shogun "))
            {
                let words = shlex::split(quoted)
                    .expect(quoted)
                    .into_iter()
                    .map(|word| match word.as_str() {
                        "ORDER" => "o1".to_owned(),
                        "TASK" => "t1".to_owned(),
                        "ID" if quoted.contains(" answer ") || quoted.contains(" pass ") => {
                            "d1".to_owned()
                        }
                        "ID" => "t1".to_owned(),
                        _ => word,
                    });
                let words: Vec<_> = words.collect();
                parser
                    .clone()
                    .try_get_matches_from(&words)
                    .unwrap_or_else(|error| panic!("{quoted}\n{error}"));
                let verb = Verb::ALL
                    .iter()
                    .find(|verb| verb.name == words[1])
                    .expect(quoted);
                let call = team
                    .as_caller(&Caller::Agent(agent.id.to_string()))
                    .unwrap();
                call.require(verb.access)
                    .unwrap_or_else(|error| panic!("{quoted}\n{error}"));
                if verb.name == "plan" {
                    assert_eq!(
                        Plan::parse(&words[3], "the example".as_ref())
                            .unwrap()
                            .tasks
                            .len(),
                        2
                    );
                }
                checked += 1;
            }
        }
    }
    assert!(checked > 500, "only {checked} commands were found");
}

#[test]
fn the_flags_that_workers_are_told_of_are_taken_in_one_call() {
    let project = Project::with("");
    let text = project
        .run(&["instructions", "--role", "ashigaru", "--cli", "codex"])
        .ok();
    let flags = text
        .split('`')
        .filter(|code| code.starts_with("--"))
        .flat_map(|code| shlex::split(code).unwrap());
    let flags: Vec<_> = flags.collect();
    assert_eq!(flags.len(), 6, "{flags:?}");
    project.write("FILE", "A long report");
    project.run(&["task", "Work"]).ok();
    let args: Vec<_> = ["done", "t1", "Done", "--confidence", "0.4"]
        .into_iter()
        .chain(flags.iter().map(String::as_str))
        .collect();
    project.run_as("ashigaru1", &args).ok();
    assert!(
        project
            .letter("gunshi", "review_request")
            .contains("LOW CONFIDENCE")
    );
}

#[test]
fn check_fails_when_built_instructions_have_drifted() {
    let project = Project::with("");
    let check = || project.run(&["instructions", "build", "--check"]);
    check().refused();
    project.run(&["instructions", "build"]).ok();
    check().ok();

    project.write(
        ".shogun/config/instructions/roles/karo.md",
        "Never plan on a Friday.",
    );
    let drift = check().refused();
    assert!(
        drift.contains("codex/karo.md") && !drift.contains("gunshi.md"),
        "{drift}"
    );
    project.run(&["instructions", "build"]).ok();
    assert!(
        project
            .read(".shogun/instructions/codex/karo.md")
            .ends_with("Never plan on a Friday.\n")
    );

    project.write(".shogun/instructions/claude/shogun.md", "Edited by hand");
    assert!(check().refused().contains("claude/shogun.md"));
}
