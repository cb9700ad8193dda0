use std::sync::Arc;

use crate::launch::{self, Templates};
use crate::screen::Rules;
use crate::spec::Spec;
use crate::{Error, LaunchPlan, LaunchRequest, Reading, Result, Step};

/// One CLI, ready to launch and read. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Adapter(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    name: String,
    family: String,
    command: Vec<String>,
    tested: Option<String>,
    rules: Rules,
    spec: Spec,
}

impl Adapter {
    pub(crate) fn new(name: &str, family: &str, spec: Spec) -> Result<Self> {
        let line = spec.command.as_deref().unwrap_or(family);
        // A path with a space in it is one word, quoted or not.
        let command = if std::path::Path::new(line).is_file() {
            Some(vec![line.into()])
        } else {
            shlex::split(line)
        }
        .filter(|words| !words.is_empty())
        .ok_or_else(|| Error::description(name, "command", "is empty or has an open quote"))?;
        Ok(Self(Arc::new(Inner {
            name: name.into(),
            family: family.into(),
            command,
            tested: spec.tested.as_ref().map(ToString::to_string),
            rules: Rules::compile(name, &spec.screen)?,
            spec,
        })))
    }

    /// Its name in the catalog.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The CLI that it extends in the end, or its own name.
    pub fn family(&self) -> &str {
        &self.0.family
    }

    /// Its name for people.
    pub fn title(&self) -> &str {
        self.0.spec.title.as_deref().unwrap_or(self.name())
    }

    /// The program to run: a name to look up on `PATH`, or a path.
    pub fn program(&self) -> &str {
        &self.0.command[0]
    }

    /// The command that installs it.
    pub fn install(&self) -> Option<&str> {
        self.0.spec.install.as_deref()
    }

    /// The version that the description was tested against; `None` if it never was.
    pub fn tested(&self) -> Option<&str> {
        self.0.tested.as_deref()
    }

    /// Its strongest model, where one is known.
    pub fn strongest_model(&self) -> Option<&str> {
        self.0.spec.strongest_model.as_deref()
    }

    /// Whether it calls hooks. If not, its state comes from the screen alone.
    pub fn has_hooks(&self) -> bool {
        self.0.spec.hooks.is_some()
    }

    /// Whether it can run one turn with no terminal.
    pub fn has_headless(&self) -> bool {
        self.has_part("headless")
    }

    /// Whether it can go on with an earlier session.
    pub fn can_resume(&self) -> bool {
        self.has_part("resume")
    }

    /// Whether a launch gives it the instructions. If not, they must come with its first prompt.
    pub fn takes_instructions(&self) -> bool {
        self.has_part("instructions")
    }

    /// Works out the command, environment and files for a launch. Nothing is written.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a headless turn or a prompt that the CLI can't take,
    /// [`Error::Description`] for a wrong template, and [`Error::Settings`] if the person's own
    /// settings, which some CLIs' files start from, don't parse.
    pub fn plan(&self, request: &LaunchRequest) -> Result<LaunchPlan> {
        let lacks = |feature| {
            Err(Error::Unsupported {
                cli: self.name().into(),
                feature,
            })
        };
        if request.headless && !self.has_headless() {
            return lacks("headless mode");
        }
        if !request.headless && request.prompt.is_some() && !self.has_part("prompt") {
            return lacks("flag for a first prompt");
        }
        launch::plan(self.name(), &self.0.command, &self.0.spec, request)
    }

    /// Reads the output of `tmux capture-pane -p -e`.
    pub fn read_screen(&self, capture: &str) -> Reading {
        self.0.rules.read(capture)
    }

    /// What starts a fresh context, from an idle prompt. Empty if nothing does.
    pub fn reset(&self) -> &[Step] {
        &self.0.spec.reset
    }

    /// Whether [`Event::SessionStart`](crate::Event::SessionStart) follows a reset at once. If so,
    /// wait for it before the next prompt.
    pub fn reset_is_reported(&self) -> bool {
        self.0.spec.reset_is_reported
    }

    /// What makes it exit, from an idle prompt.
    pub fn exit(&self) -> &[Step] {
        &self.0.spec.exit
    }

    /// What ends a running turn. At an idle prompt the same keys may open a dialog.
    pub fn interrupt(&self) -> &[Step] {
        &self.0.spec.interrupt
    }

    /// What changes the model for this session only.
    ///
    /// `None` means that it must be launched again, with [`LaunchRequest::resume`]: some CLIs
    /// would save the choice in the person's settings.
    pub fn switch_model(&self, model: &str, effort: Option<&str>) -> Option<Vec<Step>> {
        let templates = Templates::new(serde_json::json!({ "model": model, "effort": effort }));
        let fill = |step: &Step| match step {
            Step::Submit(text) => templates.text(text).ok().map(Step::Submit),
            other => Some(other.clone()),
        };
        let steps: Vec<_> = self
            .0
            .spec
            .switch_model
            .iter()
            .map(fill)
            .collect::<Option<_>>()?;
        (!steps.is_empty()).then_some(steps)
    }

    pub(crate) fn is_shown_in(&self, capture: &str) -> bool {
        self.0.rules.has_signature(capture)
    }

    fn has_part(&self, name: &str) -> bool {
        self.0.spec.launch.iter().any(|(part, _)| part == name)
    }
}
