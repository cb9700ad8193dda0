//! Pinned third-party programs, installed on first use into a cache that checkouts share.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

/// A program that tests run for real.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Claude Code, as `claude`.
    Claude,
    /// Codex, as `codex`.
    Codex,
    /// GitHub Copilot CLI, as `copilot`.
    Copilot,
    /// Kimi Code, as `kimi`.
    Kimi,
    /// OpenCode, as `opencode`.
    OpenCode,
    /// Gemini CLI, as `gemini`.
    Gemini,
    /// OpenClaw, as `openclaw`.
    OpenClaw,
    /// Hermes Agent, as `hermes`.
    Hermes,
    /// The Node.js that runs the npm packages, as `node`, with `npm` beside it.
    Node,
    /// The ntfy server, as `ntfy`.
    Ntfy,
    /// The NATS server, as `nats-server`, at the version that the system packages.
    Nats,
    /// The system's Chromium, as `chromium`, with Node to drive it.
    Chromium,
    /// A `python3` that can `import yaml`.
    PyYaml,
    /// A peer in the benchmark, as `hcom`.
    Hcom,
    /// A peer in the benchmark, as `clawteam`.
    ClawTeam,
}

enum Source {
    Npm(&'static str),
    /// An npm package whose install script is not needed, and would look at other installs.
    NpmWithoutScripts(&'static str),
    Pip(&'static str),
    Conda(&'static str),
    System,
    /// Installed by the system's package manager, under one of several names.
    Browser,
}

struct Pin {
    name: &'static str,
    version: &'static str,
    source: Source,
}

impl Tool {
    /// Every tool.
    pub const ALL: [Tool; 15] = [
        Tool::Claude,
        Tool::Codex,
        Tool::Copilot,
        Tool::Kimi,
        Tool::OpenCode,
        Tool::Gemini,
        Tool::OpenClaw,
        Tool::Hermes,
        Tool::Node,
        Tool::Ntfy,
        Tool::Nats,
        Tool::Chromium,
        Tool::PyYaml,
        Tool::Hcom,
        Tool::ClawTeam,
    ];

    fn pin(self) -> Pin {
        use Source::*;
        let (name, version, source) = match self {
            Tool::Claude => ("claude", "2.1.358", Npm("@anthropic-ai/claude-code")),
            Tool::Codex => ("codex", "0.177.4", Npm("@openai/codex")),
            Tool::Copilot => ("copilot", "1.0.102", Npm("@github/copilot")),
            Tool::Kimi => (
                "kimi",
                "2.11.1",
                NpmWithoutScripts("@moonshot-ai/kimi-code"),
            ),
            Tool::OpenCode => ("opencode", "1.19.5", Npm("opencode-ai")),
            Tool::Gemini => ("gemini", "0.72.0", Npm("@google/gemini-cli")),
            Tool::OpenClaw => ("openclaw", "2026.9.6", Npm("openclaw")),
            Tool::Hermes => ("hermes", "0.19.0", Pip("hermes-agent")),
            Tool::Node => ("node", "24.16.0", Conda("nodejs")),
            Tool::Ntfy => ("ntfy", "2.21.0", Conda("ntfy")),
            Tool::Nats => ("nats-server", "system", System),
            Tool::Chromium => ("chromium", "system", Browser),
            Tool::PyYaml => ("pyyaml", "6.0.2", Pip("PyYAML")),
            Tool::Hcom => ("hcom", "0.7.31", Pip("hcom")),
            Tool::ClawTeam => ("clawteam", "0.2.0", Pip("clawteam")),
        };
        Pin {
            name,
            version,
            source,
        }
    }

    /// The name of its command. For an agent CLI, this is also its name in Shogun's settings.
    pub fn command(self) -> &'static str {
        match self {
            Tool::PyYaml => "python3",
            other => other.pin().name,
        }
    }

    /// The pinned version.
    pub fn version(self) -> &'static str {
        self.pin().version
    }

    /// The path of its program, which is installed first if need be.
    ///
    /// Installs go to `$SHOGUN_TEST_CACHE`, by default `~/.cache/shogun-tests`. A sandbox has no
    /// network, so name there every tool that the test needs. Run an agent CLI only in a sandbox.
    ///
    /// # Panics
    /// If the install fails, saying what is missing.
    pub fn path(self) -> PathBuf {
        self.install()
            .unwrap_or_else(|error| panic!("cannot install {self:?} {}: {error:#}", self.version()))
    }

    pub(crate) fn needs_node(self) -> bool {
        matches!(
            self.pin().source,
            Source::Npm(_) | Source::NpmWithoutScripts(_) | Source::Browser
        )
    }

    fn install(self) -> Result<PathBuf> {
        let Pin {
            name,
            version,
            source,
        } = self.pin();
        let folder = format!("{name}-{version}");
        let programs = match source {
            Source::Npm(package) => {
                once(&folder, |to| npm(package, version, &[], to))?.join("node_modules/.bin")
            }
            Source::NpmWithoutScripts(package) => once(&folder, |to| {
                npm(package, version, &["--ignore-scripts"], to)
            })?
            .join("node_modules/.bin"),
            Source::Pip(package) => once(&folder, |to| pip(package, version, to))?.join("bin"),
            Source::Conda(package) => once(&folder, |to| conda(package, version, to))?.join("bin"),
            Source::Browser => {
                let names = [
                    "chromium",
                    "chromium-browser",
                    "google-chrome",
                    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
                ];
                return names
                    .into_iter()
                    .find_map(find_program)
                    .context("`.ci/setup` installs it");
            }
            Source::System => match find_program(name) {
                Some(program) => return Ok(program),
                None => once(&folder, |to| debian(name, to))?.join("usr/sbin"),
            },
        };
        Ok(programs.join(self.command()))
    }
}

impl FromStr for Tool {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Tool> {
        let names = Tool::ALL.map(|tool| tool.pin().name);
        match names.iter().position(|known| *known == name) {
            Some(index) => Ok(Tool::ALL[index]),
            None => bail!("no tool named `{name}`; there are {}", names.join(", ")),
        }
    }
}

pub(crate) const CACHE_VARIABLE: &str = "SHOGUN_TEST_CACHE";

pub(crate) fn cache() -> PathBuf {
    let cache = env::var_os(CACHE_VARIABLE)
        .map_or_else(|| user_home().join(".cache/shogun-tests"), PathBuf::from);
    std::path::absolute(cache).expect("the cache folder has a name")
}

fn user_home() -> PathBuf {
    env::home_dir().expect("the user has a home folder")
}

/// Looks on PATH, and in the `sbin` folders that an ordinary user's PATH leaves out.
pub(crate) fn find_program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path)
        .chain(["/usr/sbin", "/sbin"].map(PathBuf::from))
        .map(|folder| folder.join(name))
        .find(|program| program.is_file())
}

/// Fills a cache folder once, however many test processes ask for it at the same time.
fn once(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = cache();
    let folder = cache.join(name);
    let marker = folder.join(".installed");
    if marker.exists() {
        return Ok(folder);
    }
    fs::create_dir_all(&cache).with_context(|| format!("cannot create {}", cache.display()))?;
    let lock = File::create(cache.join(format!("{name}.lock")))?;
    lock.lock()?;
    if !marker.exists() {
        eprintln!("Installing {name} into {}", cache.display());
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fill(&folder)?;
        File::create(marker)?;
    }
    Ok(folder)
}

fn npm(package: &str, version: &str, flags: &[&str], to: &Path) -> Result<()> {
    let node = Tool::Node.install()?;
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = node
        .parent()
        .map(Path::to_owned)
        .into_iter()
        .chain(env::split_paths(&path));
    let mut npm = Command::new(node.with_file_name("npm"));
    npm.args(["install", "--no-audit", "--no-fund", "--prefix"])
        .arg(to)
        .arg(format!("{package}@{version}"))
        .args(flags)
        .env("PATH", env::join_paths(folders)?)
        // Install scripts must not find the user's own copy of the CLI or its settings.
        .env("HOME", to.join("install-home"))
        .env("npm_config_userconfig", user_home().join(".npmrc"))
        .env("npm_config_cache", user_home().join(".npm"));
    run(&mut npm)
}

fn pip(package: &str, version: &str, to: &Path) -> Result<()> {
    run(Command::new("python3").args(["-m", "venv"]).arg(to))
        .context("the tests need Python 3 with its venv module (Debian: python3-venv)")?;
    run(Command::new(to.join("bin/pip")).args([
        "install",
        "--quiet",
        &format!("{package}=={version}"),
    ]))
}

fn conda(package: &str, version: &str, to: &Path) -> Result<()> {
    let spec = format!("{package}=={version}");
    if let Some(micromamba) = find_program("micromamba") {
        return run(Command::new(micromamba)
            .args([
                "create",
                "--yes",
                "--quiet",
                "--channel",
                "conda-forge",
                &spec,
                "--prefix",
            ])
            .arg(to));
    }
    let rattler = once("rattler-0.28.0", |to| pip("py-rattler", "0.28.0", to))?;
    run(Command::new(rattler.join("bin/python3"))
        .args(["-c", include_str!("conda_install.py"), &spec])
        .arg(to))
    .context("installing micromamba may help")
}

/// Unpacks a Debian package, which needs no root.
fn debian(package: &str, to: &Path) -> Result<()> {
    fs::create_dir(to)?;
    let script = r#"apt-get download "$0" && dpkg-deb --extract ./*.deb ."#;
    run(Command::new("sh")
        .args(["-c", script, package])
        .current_dir(to))
    .with_context(|| format!("install {package} with the system's package manager"))
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let output = command
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "{program} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}
