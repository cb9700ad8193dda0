//! A list lived with for weeks, on a clock that the test turns.

use jiff::civil::{date, time};
use jiff::tz::TimeZone;
use jiff::{ToSpan, ZonedDateTime};
use shogun_saytask::{Draft, Due, Error, Notice, Priority, Schedule, Status, TodoId, TodoList};
use tempfile::TempDir;

/// Clocks go forward on 14 March 2027 and back on 7 November.
const NEW_YORK: &str = "EST5EDT,M3.2.0,M11.1.0";

fn at(zone: &str, local: &str) -> ZonedDateTime {
    TimeZone::posix(zone)
        .unwrap()
        .to_zoned_datetime(local.parse().unwrap())
        .unwrap()
}

struct Person(TempDir);

impl Person {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Opened anew each time, as after a restart.
    fn list(&self) -> TodoList {
        TodoList::new(self.0.path().join("todos.yaml")).cache_in(self.0.path())
    }

    fn add(
        &self,
        title: &str,
        priority: Priority,
        due: Option<&str>,
        now: &ZonedDateTime,
    ) -> TodoId {
        let due = due.map(|text| Due::read(text, now).unwrap());
        self.list()
            .add(
                vec![Draft {
                    due,
                    priority,
                    ..Draft::new(title)
                }],
                None,
                now,
            )
            .unwrap()[0]
            .id
    }

    /// The notices from `now` to `until`, waking only when the list asks to be woken.
    fn wait(
        &self,
        schedule: &Schedule,
        now: &ZonedDateTime,
        until: &ZonedDateTime,
    ) -> Vec<(String, Notice)> {
        let (mut now, mut told) = (now.clone(), Vec::new());
        loop {
            let tell = |notice: &Notice| {
                told.push((now.strftime("%m-%d %H:%M").to_string(), notice.clone()));
                Ok::<_, Error>(())
            };
            match self.list().announce(schedule, &now, tell).unwrap() {
                Some(next) if next <= until.timestamp() => {
                    assert!(next > now.timestamp());
                    now = next.to_zoned_datetime(now.time_zone().clone());
                }
                _ => return told,
            }
        }
    }

    fn keys(&self, schedule: &Schedule, from: &str, until: &str) -> Vec<String> {
        let told = self.wait(schedule, &at(NEW_YORK, from), &at(NEW_YORK, until));
        told.iter()
            .map(|(when, notice)| format!("{when} {}", notice.key()))
            .collect()
    }
}

#[test]
fn a_month_across_a_clock_change_has_the_right_digests_frogs_and_streaks() {
    let (person, schedule) = (Person::new(), Schedule::default());
    let mut evening = at(NEW_YORK, "2027-02-28T23:30");
    for day in 1..=31_i8 {
        let easy = person.add(
            &format!("easy {day}"),
            Priority::Low,
            Some("tomorrow"),
            &evening,
        );
        let hard = person.add(
            &format!("hard {day}"),
            Priority::High,
            Some("tomorrow"),
            &evening,
        );
        let noon = date(2027, 3, day)
            .at(12, 0, 0, 0)
            .to_zoned_datetime(evening.time_zone().clone())
            .unwrap();
        // Nothing is finished on the 20th, and only an order on the 10th.
        let streak_before = u32::try_from(if day <= 20 { day - 1 } else { day - 21 }).unwrap();

        let told = person.wait(&schedule, &evening, &noon);
        let [(when, Notice::Digest(digest))] = &told[..] else {
            panic!("day {day}: {told:?}")
        };
        assert_eq!(*when, format!("03-{day:02} 08:00"));
        assert_eq!(
            digest.todos.iter().map(|todo| todo.id).collect::<Vec<_>>(),
            [hard, easy]
        );
        assert_eq!(
            (
                digest.frog.as_ref().unwrap().id,
                digest.streak,
                digest.completed
            ),
            (hard, streak_before, 0)
        );

        evening = noon.with().time(time(23, 30, 0, 0)).build().unwrap();
        if day == 10 || day == 20 {
            person.list().cancel(easy).unwrap();
            person.list().cancel(hard).unwrap();
        } else {
            assert!(!person.list().done(easy, &noon).unwrap().was_frog);
            let finished = person.list().done(hard, &evening).unwrap();
            assert!(finished.was_frog && finished.today.frog_eaten);
            assert_eq!(
                (
                    finished.today.completed,
                    finished.today.total,
                    finished.today.streak
                ),
                (2, 2, streak_before + 1)
            );
        }
        if day == 10 {
            person.list().count("order 1", &noon).unwrap();
            assert_eq!(person.list().count("order 1", &noon).unwrap().completed, 1);
        }
    }
    let today = person.list().today(&evening).unwrap();
    assert_eq!((today.streak, today.longest), (11, 19));
    assert_eq!(
        person.list().today(&(&evening + 2.days())).unwrap().streak,
        0
    );
}

#[test]
fn a_digest_in_a_skipped_or_repeated_hour_comes_once() {
    for (hour, from, until, expected) in [
        (
            2,
            "2027-03-14T00:00",
            "2027-03-14T23:00",
            "03-14 03:30 digest 2027-03-14",
        ),
        (
            1,
            "2027-11-07T00:00",
            "2027-11-07T23:00",
            "11-07 01:30 digest 2027-11-07",
        ),
    ] {
        let person = Person::new();
        person.add("taxes", Priority::High, None, &at(NEW_YORK, "2027-01-01"));
        let schedule = Schedule {
            digest: Some(time(hour, 30, 0, 0)),
            ..Schedule::default()
        };
        assert_eq!(person.keys(&schedule, from, until), [expected]);
    }
}

#[test]
fn after_days_asleep_only_today_is_announced() {
    let (person, schedule) = (Person::new(), Schedule::default());
    let start = at(NEW_YORK, "2027-05-03T15:00");
    person.add("missed", Priority::Low, Some("tomorrow"), &start);
    person.add("dentist", Priority::Low, Some("friday 11am"), &start);
    assert_eq!(
        person.keys(&schedule, "2027-05-03T15:00", "2027-05-03T23:00"),
        [""; 0]
    );
    assert_eq!(
        person.keys(&schedule, "2027-05-07T10:45", "2027-05-07T23:00"),
        [
            "05-07 10:45 digest 2027-05-07",
            "05-07 10:45 reminder VF-002 2027-05-07T11:00 of 1"
        ]
    );
    assert_eq!(
        person.keys(&schedule, "2027-05-07T10:46", "2027-05-07T23:00"),
        [""; 0]
    );
}

#[test]
fn a_reminder_follows_its_due_date() {
    let (person, schedule) = (
        Person::new(),
        Schedule {
            digest: None,
            ..Schedule::default()
        },
    );
    let now = at(NEW_YORK, "2027-05-03T09:00");
    let id = person.add("invoice", Priority::Low, Some("today"), &now);
    person.add("tea", Priority::Low, Some("in 5 minutes"), &now);
    assert_eq!(
        person.keys(&schedule, "2027-05-03T09:00", "2027-05-03T23:00"),
        [
            "05-03 09:05 reminder VF-002 2027-05-03T09:05 of 1",
            "05-03 17:00 reminder VF-001 2027-05-03 of 1"
        ]
    );
    person
        .list()
        .edit(id, |todo| todo.due = Due::read("tomorrow 2pm", &now).ok())
        .unwrap();
    assert_eq!(
        person.keys(&schedule, "2027-05-03T23:00", "2027-05-09"),
        ["05-04 13:30 reminder VF-001 2027-05-04T14:00 of 1"]
    );
}

#[test]
fn a_streak_survives_the_date_line_both_ways() {
    let list = Person::new();
    let streak = |zone, local| list.list().count(local, &at(zone, local)).unwrap().streak;
    assert_eq!(streak("PST8", "2027-01-04T20:00"), 1);
    // 22 hours later, and no 5 January in between.
    assert_eq!(streak("JST-9", "2027-01-06T11:00"), 2);
    assert_eq!(streak("JST-9", "2027-01-07T01:00"), 3);
    assert_eq!(streak("PST8", "2027-01-06T20:00"), 3);
    assert_eq!(streak("PST8", "2027-01-08T09:00"), 4);
    assert_eq!(streak("PST8", "2027-01-10T09:00"), 1);
}

#[test]
fn the_first_frog_of_a_day_stays_unless_the_person_picks_another() {
    let (person, now) = (Person::new(), at(NEW_YORK, "2027-05-03T07:00"));
    let frog = || person.list().today(&now).unwrap().frog.map(|todo| todo.id);
    let first = person.add("report", Priority::Medium, None, &now);
    person.keys(&Schedule::default(), "2027-05-03T07:00", "2027-05-03T09:00");
    let harder = person.add("taxes", Priority::High, None, &now);
    let chosen = person.add("call", Priority::Low, None, &now);
    assert_eq!(frog(), Some(first));
    person.list().cancel(first).unwrap();
    assert_eq!(frog(), Some(harder));
    person.list().choose_frog(chosen, &now).unwrap();
    assert!(person.list().done(chosen, &now).unwrap().was_frog);
    assert_eq!(frog(), None);
    assert!(!person.list().done(harder, &now).unwrap().was_frog);
    assert!(matches!(
        person.list().done(harder, &now),
        Err(Error::Closed(_, Status::Done))
    ));
}

#[test]
fn a_batch_is_added_whole_and_once() {
    let (person, now) = (Person::new(), at(NEW_YORK, "2027-05-03"));
    let add = |titles: [&str; 2]| {
        person
            .list()
            .add(titles.map(Draft::new).into(), Some("k"), &now)
    };
    assert!(add(["milk", " "]).is_err());
    assert_eq!(add(["milk", "yes"]).unwrap(), add(["milk", "yes"]).unwrap());
    assert_eq!(person.list().open(&now).unwrap().len(), 2);
}

#[test]
fn the_original_files_are_imported_once() {
    let (person, now) = (Person::new(), at(NEW_YORK, "2027-05-03T09:00"));
    let write = |name, text| std::fs::write(person.0.path().join(name), text).unwrap();
    write(
        "tasks.yaml",
        "tasks:\n- {id: VF-007, title: Rice, due: 2027/05/04, priority: High, status: in_progress, tags: []}\n- {title: Old, due: '', status: done}\n",
    );
    write(
        "streaks.yaml",
        "streak: {current: 4, last_date: '2027-05-02', longest: 9}\n",
    );
    assert_eq!(person.list().import(person.0.path(), &now).unwrap(), 2);
    assert_eq!(person.list().import(person.0.path(), &now).unwrap(), 0);
    let finished = person.list().done("vf7".parse().unwrap(), &now).unwrap();
    assert_eq!(finished.todo.due.unwrap().to_string(), "2027-05-04");
    assert_eq!((finished.today.streak, finished.today.longest), (5, 9));
}

#[test]
fn many_to_dos_that_fall_due_together_are_one_reminder() {
    let (person, now) = (Person::new(), at(NEW_YORK, "2027-05-03T09:00"));
    let draft = Draft {
        due: Due::read("today", &now).ok(),
        ..Draft::new("chore")
    };
    person.list().add(vec![draft; 1_500], None, &now).unwrap();
    let told = person.keys(&Schedule::default(), "2027-05-03T09:00", "2027-05-03T23:00");
    assert_eq!(told, ["05-03 17:00 reminder VF-001 2027-05-03 of 1500"]);
}
