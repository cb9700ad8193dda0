//! The crate against the real ntfy server, on loopback.

use std::path::Path;

use shogun_harness::{NtfyServer, Tool, sealed};
use shogun_ntfy::{Auth, Button, Client, Error, Heard, Outbox, Push, Subscription};

const TOPIC: &str = "team_9fK2mQ7xLp4ZvB8n";

fn client(server: &NtfyServer, auth: Auth) -> Client {
    Client::new(&server.url(), TOPIC.parse().unwrap(), auth).unwrap()
}

fn texts(server: &NtfyServer) -> Vec<String> {
    server
        .pushes(TOPIC)
        .iter()
        .map(|push| push["message"].as_str().unwrap().to_owned())
        .collect()
}

fn question() -> Push {
    let buttons = vec![Button {
        label: "Yes, \"go\"".into(),
        reply: "d1 yes".into(),
    }];
    Push {
        buttons,
        title: Some("将軍\nX-Injected: 1".into()),
        ..Push::new("Ship it?")
    }
}

#[derive(Debug)]
enum Stop {
    Asked,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Listens as a new process would, runs `connected`, and stops short of taking the message `last`.
fn hear(client: &Client, place: &Path, last: &str, mut connected: impl FnMut()) -> Vec<String> {
    let mut texts = Vec::new();
    let stop = Subscription::open(client.clone(), place)
        .unwrap()
        .listen(|heard| {
            match heard {
                Heard::Connected => connected(),
                Heard::Message(message) if message.text == last => return Err(Stop::Asked),
                Heard::Message(message) => texts.push(message.text),
            }
            Ok(())
        });
    if let Stop::Failed(error) = stop {
        assert!(error.is_temporary(), "{error}");
    }
    texts
}

#[test]
fn history_and_own_pushes_are_never_heard() {
    sealed(&[Tool::Ntfy], |sandbox| {
        let server = NtfyServer::open(&[]);
        let client = client(&server, Auth::default());
        server.post(TOPIC, "an old order");
        let heard = hear(&client, &sandbox.root().join("place.yaml"), "end", || {
            client.publish(&question()).unwrap();
            server.press(&server.wait_for_push(TOPIC, "Ship it?"), "Yes, \"go\"");
            server.post(TOPIC, "牛乳を買う\n'''$(x)");
            server.post(TOPIC, "end");
        });
        assert_eq!(heard, ["d1 yes", "牛乳を買う\n'''$(x)"]);
    });
}

#[test]
fn a_reconnect_catches_up_and_repeats_nothing() {
    sealed(&[Tool::Ntfy], |sandbox| {
        let mut server = NtfyServer::open(&[]);
        let (client, place) = (
            client(&server, Auth::default()),
            sandbox.root().join("place.yaml"),
        );
        assert_eq!(hear(&client, &place, "", || server.stop()), [""; 0]);
        let mut heard = Vec::new();
        for round in 0..10 {
            server.start();
            let post = |numbers: std::ops::Range<i32>| {
                numbers.for_each(|n| server.post(TOPIC, &(round * 20 + n).to_string()))
            };
            post(0..10);
            // The handler fails on one message of each round, which must then come again.
            heard.extend(hear(
                &client,
                &place,
                &(round * 20 + 15).to_string(),
                || post(10..20),
            ));
            server.stop();
        }
        server.start();
        server.post(TOPIC, "end");
        heard.extend(hear(&client, &place, "end", || ()));
        let mut numbers: Vec<i32> = heard.iter().map(|text| text.parse().unwrap()).collect();
        numbers.sort_unstable();
        assert_eq!(numbers, (0..200).collect::<Vec<_>>());
    });
}

#[test]
fn credentials_work_and_never_show() {
    sealed(&[Tool::Ntfy], |_| {
        let server = NtfyServer::private();
        let token = server.token().unwrap();
        for auth in [
            Auth::bearer(token),
            Auth::basic(NtfyServer::USER, NtfyServer::PASSWORD),
        ] {
            client(&server, auth).publish(&question()).unwrap();
        }
        let pushes = server.pushes(TOPIC);
        assert_eq!(pushes.len(), 2);
        assert!(
            pushes
                .iter()
                .all(|push| push["actions"].is_null() && !push.to_string().contains(token))
        );

        let wrong = "tk_wrongwrongwrongwrongwrongwron";
        for (auth, expected) in [(Auth::bearer(wrong), 401), (Auth::default(), 403)] {
            let client = client(&server, auth);
            let error = client.publish(&Push::new("hello")).unwrap_err();
            assert!(
                matches!(error, Error::Refused { status, .. } if status == expected),
                "{error}"
            );
            let shown = format!("{error} {error:?} {client:?}");
            assert!(!shown.contains(wrong) && !shown.contains(TOPIC), "{shown}");
        }
    });
}

#[test]
fn pushes_wait_for_the_server_and_go_as_one() {
    sealed(&[Tool::Ntfy], |sandbox| {
        let mut server = NtfyServer::open(&[]);
        let (client, outbox) = (
            client(&server, Auth::default()),
            Outbox::new(sandbox.root().join("out.yaml")),
        );
        server.stop();
        for push in [
            Push::new("one"),
            Push::new("two").tag("failure"),
            question(),
            Push::new("three"),
        ] {
            outbox.queue(Some(&push.text), &push).unwrap();
        }
        assert!(outbox.flush(&client).unwrap_err().is_temporary());
        server.start();
        assert_eq!(outbox.flush(&client).unwrap(), 3);
        outbox.queue(Some("one"), &Push::new("one")).unwrap();
        assert_eq!(outbox.flush(&client).unwrap(), 0);
        assert_eq!(texts(&server), ["one\n\ntwo", "Ship it?", "three"]);
    });
}

#[test]
fn long_text_fits_and_a_rate_limit_loses_nothing() {
    sealed(&[Tool::Ntfy], |sandbox| {
        let limit = [
            ("NTFY_VISITOR_REQUEST_LIMIT_BURST", "3"),
            ("NTFY_VISITOR_REQUEST_LIMIT_REPLENISH", "1h"),
        ];
        let mut server = NtfyServer::open(&limit);
        let (client, outbox) = (
            client(&server, Auth::default()),
            Outbox::new(sandbox.root().join("out.yaml")),
        );
        let text = "語\"".repeat(3_000);
        outbox.queue(None, &Push::new(&text)).unwrap();
        assert!(matches!(
            outbox.flush(&client),
            Err(Error::Refused { status: 429, .. })
        ));
        // A restart refills the allowance.
        server.stop();
        server.start();
        outbox.flush(&client).unwrap();
        assert_eq!(texts(&server).concat(), text);
    });
}
