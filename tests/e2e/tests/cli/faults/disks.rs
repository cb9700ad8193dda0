//! Disks that are full, read-only, shared or cut off by power loss.

use std::process::Command;

use super::{knowledge, project, shell};
use crate::support::Project;

/// Runs a script with `shogun` on its PATH, where it may mount things for itself alone.
fn with_own_mounts(project: &Project, script: &str) -> String {
    let script = format!("shogun() {{ \"$0\" \"$@\" 2>&1; }}\n{script}");
    let mut unshare = Command::new("unshare");
    unshare.args([
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        &script,
        env!("CARGO_BIN_EXE_shogun-e2e"),
    ]);
    project
        .finish(
            unshare
                .current_dir(project.path())
                .env_clear()
                .env("PATH", "/usr/bin:/bin"),
            "",
        )
        .ok()
}

#[test]
fn a_full_disk_is_named_and_the_team_goes_on_once_there_is_room() {
    let printed = with_own_mounts(
        &Project::empty(),
        "mount -t tmpfs -o size=1m disk . && cd \"$PWD\" && shogun init >/dev/null && shogun order First || exit 1
         cat /dev/zero >filler 2>/dev/null
         shogun order \"$(seq 20000)\" && exit 1
         rm filler; shogun order Second && shogun --as karo inbox",
    );
    assert!(
        printed.contains("No space left") && printed.contains("hint:"),
        "{printed}"
    );
    assert!(
        printed.contains("Order o2 went")
            && printed.contains("\nFirst\n")
            && !printed.contains("19999"),
        "{printed}"
    );
}

#[test]
fn a_read_only_home_can_be_read_and_refuses_writes_by_name() {
    let project = project();
    project.plan("[{description: Sweep the yard}]");
    let printed = with_own_mounts(
        &project,
        "rm -r .shogun/run; mount --bind .shogun .shogun && mount -o remount,bind,ro .shogun || exit 1
         shogun tasks && shogun dashboard && shogun status && shogun show t1 && shogun --as ashigaru1 inbox --peek || exit 1
         shogun send karo Hello || shogun cancel t1 || true",
    );
    assert_eq!(
        printed.matches("Read-only file system").count(),
        2,
        "{printed}"
    );
    assert!(printed.contains("Sweep the yard"), "{printed}");
}

#[test]
#[ignore = "needs SSHFS: run by .ci/slow"]
fn a_reader_on_sshfs_wakes_for_mail_that_is_written_on_the_server() {
    let project = project();
    // SSHFS speaks to the file server over a pipe, so no network is needed.
    project.write("../ssh", "#!/bin/sh\nexec /usr/lib/openssh/sftp-server\n");
    let printed = with_own_mounts(
        &project,
        "chmod +x ../ssh; mkdir ../mounted; shogun send karo First >/dev/null
         sshfs -o \"ssh_command=$(realpath ../ssh),dir_cache=no,attr_timeout=0\" \"server:$PWD\" ../mounted || exit 1
         trap 'umount ../mounted' EXIT
         there='--home ../mounted/.shogun --as karo'
         shogun $there inbox && shogun $there task Sweep --to ashigaru1 || exit 1
         { sleep 1; shogun send karo Second >/dev/null; } &
         shogun $there inbox --wait --timeout 60",
    );
    assert!(
        printed.contains("First") && printed.contains("Second"),
        "{printed}"
    );
    assert_eq!(project.status("t1"), "assigned");
}

#[test]
fn a_tail_torn_by_power_loss_costs_only_the_write_that_was_never_acknowledged() {
    for (file, verb) in [
        ("ledger.yaml", ["task", "Second", "--json"]),
        ("inbox/karo.yaml", ["send", "karo", "Second"]),
    ] {
        let (project, file) = (project(), format!(".shogun/queue/{file}"));
        project.run(&["order", "First"]).ok();
        let (before, whole) = (knowledge(&project), project.read(&file).len());
        shell(&project, "cp -a .shogun ../before");
        project.run(&verb).ok();
        let torn = project.read(&file)[..whole + 90].to_owned();
        shell(&project, "rm -r .shogun; mv ../before .shogun");
        project.write(&file, torn);

        assert_eq!(knowledge(&project), before, "{file}");
        project.run(&verb).ok();
        assert_eq!(knowledge(&project).matches("Second").count(), 1, "{file}");
    }
}
