use super::Action::*;
use super::*;

fn limited(seconds: u64) -> Screen {
    Screen::Limited {
        input: Input::Empty,
        resets_in: Some(Duration::from_secs(seconds)),
    }
}

fn health(rig: &Rig) -> Health {
    rig.machine.status("a").unwrap().health
}

#[test]
fn a_cli_that_dies_in_a_turn_is_resumed_and_told_to_go_on() {
    let mut rig = Rig::new();
    rig.tell(hook(Signal::Working))
        .show(Screen::Exited)
        .wait(0.5)
        .did(&[Redeliver]);
    rig.is(State::Exited, None)
        .wait(0.6)
        .did(&[Launch { resume: true }]);
    rig.show(IDLE).wait(1.0).did(&[Remind(Reminder::Resume)]);
    assert_eq!(health(&rig), Health::Degraded);
    rig.take_turn();
    assert_eq!(health(&rig), Health::Healthy);
}

#[test]
fn a_shell_gets_no_key_and_a_pane_set_up_without_a_cli_gets_no_launch() {
    let mut rig = Rig::with(
        Policy::default(),
        Profile {
            relaunch: false,
            ..profile()
        },
    );
    rig.show(Screen::Exited)
        .tell(mail("m1", "m1"))
        .wait(300.0)
        .did(&[Redeliver]);
    rig.is(State::Exited, Some(Hold::Exited))
        .show(IDLE)
        .wait(1.1)
        .did(&[WakeByPaste]);
}

#[test]
fn a_crash_loop_opens_the_breaker_and_a_probe_closes_it() {
    let mut rig = Rig::new();
    rig.tell(duty(false))
        .show(Screen::Exited)
        .tell(Event::Stirred)
        .wait(20.0)
        .did(&[
            Redeliver,
            Launch { resume: true },
            Redeliver,
            Launch { resume: false },
            Redeliver,
            SetAway(Some(Away::Crashing)),
            Raise(Some(Concern::CrashLoop)),
            HandOver(Away::Crashing),
        ]);
    rig.tell(Event::Work(Work::default())).wait(45.0).did(&[]);
    assert_eq!(health(&rig), Health::Open);
    rig.wait(1.0).did(&[Launch { resume: false }]);
    rig.show(IDLE).wait(1.0).did(&[SetAway(None), Raise(None)]);
    assert_eq!(health(&rig), Health::HalfOpen);
    rig.wait(61.0);
    assert_eq!(health(&rig), Health::Healthy);
}

#[test]
fn a_limit_holds_for_the_whole_cost_group_and_work_resumes_at_its_end() {
    let mut rig = Rig::new();
    rig.join("same", profile());
    rig.join(
        "other",
        Profile {
            cost_group: "api".into(),
            ..profile()
        },
    );
    rig.tell(duty(false))
        .tell(hook(Signal::Working))
        .show(limited(7200))
        .tell(hook(Signal::Limited));
    rig.wait(1.1)
        .did(&[SetAway(Some(Away::Limited)), HandOver(Away::Limited)]);
    rig.tell_about("same", mail("m1", "m1"))
        .tell_about("other", mail("m2", "m2"));
    rig.did_for("other", &[WakeByPaste])
        .tell_about("other", Event::Mail(None));

    rig.wait(7190.0).did(&[]).is(State::Limited, None);
    rig.did_for("same", &[SetAway(Some(Away::Limited))])
        .wait(11.0);
    rig.did(&[Remind(Reminder::Resume), SetAway(None)]);
    rig.did_for("same", &[WakeByPaste, SetAway(None)]);
    // The old notice is still on screen, and is no new limit.
    rig.tell(mail("m3", "m3")).did(&[WakeByPaste]);
}

#[test]
fn a_stranded_task_is_offered_again_when_someone_comes_free() {
    let mut rig = Rig::new();
    rig.join(
        "other",
        Profile {
            cost_group: "api".into(),
            ..profile()
        },
    );
    rig.tell_about("other", duty(true))
        .tell(duty(false))
        .tell(hook(Signal::Limited));
    rig.wait(1.1)
        .did(&[SetAway(Some(Away::Limited)), HandOver(Away::Limited)]);
    rig.tell_about("other", Event::Work(Work::default()))
        .did(&[HandOver(Away::Limited)]);
}

#[test]
fn a_short_limit_moves_no_task() {
    let mut rig = Rig::new();
    rig.tell(duty(false))
        .show(limited(10))
        .tell(hook(Signal::Limited))
        .wait(11.0);
    rig.did(&[
        SetAway(Some(Away::Limited)),
        Remind(Reminder::Resume),
        SetAway(None),
    ]);
}

#[test]
fn a_notice_of_unknown_age_is_probed_soon() {
    let mut rig = Rig::new();
    rig.show(limited(80_000)).tell(mail("m1", "m1")).wait(61.0);
    rig.did(&[SetAway(Some(Away::Limited)), WakeByPaste, SetAway(None)]);
}

#[test]
fn a_turn_that_succeeds_ends_the_limit_early() {
    let mut rig = Rig::new();
    rig.tell(hook(Signal::Limited))
        .wait(5.0)
        .is(State::Limited, None);
    rig.take_turn().is(State::Idle, None);
}
