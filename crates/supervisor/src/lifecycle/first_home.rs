//! The home that `up` makes when there is none.

use shogun_cli_adapters::Catalog;
use shogun_roster::Capability;
use shogun_team::{Error, Home, Init, Result, Team};

use crate::Host;

/// The team that [`init_team`] would make, without writing anything.
///
/// Unless `init` names a CLI, the leaders get the best supported one that is installed, and the
/// workers are dealt out over all that are.
///
/// # Errors
/// No agent CLI is installed, or `init` makes no team that can work.
pub fn draft_team(home: Home, init: &Init, host: &Host) -> Result<Team> {
    if init.cli.is_some() {
        return Team::draft(home, init);
    }
    let catalog = Catalog::default();
    // A program's name is nearly always its CLI's, which spares parsing the others' descriptions.
    let installed = Catalog::BUILT_IN
        .iter()
        .copied()
        .filter(|name| host.find(name).is_some());
    let is_tested = |name: &&str| {
        catalog
            .get(name)
            .is_ok_and(|adapter| adapter.tested().is_some())
    };
    let found: Vec<&str> = installed.filter(is_tested).collect();
    let Some(&first) = found.first() else {
        let installs = Catalog::BUILT_IN.iter().take(4).filter_map(|name| {
            let adapter = catalog.get(name).ok()?;
            Some(format!("\n  {}: {}", adapter.title(), adapter.install()?))
        });
        return Err(
            Error::refused("no agent CLI is installed").with_hint(format!(
                "`shogun demo` needs none. For a real team, install one:{}",
                installs.collect::<String>()
            )),
        );
    };
    let team = Team::draft(
        home.clone(),
        &Init {
            cli: Some(first.into()),
            ..init.clone()
        },
    )?;
    let mut settings = team.settings().clone();
    let is_worker = |id| {
        team.roster()
            .find(id)
            .is_some_and(|agent| agent.can(Capability::Work))
    };
    let workers = settings
        .agents
        .iter_mut()
        .filter(|agent| is_worker(agent.id.clone()));
    for (worker, &cli) in workers
        .zip(found.iter().cycle())
        .filter(|(_, cli)| **cli != first)
    {
        worker.cli = Some(cli.into());
    }
    Team::with_settings(home, settings)
}

/// Writes the home of a team that [`draft_team`] made from `init`.
///
/// # Errors
/// There is a team there already, or the folder can't be written.
pub fn init_team(draft: &Team, init: &Init) -> Result<Team> {
    let (home, settings) = (draft.home(), draft.settings());
    Team::init(
        home.clone(),
        &Init {
            cli: Some(settings.cli.clone()),
            ..init.clone()
        },
    )?;
    home.edit_settings(|text| {
        let mut own = settings.agents.iter().filter(|agent| agent.cli.is_some());
        own.try_for_each(|agent| text.set(&["agents", agent.id.as_str(), "cli"], &agent.cli))
    })
}
