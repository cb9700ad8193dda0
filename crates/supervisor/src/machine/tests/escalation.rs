use super::Action::*;
use super::*;

#[test]
fn unread_mail_is_nudged_again_then_reset_then_reported() {
    let mut rig = Rig::new();
    rig.tell(mail("m1", "m1")).wait(HOUR);
    rig.did(&[
        WakeByPaste,
        WakeByPaste,
        Reset,
        WakeByPaste,
        Raise(Some(Concern::IgnoresMail)),
    ]);
    assert_eq!(rig.machine.poll_timeout(), None);
    rig.tell(mail("m1", "m2"))
        .did(&[WakeByPaste])
        .take_turn()
        .did(&[Raise(None)]);
}

#[test]
fn an_agent_that_keeps_its_context_is_reported_without_a_reset() {
    let mut rig = Rig::with(
        Policy::default(),
        Profile {
            keeps_context: true,
            ..profile()
        },
    );
    rig.tell(mail("m1", "m1")).wait(HOUR);
    rig.did(&[WakeByPaste, WakeByPaste, Raise(Some(Concern::IgnoresMail))]);
}

#[test]
fn a_silent_agent_is_reminded_and_then_reported_once() {
    let mut rig = Rig::new();
    rig.tell(duty(false))
        .wait(29.0)
        .did(&[])
        .wait(2.0)
        .did(&[Remind(Reminder::Report)]);
    rig.tell(mail("m1", "m1")).did(&[WakeByPaste]).take_turn();
    rig.wait(HOUR).did(&[ReportUnconfirmed]);
}

#[test]
fn a_task_that_waits_on_a_question_gets_no_reminder() {
    Rig::new().tell(duty(true)).wait(HOUR).did(&[]);
}

#[test]
fn a_long_silent_turn_is_reported_and_never_interrupted() {
    let mut rig = Rig::new();
    rig.show(Screen::Busy)
        .tell(duty(false))
        .tell(task_mail("m1"));
    for _ in 0..6 {
        rig.tell(hook(Signal::Working)).wait(600.0).did(&[]);
    }
    rig.wait(HOUR).did(&[Raise(Some(Concern::LongTurn))]);
    rig.tell(hook(Signal::Working)).did(&[Raise(None)]);
}

#[test]
fn mail_held_by_a_forgotten_draft_is_reported() {
    let mut rig = Rig::new();
    rig.show(DRAFT).tell(mail("m1", "m1")).wait(HOUR);
    rig.did(&[Raise(Some(Concern::Held(Hold::Draft)))]);
}
