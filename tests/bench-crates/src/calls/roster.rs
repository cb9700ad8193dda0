use std::path::Path;

use anyhow::Result;
use shogun_roster::{AgentId, Capability, ModelTier, Roster, Theme, Words};

use crate::{Size, Table, time};

pub fn run(table: &mut Table, size: &Size, folder: &Path) -> Result<()> {
    let (theme, source) = (
        Theme::builtin("samurai")?,
        Theme::builtin_source("samurai")?,
    );
    let members = theme.default_members(size.agents - 3);
    let (roster, words) = (
        Roster::new(&theme, members.clone())?,
        Words::new(&theme, "ja")?,
    );
    let (manager, last) = (roster.top_planner(), &roster.agents()[size.agents - 1]);
    let (error, values) = (roster.get("nobody").unwrap_err(), [("name", "karo")]);
    time! {
        table;
        Theme::builtin_names().count();
        Theme::builtin("samurai")?;
        Theme::builtin_source("samurai")?;
        Theme::from_yaml(source, folder)?;
        theme.role("karo")?;
        theme.role_for("ashigaru7");
        theme.worker_role();
        theme.default_members(size.agents);
        Roster::new(&theme, members.clone())?;
        roster.theme_name();
        roster.sessions();
        roster.agents();
        roster.with(Capability::Work).count();
        roster.find(&last.id);
        roster.get(&last.id)?;
        roster.commander();
        roster.top_planner();
        roster.superior(last);
        roster.manager(last);
        roster.reports(manager).count();
        roster.is_under(last, manager);
        roster.check_mail(manager, last)?;
        roster.contacts(manager).count();
        roster.require(last, Capability::Work)?;
        last.can(Capability::Work);
        last.capabilities();
        last.takes_tasks();
        AgentId::new("karo")?;
        last.id.as_str();
        Capability::Work.as_str();
        ModelTier::Strong.as_str();
        Words::new(&theme, "ja")?;
        Words::builtin("samurai", "ja")?;
        Words::match_locale(&theme, "ja_JP")?;
        Words::fill_text("Hello, {name}", &values);
        words.locale();
        words.find("dashboard.needs_you");
        words.get("dashboard.needs_you");
        words.fill("dashboard.needs_you", &values);
        words.iter().count();
        words.status("done");
        words.role_name("karo");
        words.agent_name(last);
        words.persona("karo");
        words.battle_cry(7);
        error.hint();
    }
    Ok(())
}
