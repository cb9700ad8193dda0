//! The driver against a real, private tmux server with an awkward configuration.

use std::{
    collections::BTreeSet,
    fs,
    path::PathBuf,
    process::Command,
    sync::mpsc,
    time::{Duration, Instant},
};

use shogun_tmux_driver::{Error, Grid, Owner, PaneId, PaneSpec, Process, Program, Tmux};

const AWKWARD: &str =
    r#"-x ~ $HOME $(id) `id` "q" 'q' \n \ #{pid} #(id) #[fg=red] ## %if { 侍 ไทย 🐸 ;"#;
const PATIENCE: Duration = Duration::from_secs(60);

struct Server {
    scratch: tempfile::TempDir,
    folder: PathBuf,
    tmux: Tmux,
    owner: Owner,
}

impl Server {
    fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch
            .path()
            .canonicalize()
            .unwrap()
            .join("my #{S} #[x] $proj;");
        fs::create_dir(&folder).unwrap();
        let tmux = Tmux::new()
            .socket_path(scratch.path().join("socket"))
            .config(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hostile.conf"));
        Self {
            owner: tmux.owner("mine"),
            scratch,
            folder,
            tmux,
        }
    }

    fn raw(&self, arguments: &[&str]) -> String {
        let mut command = Command::new("tmux");
        command
            .arg("-uS")
            .arg(self.scratch.path().join("socket"))
            .args(arguments);
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    }

    fn shell(&self, name: &str, script: &str) -> PaneSpec {
        PaneSpec::new(name, Program::new(["sh", "-c", script], &self.folder))
    }

    fn open(&self, specs: &[PaneSpec]) -> Vec<PaneId> {
        self.owner.open(&Grid::new("team", "grid"), specs).unwrap()
    }

    fn idlers(&self, count: usize) -> Vec<PaneSpec> {
        (0..count)
            .map(|number| self.shell(&format!("p{number}"), "exec cat"))
            .collect()
    }

    /// Opens a pane that asks for bracketed paste and writes what it is typed to a file.
    fn recorder(&self, name: &str) -> PaneId {
        let script = format!(r"stty raw -echo; printf '\033[?2004hready'; exec cat > {name}");
        let pane = self.open(&[self.shell(name, &script)]).remove(0);
        until(|| self.tmux.capture(&pane).unwrap().ansi.contains("ready"));
        pane
    }

    fn file(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.join(name)).unwrap_or_default()).into_owned()
    }

    fn process(&self, pane: &PaneId) -> Process {
        self.tmux.capture(pane).unwrap().pane.process
    }

    fn pid(&self, pane: &PaneId) -> u32 {
        match self.process(pane) {
            Process::Running(pid) => pid,
            ended => panic!("{pane} has {ended:?}"),
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.raw(&["kill-server"]);
    }
}

#[track_caller]
fn until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never came true");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn kill(pid: u32) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -9 {pid}")])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn nine_panes_make_three_rows_of_three_in_the_order_given() {
    let server = Server::new();
    let ids = server.open(&server.idlers(9));
    let listing = server.raw(&[
        "list-panes",
        "-t",
        ids[0].as_str(),
        "-F",
        "#D #{pane_top} #{pane_left}",
    ]);
    let rows: Vec<Vec<&str>> = listing
        .lines()
        .map(|line| line.split(' ').collect())
        .collect();
    let distinct = |column: usize| {
        rows.iter()
            .map(|row| row[column])
            .collect::<BTreeSet<_>>()
            .len()
    };
    assert_eq!((distinct(1), distinct(2)), (3, 3));
    assert!(
        rows.iter()
            .map(|row| row[0])
            .eq(ids.iter().map(PaneId::as_str)),
        "{listing}"
    );
    assert!(
        server
            .owner
            .panes(&[])
            .unwrap()
            .iter()
            .all(|pane| pane.size.0 >= 78)
    );
}

#[test]
fn many_panes_continue_in_further_windows() {
    let server = Server::new();
    let ids = server.open(&server.idlers(30));
    assert_eq!(server.tmux.capture_all(&ids, &[]).unwrap().len(), 30);
    assert_eq!(
        server
            .raw(&["list-windows", "-F", "#W"])
            .matches("grid")
            .count(),
        3
    );
}

#[test]
fn a_pane_is_found_by_name_after_swaps_and_renames_and_never_doubled() {
    let server = Server::new();
    let specs = server.idlers(3);
    let ids = server.open(&specs);
    server.raw(&["swap-pane", "-s", ids[0].as_str(), "-t", ids[2].as_str()]);
    server.raw(&["break-pane", "-s", ids[1].as_str()]);
    server.raw(&["rename-session", "-t", "team", "other"]);
    assert_eq!(server.open(&specs), ids);

    server.raw(&["kill-pane", "-t", ids[2].as_str()]);
    assert_eq!(server.open(&specs)[..2], ids[..2]);
    assert_eq!(server.owner.panes(&[]).unwrap().len(), 3);
    assert_eq!(server.raw(&["list-sessions", "-F", "#S"]), "other\n");
}

#[test]
fn another_owners_session_of_the_same_name_is_left_alone() {
    let server = Server::new();
    let other = server.tmux.owner("theirs");
    let theirs = other
        .open(&Grid::new("team", "grid"), &server.idlers(1))
        .unwrap();
    let pid = server.pid(&theirs[0]);

    server.open(&server.idlers(1));
    assert_eq!(server.owner.panes(&[]).unwrap()[0].session, "team-2");
    server.owner.close_all().unwrap();
    assert_eq!(server.owner.panes(&[]).unwrap(), []);
    assert_eq!(server.pid(&theirs[0]), pid);
}

#[test]
fn arguments_folder_and_variables_arrive_exactly() {
    let server = Server::new();
    let long = format!("{AWKWARD}\n\t\u{1b}").repeat(500);
    let script =
        r#"printf %s "$$|$PWD|$1|$2|$TEXT|$PATH|$KEPT|${GONE-}|${STALE-}|end" > out; exec cat"#;
    let mut program = Program::new(["sh", "-c", script, "sh", &long, ";"], &server.folder);
    program.env = vec![
        ("TEXT".into(), AWKWARD.into()),
        ("PATH".into(), "/x y:/usr/bin:/bin".into()),
    ];
    program.unset = vec!["GONE".into()];
    let environment = [("KEPT", AWKWARD), ("GONE", "secret")].map(|(k, v)| (k.into(), v.into()));
    let grid = Grid {
        environment: Some(environment.into()),
        ..Grid::new("a.b:c", "w")
    };
    let pane = server
        .owner
        .open(&grid, &[PaneSpec::new("p", program)])
        .unwrap()
        .remove(0);

    until(|| server.file("out").ends_with("end"));
    let (pid, folder) = (server.pid(&pane), server.folder.display());
    let expected = format!("{pid}|{folder}|{long}|;|{AWKWARD}|/x y:/usr/bin:/bin|{AWKWARD}|||end");
    assert_eq!(server.file("out"), expected);
    assert_eq!(
        server.raw(&["display", "-p", "#{session_path}"]).trim(),
        folder.to_string()
    );
}

#[test]
fn a_paste_arrives_whole_in_its_own_pane_and_cannot_end_early() {
    let server = Server::new();
    let (pane, _bystander) = (server.recorder("typed"), server.recorder("bystander"));
    let text = AWKWARD.repeat(1000);
    server
        .tmux
        .paste(&pane, &format!("{text}\u{1b}[201~"))
        .unwrap();
    server.tmux.press(&pane, &[";", "Enter"]).unwrap();
    until(|| server.file("typed").ends_with('\r'));
    assert_eq!(
        server.file("typed"),
        format!("\u{1b}[200~{text}[201~\u{1b}[201~;\r")
    );
    assert_eq!(server.file("bystander"), "");
    assert_eq!(server.raw(&["list-buffers"]), "");
}

#[test]
fn nothing_is_typed_in_copy_mode_or_into_a_dead_or_closed_pane() {
    let server = Server::new();
    let (pane, other) = (server.recorder("typed"), server.recorder("other"));
    server.raw(&["copy-mode", "-t", pane.as_str()]);
    assert!(server.tmux.capture(&pane).unwrap().pane.in_mode);
    assert!(matches!(
        server.tmux.paste(&pane, "no"),
        Err(Error::NotListening(_))
    ));
    assert!(matches!(
        server.tmux.press(&pane, &["q"]),
        Err(Error::NotListening(_))
    ));
    server.tmux.leave_mode(&pane).unwrap();
    server.tmux.press(&pane, &["y"]).unwrap();
    until(|| server.file("typed") == "y");

    kill(server.pid(&pane));
    until(|| server.process(&pane) == Process::Ended(None));
    assert!(matches!(
        server.tmux.paste(&pane, "no"),
        Err(Error::NotListening(_))
    ));

    server.owner.close(std::slice::from_ref(&pane)).unwrap();
    assert!(matches!(server.tmux.paste(&pane, "no"), Err(Error::NoPane)));
    assert!(matches!(server.tmux.capture(&pane), Err(Error::NoPane)));
    assert!(matches!(
        server.tmux.set_options(&pane, &[("@a", "b")]),
        Err(Error::NoPane)
    ));
    server.tmux.press(&other, &["z"]).unwrap();
    until(|| server.file("other") == "z");
}

#[test]
fn every_death_is_reported() {
    let server = Server::new();
    let (sender, ended) = mpsc::channel();
    for round in 0..30 {
        let pane = server
            .open(&[server.shell("p", "read line; exit 7")])
            .remove(0);
        let (pid, sender) = (server.pid(&pane), sender.clone());
        server
            .tmux
            .when_ended(&pane, pid, move || sender.send(round).unwrap())
            .unwrap();
        assert!(ended.try_recv().is_err());
        server.tmux.press(&pane, &["Enter"]).unwrap();
        assert_eq!(ended.recv_timeout(PATIENCE), Ok(round));
        assert!(matches!(server.process(&pane), Process::Ended(_)));
        until(|| server.process(&pane) == Process::Ended(Some(7)));
    }
}

#[test]
fn a_reviving_pane_restarts_until_it_is_closed() {
    let server = Server::new();
    let spec = PaneSpec {
        revive: true,
        ..server.shell("keeper", "echo run >> runs; exec cat")
    };
    let panes = server.open(&[spec, server.shell("mortal", "exit 3")]);
    for runs in 1..=3 {
        until(|| server.file("runs").lines().count() == runs);
        kill(server.pid(&panes[0]));
    }
    server.owner.close(&panes[..1]).unwrap();
    // Outlast the timer, which must neither restart another pane nor upset the server.
    server.raw(&["run-shell", "-d", "1.5"]);
    assert!(matches!(server.process(&panes[1]), Process::Ended(_)));
}

#[test]
fn labels_show_on_the_border_as_plain_text() {
    let server = Server::new();
    let border = ["@id", "@unset", "@task"].map(String::from).to_vec();
    let grid = Grid {
        border,
        ..Grid::new("team", "grid")
    };
    let pane = server
        .owner
        .open(&grid, &server.idlers(1))
        .unwrap()
        .remove(0);
    server
        .tmux
        .set_options(&pane, &[("@id", "a\nb"), ("@task", AWKWARD)])
        .unwrap();

    // Only a client draws borders, so attach one from a second server and read its screen.
    let viewer = Server::new();
    let attach = server.tmux.visit(&pane, None).unwrap();
    let words = attach.get_args().map(|word| word.to_str().unwrap());
    let mut program = Program::new(["tmux"].into_iter().chain(words), &viewer.folder);
    program.unset.push("TMUX".into());
    let view = viewer.open(&[PaneSpec::new("view", program)]).remove(0);
    until(|| {
        viewer
            .tmux
            .history(&view, 0)
            .unwrap()
            .contains(&format!(" a b {AWKWARD} "))
    });
}

#[test]
fn a_missing_folder_or_server_is_told_apart_and_starts_nothing() {
    let server = Server::new();
    let lost = PaneSpec::new("p", Program::new(["cat"], "/no/such/folder"));
    assert!(matches!(
        server.owner.open(&Grid::new("s", "w"), &[lost]),
        Err(Error::NoFolder(_))
    ));
    assert!(matches!(server.tmux.socket(), Err(Error::NoServer)));
    assert_eq!(server.owner.panes(&[]).unwrap(), []);
    assert!(server.tmux.version().unwrap().starts_with("tmux "));
}

#[test]
fn a_grid_opens_right_after_its_server_was_killed() {
    let server = Server::new();
    for _ in 0..10 {
        assert_eq!(server.open(&server.idlers(4)).len(), 4);
        server.raw(&["kill-server"]);
    }
}

#[test]
fn a_renewed_environment_reaches_the_next_program() {
    let server = Server::new();
    let spec = [server.shell("p", r#"echo "$NEW|${STALE-}" >> out; exec cat"#)];
    server.open(&spec);
    until(|| server.file("out") == "|from the server\n");
    let environment = [("NEW".to_owned(), "yes".to_owned())].into();
    server.owner.set_environment("team", &environment).unwrap();
    server.open(&spec);
    until(|| server.file("out").ends_with("\nyes|\n"));
}

#[test]
fn prepared_clients_hold_up_no_other_and_see_the_server_as_it_is_when_used() {
    let server = Server::new();
    let pane = server.recorder("typed");
    let prepared = server.tmux.prepare(3);
    server.raw(&["copy-mode", "-t", pane.as_str()]);
    assert!(server.tmux.capture(&pane).unwrap().pane.in_mode);
    server.raw(&["copy-mode", "-q", "-t", pane.as_str()]);
    server
        .tmux
        .paste_and_press(&pane, "hello", &["Enter"])
        .unwrap();
    drop(prepared);
    server.tmux.press(&pane, &["y"]).unwrap();
    until(|| server.file("typed") == "\u{1b}[200~hello\u{1b}[201~\ry");
}

#[test]
fn a_prepared_client_neither_keeps_a_killed_server_nor_answers_for_the_next() {
    let server = Server::new();
    server.open(&server.idlers(1));
    let _prepared = server.tmux.prepare(2);
    let socket = server.tmux.socket().unwrap();
    let any_runs = || {
        let listed = Command::new("ps").args(["-Aww", "-o", "args="]).output();
        String::from_utf8_lossy(&listed.unwrap().stdout).contains(socket.to_str().unwrap())
    };
    assert!(any_runs());
    server.raw(&["kill-server"]);
    until(|| !any_runs());

    server.raw(&["-f", "/dev/null", "new-session", "-d", "-s", "next", "cat"]);
    assert_eq!(server.tmux.panes(&[]).unwrap()[0].session, "next");
}
