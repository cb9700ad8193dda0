//! Runs the calling test again, as a process that is cut off from the machine.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, thread};

use super::{Sandbox, logins, quote};
use crate::tools::{self, find_program};
use crate::{Tool, model};

const ROOT: &str = "SHOGUN_SANDBOX";
const PORT: &str = "SHOGUN_SANDBOX_PORT";
const CALL: &str = "SHOGUN_SANDBOX_CALL";

/// All of the machine's programs that a sandbox can name. A list, so no agent CLI can slip in.
const EVERYDAY_PROGRAMS: &str = "[ awk base64 basename bash cat chmod clear cmp cp cut date dd diff \
    dirname du echo env expr false find flock getconf git grep gzip head hostname id infocmp kill less ln \
    locale ls make mkdir mkfifo mktemp mv nohup od paste pgrep printenv printf ps pwd readlink realpath \
    rm rmdir script sed seq setsid sh sleep sort stat stty tail tar tee test timeout tmux touch tput tr \
    true tty uname uniq wc which whoami xargs yes";

/// Runs `body` in a fresh [`Sandbox`] that has `tools` on its PATH.
///
/// A process cannot clear its own environment or enter namespaces once it has threads, so the test
/// runs a second time in a child process, and `body` runs there only. Keep all of the test's work
/// inside `body`. A test may call this several times, and so may a program's `main`.
///
/// The scratch folder is removed afterwards, unless `SHOGUN_TEST_KEEP` is set.
///
/// # Panics
/// If a tool cannot be installed, or `body` panics. Every pane and log is printed first.
pub fn sealed(tools: &[Tool], body: impl FnOnce(&Sandbox)) {
    thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });
    let call = CALLS.replace(CALLS.get() + 1).to_string();
    let Some(root) = env::var_os(ROOT) else {
        return run_child(tools, &call);
    };
    if env::var(CALL).is_ok_and(|wanted| wanted == call) {
        let port = env::var(PORT)
            .ok()
            .and_then(|port| port.parse().ok())
            .expect("the parent chose a port");
        let root = PathBuf::from(root);
        body(&Sandbox::enter(&root, tools, port));
        File::create(root.join("passed")).expect("the scratch folder is writable");
        std::process::exit(0);
    }
}

pub(super) fn is_inside() -> bool {
    env::var_os(ROOT).is_some()
}

fn run_child(tools: &[Tool], call: &str) {
    // Not under /tmp, which Codex's sandbox leaves writable. Short, since sockets live in it.
    let scratch = tempfile::Builder::new()
        .prefix("shogun-")
        .disable_cleanup(env::var_os("SHOGUN_TEST_KEEP").is_some())
        .tempdir_in("/var/tmp")
        .expect("a scratch folder in /var/tmp");
    let root = scratch
        .path()
        .canonicalize()
        .expect("the scratch folder exists");
    furnish(&root, tools).expect("the scratch folder is writable");
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
        .and_then(|free| free.local_addr())
        .expect("a free port")
        .port();

    let mut line = namespaces(&root);
    line.push(
        env::current_exe()
            .expect("the test knows its own path")
            .into(),
    );
    let mut command = Command::new(&line[0]);
    command
        .args(&line[1..])
        .env_clear()
        .envs(environment(&root, tools, port));
    command
        .env(ROOT, &root)
        .env(PORT, port.to_string())
        .env(CALL, call)
        .stdin(Stdio::piped());
    let output = root.join("output");
    match thread::current().name() {
        Some("main") => command.args(env::args_os().skip(1)),
        Some(test) => {
            let file = File::create(&output).expect("the scratch folder is writable");
            command.args([
                "--exact",
                test,
                "--include-ignored",
                "--nocapture",
                "--quiet",
            ]);
            command
                .stdout(file.try_clone().expect("a second handle"))
                .stderr(file)
        }
        None => panic!("call `sealed` from the test's own thread"),
    };
    let mut child = command.spawn().expect("the test can start itself");
    // The child ends itself when this pipe closes, so a killed test leaves nothing behind.
    let _lifeline = child.stdin.take();
    let status = child.wait().expect("the child can be waited for");
    print!(
        "{}",
        String::from_utf8_lossy(&fs::read(output).unwrap_or_default())
    );
    assert!(
        root.join("passed").exists(),
        "the test failed in its sandbox, {} ({status})",
        root.display()
    );
}

/// The start of a command line that runs the rest with its own network, processes and `/tmp`.
/// Empty where the system allows no namespaces.
fn namespaces(root: &Path) -> Vec<OsString> {
    let wrapper = || {
        let unshare = find_program("unshare")?;
        let mut line = vec![unshare.clone().into_os_string()];
        let flags = [
            "--map-root-user",
            "--net",
            "--pid",
            "--mount-proc",
            "--kill-child",
        ];
        let shell = ["/bin/sh", "-c", include_str!("enter.sh"), "sandbox"];
        line.extend(flags.into_iter().chain(shell).map(OsString::from));
        line.extend(
            [
                find_program("ip")?,
                find_program("mount")?,
                unshare,
                root.join("mount"),
            ]
            .map(OsString::from),
        );
        let needed = [
            env::current_exe().ok()?,
            env::current_dir().ok()?,
            tools::cache(),
        ];
        let in_tmp = needed
            .iter()
            .filter(|path| path.exists())
            .filter_map(|path| path.strip_prefix("/tmp").ok()?.iter().next());
        line.extend(in_tmp.map(OsString::from).collect::<BTreeSet<_>>());
        line.push("--".into());
        let trial = Command::new(&line[0])
            .args(&line[1..])
            .arg("true")
            .output()
            .ok()?;
        trial.status.success().then_some(line)
    };
    wrapper().unwrap_or_else(|| {
        eprintln!("note: this system allows no namespaces, so the sandbox shares its network");
        Vec::new()
    })
}

fn furnish(root: &Path, tools: &[Tool]) -> std::io::Result<()> {
    for folder in ["bin", "home", "mount", "run", "tmp"] {
        fs::create_dir(root.join(folder))?;
        fs::set_permissions(root.join(folder), fs::Permissions::from_mode(0o700))?;
    }
    let bin = root.join("bin");
    for name in ["tmux", "git", "bash"] {
        assert!(
            find_program(name).is_some(),
            "the tests need {name}: install it with the system's package manager"
        );
    }
    for name in EVERYDAY_PROGRAMS.split_whitespace() {
        if let Some(program) = find_program(name) {
            symlink(program, bin.join(name))?;
        }
    }
    let node = tools.iter().any(|tool| tool.needs_node());
    for tool in Tool::ALL
        .into_iter()
        .filter(|tool| tools.contains(tool) || (node && *tool == Tool::Node))
    {
        let link = bin.join(tool.command());
        if tool == Tool::PyYaml {
            // Python finds its packages from the path that it was called by, so a link won't do.
            super::write_script(&link, &format!(r#"exec {} "$@""#, quote(&tool.path())));
        } else {
            symlink(tool.path(), link)?;
        }
    }
    // A login shell takes the machine's PATH from /etc/profile, and then reads this.
    fs::write(
        root.join("home/.profile"),
        format!("export PATH={}\n", quote(&bin)),
    )?;
    fs::write(
        root.join("home/.gitconfig"),
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
    )
}

fn environment(root: &Path, tools: &[Tool], port: u16) -> Vec<(OsString, OsString)> {
    let folders = [
        ("HOME", "home"),
        ("PATH", "bin"),
        ("SHELL", "bin/bash"),
        ("TMPDIR", "tmp"),
        ("CLAUDE_CODE_TMPDIR", "tmp"),
        ("TMUX_TMPDIR", "run"),
        ("XDG_RUNTIME_DIR", "run"),
    ];
    let locale = if cfg!(target_os = "macos") {
        "en_US.UTF-8"
    } else {
        "C.UTF-8"
    };
    let plain = [
        ("LANG", locale),
        ("TERM", "xterm-256color"),
        ("TZ", "UTC"),
        ("USER", "test"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
    ];
    let logins = tools
        .iter()
        .flat_map(|tool| logins::variables(*tool, &model::url(port)));
    let for_the_test = [
        "SHOGUN_TEST_",
        "INSTA_",
        "PROPTEST_",
        "RUST_BACKTRACE",
        "CARGO_MANIFEST_DIR",
        "LLVM_PROFILE_FILE",
    ];
    env::vars_os()
        .filter(|(name, _)| {
            for_the_test
                .iter()
                .any(|start| name.to_string_lossy().starts_with(start))
        })
        .chain([(tools::CACHE_VARIABLE.into(), tools::cache().into())])
        .chain(folders.map(|(name, folder)| (name.into(), root.join(folder).into())))
        .chain(plain.map(|(name, value)| (name.into(), value.into())))
        .chain(logins.map(|(name, value)| (name.into(), value.into())))
        .collect()
}
