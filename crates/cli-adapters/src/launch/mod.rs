//! From a request and a description to a command line and files.

mod documents;
mod plan;
mod request;
mod templates;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value};

pub use plan::{FileContent, LaunchPlan, PlannedFile};
pub use request::{LaunchRequest, McpServer, Permissions};
pub(crate) use templates::Templates;

use crate::spec::{Part, PartForm, Scalar, Spec};
use crate::{Channel, Error, Result};

pub(crate) fn plan(
    cli: &str,
    command: &[String],
    spec: &Spec,
    request: &LaunchRequest,
) -> Result<LaunchPlan> {
    let mut templates = Templates::new(request.variables(spec));
    let mut draft = Draft::default();
    if !request.instructions.is_empty() {
        draft.files.insert(
            (request.instructions_file(), false),
            request.instructions.as_str().into(),
        );
    }
    for (name, form) in &spec.launch {
        let part = match form {
            PartForm::Args(args) => &Part {
                args: args.clone(),
                ..Part::default()
            },
            PartForm::Full(part) => part,
        };
        draft
            .add_part(name, part, &mut templates, request)
            .map_err(|cause| Error::description(cli, format!("launch.{name}"), cause))?;
    }
    draft.finish(cli, command, spec, request)
}

/// What the parts have given so far. Files are keyed by path and by whether that is in the workdir.
#[derive(Default)]
struct Draft {
    args: Vec<String>,
    last_args: Vec<String>,
    env: BTreeMap<String, String>,
    overrides: Value,
    files: BTreeMap<(PathBuf, bool), Value>,
    based_on: BTreeMap<PathBuf, PathBuf>,
    links: Vec<PlannedFile>,
    spool: Option<PathBuf>,
}

impl Draft {
    fn add_part(
        &mut self,
        name: &str,
        part: &Part,
        templates: &mut Templates,
        request: &LaunchRequest,
    ) -> Result<(), String> {
        let subject = match &part.each {
            Some(each) => templates.value(each)?,
            None => templates.variable(name).cloned().unwrap_or(true.into()),
        };
        let items = match subject {
            Value::Array(items) => items,
            Value::Null | Value::Bool(false) => Vec::new(),
            single => vec![single],
        };
        for item in items {
            templates.set_item(item);
            if part
                .when
                .as_deref()
                .map_or(Ok(true), |when| templates.holds(when))?
            {
                self.apply(part, templates, request)?;
            }
        }
        Ok(())
    }

    fn apply(
        &mut self,
        part: &Part,
        templates: &Templates,
        request: &LaunchRequest,
    ) -> Result<(), String> {
        let text = |scalar: &Scalar| templates.text(&scalar.to_string());
        let inside = |folder: &Path, name: &str| {
            let name = PathBuf::from(templates.text(name)?);
            if name
                .components()
                .all(|step| matches!(step, Component::Normal(_)))
            {
                Ok(folder.join(name))
            } else {
                Err(format!(
                    "`{}` is outside the folder that the file belongs in",
                    name.display()
                ))
            }
        };
        for (list, args) in [
            (&mut self.args, &part.args),
            (&mut self.last_args, &part.last_args),
        ] {
            for arg in args {
                list.push(text(arg)?);
            }
        }
        for (name, value) in &part.env {
            self.env.insert(name.clone(), text(value)?);
        }
        documents::merge(
            &mut self.overrides,
            templates.data(&part.overrides.clone().into())?,
        );
        for (folder, in_workdir, files, links) in [
            (&request.state_dir, false, &part.files, &part.links),
            (
                &request.workdir,
                true,
                &part.workdir_files,
                &part.workdir_links,
            ),
        ] {
            for (name, content) in files {
                let file = self
                    .files
                    .entry((inside(folder, name)?, in_workdir))
                    .or_default();
                match (file, templates.data(content)?) {
                    (Value::String(text), Value::String(more)) => text.push_str(&more),
                    (file, more) => documents::merge(file, more),
                }
            }
            for (name, target) in links {
                let content = FileContent::Link(templates.text(target)?.into());
                self.links.push(PlannedFile {
                    path: inside(folder, name)?,
                    content,
                    in_workdir,
                });
            }
        }
        for (name, base) in &part.based_on {
            let path = inside(&request.state_dir, name)?;
            self.files.entry((path.clone(), false)).or_default();
            self.based_on.insert(path, templates.text(base)?.into());
        }
        if let Some(name) = &part.spool {
            self.spool = Some(inside(&request.state_dir, name)?);
        }
        Ok(())
    }

    fn finish(
        self,
        cli: &str,
        command: &[String],
        spec: &Spec,
        request: &LaunchRequest,
    ) -> Result<LaunchPlan> {
        let invalid = |cause| Error::description(cli, "launch", cause);
        let mut argv = [command, &self.args].concat();
        for (key, value) in self.overrides.as_object().unwrap_or(&Map::new()) {
            argv.extend([
                "-c".into(),
                format!("{key}={}", documents::inline_toml(value).map_err(invalid)?),
            ]);
        }
        argv.extend(spec.args.iter().map(Scalar::to_string));
        argv.extend(request.args.iter().cloned().chain(self.last_args));

        // Parts go last: one that gives the CLI a home of its own has already built on the one
        // that the settings name.
        let mut env: BTreeMap<_, _> = spec
            .env
            .iter()
            .map(|(name, value)| (name.clone(), value.to_string()))
            .collect();
        env.extend(request.env.clone());
        env.extend(self.env);

        let mut files = self.links;
        for ((path, in_workdir), content) in self.files {
            let content = match self.based_on.get(&path) {
                Some(base) => documents::on_top_of(base, &path, content)?,
                None => content,
            };
            let text = documents::write(&path, content).map_err(invalid)?;
            files.push(PlannedFile {
                path,
                content: FileContent::Text(text),
                in_workdir,
            });
        }
        let unset_env = spec
            .unset_env
            .iter()
            .filter(|name| !env.contains_key(*name))
            .cloned()
            .collect();
        let channel = self.spool.map(Channel::Spool);
        Ok(LaunchPlan {
            argv,
            env,
            unset_env,
            files,
            channel,
            workdir: request.workdir.clone(),
        })
    }
}
