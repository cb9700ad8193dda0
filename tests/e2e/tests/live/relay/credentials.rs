//! A broker run by an operator, whose users have credentials files.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use nkeys::KeyPair;
use serde_json::{Value, json};

use super::network::Running;
use crate::support::*;

/// The token in which `issuer` says `claims` of `subject`.
fn token(issuer: &KeyPair, subject: &KeyPair, mut claims: Value) -> String {
    claims["version"] = 2.into();
    let parts = [
        json!({"typ": "JWT", "alg": "ed25519-nkey"}),
        json!({"iat": 1, "iss": issuer.public_key(), "sub": subject.public_key(), "nats": claims}),
    ];
    let signed = parts
        .map(|part| URL_SAFE_NO_PAD.encode(part.to_string()))
        .join(".");
    let signature = URL_SAFE_NO_PAD.encode(issuer.sign(signed.as_bytes()).unwrap());
    format!("{signed}.{signature}")
}

fn credentials(account: &KeyPair) -> String {
    let user = KeyPair::new_user();
    let claims = json!({"type": "user", "subs": -1, "data": -1, "payload": -1});
    let parts = [
        ("NATS USER JWT", token(account, &user, claims)),
        ("USER NKEY SEED", user.seed().unwrap()),
    ];
    parts
        .map(|(name, text)| format!("-----BEGIN {name}-----\n{text}\n------END {name}------\n\n"))
        .concat()
}

#[test]
fn credentials_files_let_in_the_accounts_users_and_nobody_else() {
    live(&[Tool::Nats], |sandbox| {
        let (operator, system, account) = (
            KeyPair::new_operator(),
            KeyPair::new_account(),
            KeyPair::new_account(),
        );
        let limits = json!({
            "subs": -1, "data": -1, "payload": -1, "conn": -1,
            "mem_storage": -1, "disk_storage": -1, "streams": -1, "consumer": -1,
        });
        let configuration = json!({
            "listen": "127.0.0.1:4222",
            "jetstream": {"store_dir": sandbox.home().join("jetstream")},
            "operator": token(&operator, &operator, json!({"type": "operator"})),
            "system_account": system.public_key(),
            "resolver": "MEMORY",
            "resolver_preload": {
                system.public_key(): token(&operator, &system, json!({"type": "account"})),
                account.public_key(): token(&operator, &account, json!({"type": "account", "limits": limits})),
            },
        });
        sandbox.write("../nats.conf", format!("{configuration:#}"));
        sandbox.write("../hub.creds", credentials(&account));
        sandbox.write("../laptop.creds", credentials(&account));
        sandbox.write("../stranger.creds", credentials(&KeyPair::new_account()));
        let start = |line: &str| {
            Running(
                sandbox
                    .command("sh")
                    .args(["-c", &format!("exec {line}")])
                    .spawn()
                    .unwrap(),
            )
        };
        let team = Setup::stand_ins().init(sandbox);
        team.run(&["config", "set", "agents.ashigaru2.machine", "laptop"]);
        let _broker = start("nats-server -c ../nats.conf");
        wait_until("the broker", || {
            std::net::TcpStream::connect("127.0.0.1:4222").is_ok()
        });

        let (member, broker) = (
            "shogun --home ../member/.shogun",
            "--nats nats://127.0.0.1:4222",
        );
        let join =
            format!("{member} join {broker} --name laptop --agents ashigaru2 --setup-only --creds");
        let error = refusal(sandbox, &format!("{join} ../stranger.creds"));
        assert!(error.contains("authorization violation"), "{error}");

        let _running = [
            start(&format!("shogun hub {broker} --creds ../hub.creds")),
            start(&format!("{join} ../laptop.creds")),
        ];
        wait_until("the member", || {
            sandbox
                .home()
                .join("member/.shogun/run/member.lock")
                .exists()
        });
        team.run(&["send", "ashigaru2", "Signed and sealed"]);
        let mail = sandbox.sh(&format!(
            "{member} --as ashigaru2 inbox --wait --timeout 100"
        ));
        assert!(mail.contains("Signed and sealed"), "{mail}");
    });
}
