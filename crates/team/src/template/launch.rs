//! Making a home from a template.

use std::path::Path;

use serde_json::{Value, json};
use shogun_bloom_router::ModelSources;
use shogun_ledger::{NewOrder, NewTask, OrderId, Priority};
use shogun_roster::{Capability, Role, Sessions, Theme, Words};

use super::{Job, Member, Strategy, Template};
use crate::verbs::tasks::taker;
use crate::{Home, PERSON, Result, Schema, Settings, Team, YamlText};

/// Prompts written for ClawTeam quote its commands and tell agents to poll.
const FOREIGN_COMMANDS: &str = "This was written for another tool. Where it says to run `clawteam`, to poll or to \
    wait, use the `shogun` commands and end your turn instead.";

/// Ends the name of a CLI that a template's `command` defines.
const OWN_CLI: &str = "-cli";

/// What a template's team is to do, and on what.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Launch {
    /// What the team is to achieve, or - to read it from standard input
    #[arg(long, allow_hyphen_values = true)]
    pub goal: String,
    /// The team's name [default: the template's]
    #[arg(long, visible_alias = "team", value_name = "NAME")]
    pub name: Option<String>,
    /// The CLI of every agent, whatever the template says
    #[arg(long)]
    pub cli: Option<String>,
    /// The model of every agent, whatever the template says
    #[arg(long)]
    pub model: Option<String>,
    /// How agents that name no model get one
    #[arg(long, value_name = "STRATEGY")]
    pub model_strategy: Option<Strategy>,
}

impl Launch {
    /// The team's name, fit for a folder and a tmux session.
    pub fn team_name(&self, template: &Template) -> String {
        let name = self.name.as_deref().unwrap_or(template.name());
        let words: Vec<_> = name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        if words.is_empty() {
            "team".into()
        } else {
            words.join("-").chars().take(40).collect()
        }
    }
}

impl Template {
    /// Makes the template's team in a new home, gives it the goal as an order, and adds the tasks.
    ///
    /// `settings` is the text to start from: another team's, whose checks, permissions and CLIs
    /// then carry over, or just a `cli`.
    ///
    /// # Errors
    /// The home is taken, or the template makes no team or plan that can work. Nothing is left behind.
    pub fn launch(&self, home: Home, launch: &Launch, settings: &str) -> Result<(Team, OrderId)> {
        let name = launch.team_name(self);
        let launching = Launching {
            template: self,
            launch,
            name: &name,
        };
        Team::assemble(home, |draft| {
            let theme = Schema::modeline("theme") + &shogun_store::to_yaml(&launching.theme())?;
            shogun_store::replace(&draft.theme(), theme.as_bytes())?;
            let team = Team::create(
                draft.clone(),
                launching.settings(settings, &draft.settings())?.as_str(),
            )?;
            launching.give_order(&team)
        })
    }
}

struct Launching<'a> {
    template: &'a Template,
    launch: &'a Launch,
    name: &'a str,
}

impl Launching<'_> {
    fn theme(&self) -> Theme {
        let outline = &self.template.template;
        let roles = self
            .template
            .members()
            .enumerate()
            .map(|(place, member)| Role {
                name: member.name.to_string(),
                can: match place {
                    0 if outline.agents.is_empty() => {
                        vec![Capability::Command, Capability::Plan, Capability::Work]
                    }
                    0 => vec![Capability::Command, Capability::Plan, Capability::Review],
                    _ => vec![Capability::Work],
                },
                reports_to: (place > 0).then(|| outline.leader.name.to_string()),
                talks_to: Vec::new(),
                count: None,
                model_tier: None,
            });
        let titles = self
            .template
            .members()
            .filter_map(|member| Some((format!("role.{}", member.name), member.kind.clone()?)));
        Theme {
            name: self.name.to_owned(),
            description: outline.description.clone(),
            locale: "en".into(),
            sessions: Sessions {
                commander: format!("{}-lead", self.name),
                team: self.name.to_owned(),
            },
            roles: roles.collect(),
            words: [("en".to_owned(), titles.collect())].into(),
        }
    }

    fn settings(&self, base: &str, path: &Path) -> Result<YamlText> {
        let outline = &self.template.template;
        let mut text = YamlText::new(base.to_owned(), path)?;
        // Two teams on one topic would both obey every order from the phone.
        for key in ["theme", "agents", "ntfy_topic"] {
            text.remove(&[key])?;
        }
        let usual = match &self.launch.cli {
            Some(cli) => Some(cli.clone()),
            None => self.cli_for(&outline.command, self.name, &mut text)?,
        };
        if let Some(cli) = usual.filter(|cli| text.get(&["cli"]) != Some(&cli.as_str().into())) {
            text.set(&["cli"], cli)?;
        }
        if let Some(backend) = &outline.backend {
            text.set(&["backend"], backend.as_str())?;
        }
        if let Some(most) = outline.max_agents {
            text.set(&["max_agents"], most)?;
        }
        if outline.agents.len() > 1 {
            text.add(&["instruction_parts"], "flocking")?;
        }
        let agents = self
            .template
            .members()
            .map(|member| self.agent(member, &mut text, path))
            .collect::<Result<Value>>()?;
        text.set(&["agents"], agents)?;
        Ok(text)
    }

    fn agent(&self, member: &Member, text: &mut YamlText, path: &Path) -> Result<Value> {
        let (outline, id) = (&self.template.template, member.name.as_str());
        let cli = if self.launch.cli.is_some() {
            None
        } else {
            self.cli_for(&member.command, id, text)?
        };
        let mut settings: Settings = shogun_store::from_yaml(text.as_str(), path)?;
        // The same program with other arguments has the same models.
        let family = |cli: &String| {
            let base = text.get(&["clis", cli, "extends"]).and_then(Value::as_str);
            base.filter(|_| cli.ends_with(OWN_CLI))
                .unwrap_or(cli)
                .to_owned()
        };
        settings.cli = family(&settings.cli);
        let automatic =
            self.launch.model_strategy.or(outline.model_strategy) == Some(Strategy::Auto);
        let sources = ModelSources {
            flag: self.launch.model.as_deref(),
            agent: member.model.as_deref(),
            tier: member.model_tier.map(|tier| tier.as_str()),
            auto_kind: automatic.then(|| member.kind.as_deref().unwrap_or_default()),
            template: outline.model.as_deref(),
            default: None,
        };
        let model = settings
            .resolve_model(
                sources,
                &family(cli.as_ref().unwrap_or(&settings.cli)),
                &settings.models()?,
            )
            .model;
        let mut agent = json!({
            "id": id,
            "cli": cli,
            "model": model,
            "mission": self.prompt(member).filter(|_| !self.starts_on_its_prompt(member)),
            "intent": self.fill_some(&member.intent, id),
            "end_state": self.fill_some(&member.end_state, id),
            "constraints": self.fill_all(&member.constraints, id),
        });
        agent
            .as_object_mut()
            .into_iter()
            .for_each(|keys| keys.retain(|_, value| !value.is_null() && *value != json!([])));
        Ok(agent)
    }

    /// The CLI that a command line means. One with its own path or arguments is added to `clis`.
    fn cli_for(
        &self,
        command: &[String],
        owner: &str,
        text: &mut YamlText,
    ) -> Result<Option<String>> {
        let Some((program, args)) = command.split_first() else {
            return Ok(None);
        };
        let base = Path::new(program)
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or(program);
        let known = shogun_cli_adapters::Catalog::BUILT_IN.contains(&base)
            || text.get(&["clis", base]).is_some();
        if known && base == program && args.is_empty() {
            return Ok(Some(program.clone()));
        }
        let name = owner.to_ascii_lowercase() + OWN_CLI;
        let mut cli = json!({ "command": program, "args": args });
        if known {
            cli["extends"] = base.into();
        }
        text.set(&["clis", &name], cli)?;
        Ok(Some(name))
    }

    fn give_order(&self, team: &Team) -> Result<OrderId> {
        let outline = &self.template.template;
        let leader = outline.leader.name.as_str();
        let (closing, jobs): (Vec<_>, Vec<_>) = outline
            .tasks
            .iter()
            .partition(|job| job.is_owned_by(&outline.leader));
        let mut text = self.launch.goal.clone();
        for job in closing
            .into_iter()
            .filter(|_| !text.trim().is_empty())
            .collect::<Vec<_>>()
        {
            text += &format!(
                "\n\nFor {leader}, before closing: {}",
                self.task(job).description
            );
        }

        let prompted = outline
            .agents
            .iter()
            .filter(|member| self.starts_on_its_prompt(member))
            .filter_map(|member| {
                let name = Some(member.name.to_string());
                Some(NewTask {
                    name: name.clone(),
                    assignee: name,
                    ..NewTask::new(self.prompt(member)?)
                })
            });
        let mut tasks: Vec<_> = jobs
            .into_iter()
            .map(|job| self.task(job))
            .chain(prompted)
            .collect();
        for assignee in tasks.iter_mut().filter_map(|task| task.assignee.as_mut()) {
            *assignee = taker(team, assignee)?.to_owned();
        }
        // ClawTeam lets subjects repeat; the repeats are told apart by their place.
        let mut seen = std::collections::HashSet::new();
        for (place, name) in (1..)
            .zip(&mut tasks)
            .filter_map(|(place, task)| Some((place, task.name.as_mut()?)))
        {
            if !seen.insert(name.clone()) {
                *name += &format!(" ({place})");
            }
        }

        let mut change = team.begin(PERSON)?;
        let order = change.add_order(NewOrder {
            text,
            manager: leader.to_owned(),
            priority: Priority::default(),
            ..NewOrder::default()
        })?;
        if !tasks.is_empty() {
            change.add_tasks(Some(order), leader, tasks)?;
        }
        change.commit()?;
        Ok(order)
    }

    fn task(&self, job: &Job) -> NewTask {
        let owner = job.owner.as_deref().filter(|owner| !owner.is_empty());
        let agent = owner.unwrap_or_default();
        let description = job
            .description
            .as_ref()
            .filter(|text| !text.trim().is_empty());
        let description = description.map_or_else(
            || job.subject.clone(),
            |text| format!("{}: {text}", job.subject),
        );
        NewTask {
            name: Some(job.subject.clone()),
            bloom: job.bloom.map(u8::from),
            blocked_by: job.blocked_by.clone(),
            assignee: owner.map(str::to_owned),
            priority: job.priority,
            acceptance: self.fill_all(&job.acceptance, agent),
            files: job.files.clone(),
            intent: self.fill_some(&job.intent, agent),
            end_state: self.fill_some(&job.end_state, agent),
            constraints: self.fill_all(&job.constraints, agent),
            ..NewTask::new(self.fill(&description, agent))
        }
    }

    /// In ClawTeam every worker starts on its prompt, with or without a task on the board.
    fn starts_on_its_prompt(&self, member: &Member) -> bool {
        let outline = &self.template.template;
        let has_work =
            |job: &Job| job.is_owned_by(member) || job.owner.as_deref().is_none_or(str::is_empty);
        member.name != outline.leader.name && !outline.tasks.iter().any(has_work)
    }

    fn prompt(&self, member: &Member) -> Option<String> {
        let written = member
            .task
            .as_deref()
            .map(str::trim)
            .filter(|text| !text.is_empty())?;
        let prompt = self.fill(written, member.name.as_str());
        Some(if written.contains("clawteam") {
            format!("{prompt}\n\n{FOREIGN_COMMANDS}")
        } else {
            prompt
        })
    }

    fn fill(&self, text: &str, agent: &str) -> String {
        Words::fill_text(
            text,
            &[
                ("goal", &self.launch.goal),
                ("team_name", self.name),
                ("agent_name", agent),
            ],
        )
    }

    fn fill_some(&self, text: &Option<String>, agent: &str) -> Option<String> {
        text.as_ref().map(|text| self.fill(text, agent))
    }

    fn fill_all(&self, texts: &[String], agent: &str) -> Vec<String> {
        texts.iter().map(|text| self.fill(text, agent)).collect()
    }
}

impl Job {
    fn is_owned_by(&self, member: &Member) -> bool {
        self.owner
            .as_ref()
            .is_some_and(|owner| owner.eq_ignore_ascii_case(member.name.as_str()))
    }
}
