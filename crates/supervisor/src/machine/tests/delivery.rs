use super::Action::*;
use super::*;

fn with_channel(rig: &mut Rig) -> &mut Rig {
    rig.tell(Event::Hook(HookReport {
        signal: None,
        fresh: false,
        channel: true,
    }))
}

#[test]
fn an_idle_team_sets_no_timer_and_is_not_polled() {
    let mut rig = Rig::new();
    rig.tell(mail("m1", "m1"))
        .did(&[WakeByPaste])
        .take_turn()
        .wait(1.0);
    assert_eq!(rig.machine.poll_timeout(), None);
    let looks = rig.looks;
    rig.wait(HOUR).did(&[]);
    assert_eq!(rig.looks, looks);
}

#[test]
fn mail_waits_for_a_clear_way_and_says_why() {
    for (screen, state, hold) in [
        (DRAFT, State::Drafting, Hold::Draft),
        (
            Screen::Prompt(Input::ResetCommand),
            State::Drafting,
            Hold::Draft,
        ),
        (Screen::Busy, State::Busy, Hold::Busy),
        (Screen::Starting, State::Starting, Hold::Starting),
        (Screen::Unknown, State::Unknown, Hold::Unknown),
    ] {
        let mut rig = Rig::new();
        rig.show(screen)
            .tell(mail("m1", "m1"))
            .wait(300.0)
            .did(&[])
            .is(state, Some(hold));
        rig.show(IDLE)
            .wait(1.1)
            .did(&[WakeByPaste])
            .is(State::Idle, None);
    }
}

#[test]
fn no_key_goes_to_a_pane_in_copy_mode() {
    let mut rig = Rig::new();
    rig.pane("a").copy_mode = true;
    rig.tell(mail("m1", "m1"))
        .wait(60.0)
        .did(&[])
        .is(State::Idle, Some(Hold::CopyMode));
    rig.pane("a").copy_mode = false;
    rig.wait(1.1).did(&[WakeByPaste]);
}

#[test]
fn a_swallowed_enter_is_pressed_again_without_a_second_paste() {
    let mut rig = Rig::new();
    rig.tell(mail("m1", "m1")).did(&[WakeByPaste]);
    rig.show(Screen::Prompt(Input::Nudge))
        .wait(0.4)
        .did(&[Submit]);
    rig.show(Screen::Busy).wait(60.0).did(&[]);
}

#[test]
fn a_nudge_that_a_person_has_typed_after_is_left_alone() {
    Rig::new()
        .tell(mail("m1", "m1"))
        .did(&[WakeByPaste])
        .show(DRAFT)
        .wait(120.0)
        .did(&[]);
}

#[test]
fn a_burst_makes_one_wake_up() {
    for screen in [IDLE, Screen::Busy] {
        let mut rig = Rig::new();
        rig.show(screen);
        for n in 1..=50 {
            rig.tell(mail("m1", &format!("m{n}"))).wait(0.01);
        }
        rig.show(IDLE).wait(20.0).did(&[WakeByPaste]);
    }
}

#[test]
fn mail_that_races_the_end_of_a_turn_is_not_stranded() {
    let mut rig = Rig::new();
    rig.show(Screen::Busy)
        .tell(hook(Signal::Working))
        .tell(hook(Signal::TurnEnded));
    rig.tell(mail("m1", "m1"))
        .wait(0.03)
        .did(&[])
        .show(IDLE)
        .wait(0.1)
        .did(&[WakeByPaste]);
}

#[test]
fn a_lasting_prompt_outweighs_a_hook_that_said_busy() {
    let mut rig = Rig::new();
    rig.tell(hook(Signal::Working))
        .tell(mail("m1", "m1"))
        .wait(2.0)
        .did(&[]);
    rig.is(State::Busy, Some(Hold::Busy))
        .wait(3.0)
        .did(&[WakeByPaste]);
}

#[test]
fn the_channel_goes_first_and_keeps_a_draft() {
    let mut rig = Rig::new();
    with_channel(&mut rig)
        .show(DRAFT)
        .tell(mail("m1", "m1"))
        .did(&[WakeByChannel]);
    rig.take_turn().wait(60.0).did(&[]);
}

#[test]
fn a_channel_that_fails_or_stays_silent_falls_back_to_typing() {
    let mut rig = Rig::new();
    with_channel(&mut rig)
        .tell(mail("m1", "m1"))
        .tell(Event::SendFailed);
    rig.did(&[WakeByChannel, WakeByPaste]);
    let mut rig = Rig::new();
    with_channel(&mut rig)
        .tell(mail("m1", "m1"))
        .wait(5.0)
        .did(&[WakeByChannel, WakeByPaste]);
}

#[test]
fn the_phase_sets_how_readily_a_nudge_is_typed() {
    let phase = |typing| {
        Rig::with(
            Policy {
                typing,
                ..Policy::default()
            },
            profile(),
        )
    };
    with_channel(&mut phase(Typing::First))
        .tell(mail("m1", "m1"))
        .did(&[WakeByPaste]);
    with_channel(&mut phase(Typing::LastResort))
        .tell(mail("m1", "m1"))
        .did(&[WakeByChannel]);
    let mut rig = phase(Typing::LastResort);
    rig.tell(mail("m1", "m1"))
        .wait(29.0)
        .did(&[])
        .is(State::Idle, Some(Hold::Patience));
    rig.wait(1.5).did(&[WakeByPaste]);
}

#[test]
fn a_new_task_gets_one_reset_first() {
    let mut rig = Rig::new();
    rig.tell(task_mail("m1"))
        .did(&[Reset])
        .wait(0.2)
        .did(&[WakeByPaste])
        .wait(20.0)
        .did(&[]);
}

#[test]
fn an_announced_reset_is_waited_for() {
    let announced = Profile {
        reset: ResetStyle::Announced,
        ..profile()
    };
    let mut rig = Rig::with(Policy::default(), announced);
    rig.tell(task_mail("m1")).wait(1.0).did(&[Reset]);
    rig.tell(hook(Signal::SessionStarted)).did(&[WakeByPaste]);
}

#[test]
fn a_late_hook_does_not_pass_for_a_reset_whose_enter_was_lost() {
    let mut rig = Rig::new();
    rig.tell(task_mail("m1"))
        .did(&[Reset])
        .show(Screen::Prompt(Input::ResetCommand));
    rig.tell(hook(Signal::SessionStarted))
        .wait(0.7)
        .did(&[Submit]);
    rig.show(IDLE).wait(0.1).did(&[WakeByPaste]);
}

#[test]
fn a_fresh_or_kept_context_is_not_reset() {
    Rig::new()
        .tell(hook(Signal::SessionStarted))
        .tell(task_mail("m1"))
        .did(&[WakeByPaste]);
    let keeper = Profile {
        keeps_context: true,
        ..profile()
    };
    Rig::with(Policy::default(), keeper)
        .tell(task_mail("m1"))
        .did(&[WakeByPaste]);
}

#[test]
fn a_kept_context_is_not_reset_on_request_either() {
    let keeper = Profile {
        keeps_context: true,
        ..profile()
    };
    Rig::with(Policy::default(), keeper)
        .tell(errand(ErrandKind::Reset))
        .did(&[finish(false)]);
}

#[test]
fn a_reset_that_could_not_be_typed_is_tried_again_later() {
    let mut rig = Rig::new();
    rig.tell(task_mail("m1"))
        .tell(Event::SendFailed)
        .wait(0.9)
        .did(&[Reset]);
    rig.wait(0.15).did(&[Reset]);
}

#[test]
fn errands_wait_for_the_end_of_the_turn_and_happen_once() {
    for (kind, action) in [
        (ErrandKind::Reset, Reset),
        (ErrandKind::Restart, Launch { resume: true }),
        (ErrandKind::Retire, Remove),
    ] {
        let mut rig = Rig::new();
        rig.show(Screen::Busy)
            .tell(errand(kind.clone()))
            .wait(300.0)
            .did(&[]);
        rig.show(DRAFT).wait(60.0).did(&[]);
        rig.show(IDLE).wait(2.0).did(&[action, finish(true)]);
        rig.tell(errand(kind)).wait(60.0).did(&[]);
    }
}

#[test]
fn a_dialog_is_raised_once_and_holds_mail() {
    let mut rig = Rig::new();
    rig.show(Screen::Dialog(dialog("rm")))
        .tell(mail("m1", "m1"))
        .wait(HOUR);
    rig.did(&[Raise(Some(Concern::Dialog(dialog("rm"))))])
        .is(State::Waiting, Some(Hold::Dialog));
    rig.show(IDLE).wait(1.1).did(&[WakeByPaste, Raise(None)]);
}

#[test]
fn a_dialog_waits_a_moment_for_the_hook_that_names_its_command() {
    let raised = [Raise(Some(Concern::Dialog(dialog("rm"))))];
    let (mut told, mut untold) = (Rig::new(), Rig::new());
    for rig in [&mut told, &mut untold] {
        rig.show(Screen::Dialog(dialog("rm")))
            .tell(hook(Signal::Working))
            .wait(1.0)
            .did(&[]);
    }
    told.tell(hook(Signal::Asking)).did(&raised);
    untold.wait(3.0).did(&raised);
}

#[test]
fn a_dialog_is_raised_again_when_its_command_is_named_late() {
    let named = Dialog {
        command: Some("rm notes".into()),
        ..dialog("rm")
    };
    let mut rig = Rig::new();
    rig.show(Screen::Dialog(dialog("rm")))
        .tell(Event::Stirred)
        .wait(10.0);
    rig.did(&[Raise(Some(Concern::Dialog(dialog("rm"))))]);
    rig.show(Screen::Dialog(named.clone())).wait(1.1);
    rig.did(&[Raise(Some(Concern::Dialog(named)))]);
}

#[test]
fn an_answer_goes_only_to_the_dialog_that_it_was_given_for() {
    let answer = || {
        errand(ErrandKind::Answer {
            dialog: "rm".into(),
        })
    };
    Rig::new()
        .show(Screen::Dialog(dialog("rm")))
        .tell(answer())
        .did(&[Answer("e1".into()), finish(true)]);
    let other = Raise(Some(Concern::Dialog(dialog("push"))));
    Rig::new()
        .show(Screen::Dialog(dialog("push")))
        .tell(answer())
        .did(&[finish(false), other]);
    Rig::new().tell(answer()).did(&[finish(false)]);
}

#[test]
fn a_first_run_dialog_is_asked_once_for_each_cli() {
    let trust = Dialog {
        first_run: true,
        ..dialog("trust")
    };
    let mut rig = Rig::new();
    rig.join("b", profile());
    for agent in ["a", "b"] {
        rig.pane(agent).screen = Screen::Dialog(trust.clone());
        rig.tell_about(agent, Event::Stirred).wait(5.0);
    }
    rig.did(&[Raise(Some(Concern::Dialog(trust)))])
        .did_for("b", &[]);
    rig.show(IDLE).tell(Event::Stirred).wait(0.01);
    rig.did(&[Raise(None)])
        .did_for("b", &[Launch { resume: true }]);
}

#[test]
fn a_budget_holds_mail_until_it_is_lifted() {
    let mut rig = Rig::new();
    rig.tell(Event::Work(Work {
        stopped: true,
        ..Work::default()
    }))
    .tell(mail("m1", "m1"));
    rig.wait(HOUR).did(&[]).is(State::Idle, Some(Hold::Stopped));
    rig.tell(Event::Work(Work::default())).did(&[WakeByPaste]);
}
