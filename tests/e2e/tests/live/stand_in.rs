//! The stand-in agent by itself, with the test in the supervisor's place.

use crate::support::*;

/// What `up` would put in front of a stand-in's command line.
fn launch(team: &Team, agent: &str) -> String {
    format!(
        "SHOGUN_AGENT={agent} SHOGUN_STAGE='{}' shogun stand-in",
        team.stage().display()
    )
}

#[test]
fn stand_ins_take_an_order_through_a_question_and_a_rejection() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().workers(1).init(sandbox);
        let order = team.order("tasks: [{name: page, description: \"/ask Which colour?\\n/write a.txt red\\n/reject Too red\\n/write a.txt blue\\n/say It is blue\"}]");
        for agent in [
            "karo",
            "ashigaru1",
            "karo",
            "ashigaru1",
            "gunshi",
            "ashigaru1",
            "gunshi",
            "karo",
        ] {
            sandbox.sh(&format!(
                "{} --print 'Run shogun inbox'",
                launch(&team, agent)
            ));
        }
        assert_eq!(team.json(&["show", &order])["status"], "done");
        assert_eq!(team.task("page")["reviews"][0]["text"], "Too red");
        assert_eq!(sandbox.read("a.txt"), "blue\n");
        assert!(team.run(&["result", &order]).contains("page: It is blue"));
    });
}

#[test]
fn its_description_reads_every_state_that_it_can_show() {
    live(&[], |sandbox| {
        let team = Setup::stand_ins().init(sandbox);
        let settings: serde_json::Value =
            shogun_store::read_yaml(&team.home().join("config/settings.yaml"))
                .unwrap()
                .unwrap();
        let catalog: shogun_cli_adapters::Catalog =
            serde_json::from_value(settings["clis"].clone()).unwrap();
        assert!(!catalog.get("stand-in-without-hooks").unwrap().has_hooks());
        let adapter = catalog.get("stand-in").unwrap();
        let pane = sandbox.open_pane(&launch(&team, "ashigaru1"), 26, 7);
        let expect = |state: &str| {
            wait_for(state, || {
                Some(adapter.read_screen(&pane.ansi()))
                    .filter(|reading| reading.state.as_str() == state)
            })
        };

        expect("idle");
        pane.paste("/stall");
        assert_eq!(expect("drafting").draft.as_deref(), Some("/stall"));
        pane.press(&["Enter"]);
        expect("busy");
        team.cue("release");
        expect("idle");

        pane.submit("/dialog");
        let approve = expect("waiting").dialog.unwrap().approve.unwrap();
        pane.press(&approve.iter().map(String::as_str).collect::<Vec<_>>());
        expect("idle");
        assert_eq!(team.recorded("ashigaru1", "dialog"), ["allowed"]);

        pane.submit("/limit");
        let notice = expect("limited").limit.unwrap();
        assert!(
            shogun_cli_adapters::reset_time(&notice, &jiff::ZonedDateTime::now()).is_some(),
            "{notice}"
        );
        pane.submit("/swallow");
        expect("idle");
        pane.submit("/crash");
        expect("drafting");
        pane.press(&["Enter"]);
        wait_until("the crash", || pane.format("#{pane_dead}") == "1");
    });
}

#[test]
fn an_agent_cannot_start_a_stand_in_or_the_demo() {
    live(&[], |sandbox| {
        let _team = Setup::stand_ins().init(sandbox);
        for line in [
            &["stand-in", "--print", "/write out.txt text"][..],
            &["demo"],
        ] {
            let output = sandbox
                .command("shogun")
                .env("SHOGUN_AGENT", "ashigaru1")
                .args(line)
                .output()
                .unwrap();
            assert_eq!(output.status.code(), Some(1));
        }
        assert!(!sandbox.project().join("out.txt").exists());
    });
}
