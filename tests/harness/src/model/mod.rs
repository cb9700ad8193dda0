//! The mock model: one loopback server that speaks four protocols.

mod chat;
mod dialect;
mod gemini;
mod messages;
mod reply;
mod request;
mod responses;
mod server;
mod wire;

use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::serve::ListenerExt;
pub use reply::{Gate, Reply, Usage};
pub use request::{Api, Entry, Request};

use crate::wait_for;

/// A model server whose answers come from a script.
pub struct Model {
    shared: Arc<Shared>,
    port: u16,
    _runtime: tokio::runtime::Runtime,
}

/// A request and what the model made of it.
#[derive(Clone, Debug)]
pub struct Exchange {
    /// The request.
    pub request: Request,
    /// The model's text and tool calls, as they appear in the history of later requests.
    pub answer: Vec<Entry>,
    /// The token counts served; zero for a refusal.
    pub usage: Usage,
}

type Script = Box<dyn FnMut(&Request) -> Reply + Send>;

struct Shared {
    script: Mutex<Script>,
    log: Mutex<Vec<Arc<Exchange>>>,
    answered: AtomicU64,
}

impl Model {
    pub(crate) fn start(port: u16) -> Model {
        let shared = Arc::new(Shared {
            script: Mutex::new(Box::new(|_| Reply::say("Understood."))),
            log: Mutex::default(),
            answered: AtomicU64::new(0),
        });
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(2)
            .enable_all()
            .build()
            .expect("a runtime for the mock model");
        let listener = runtime
            .block_on(tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)))
            .expect("the mock model's port is free");
        // Without this, a streamed response waits 40 ms for an ACK between its parts.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let app = axum::Router::new()
            .fallback(server::handle)
            .with_state(shared.clone());
        runtime.spawn(async { axum::serve(listener, app).await });
        Model {
            shared,
            port,
            _runtime: runtime,
        }
    }

    /// Its address, as `http://127.0.0.1:PORT`.
    pub fn url(&self) -> String {
        url(self.port)
    }

    /// Answers every later request with `script`, one at a time. Until then it says "Understood."
    ///
    /// To make a reply slow, use a [`Gate`]: a script that blocks holds up every CLI.
    pub fn script(&self, script: impl FnMut(&Request) -> Reply + Send + 'static) {
        *lock(&self.shared.script) = Box::new(script);
    }

    /// Every exchange so far, side requests included, oldest first.
    pub fn log(&self) -> Vec<Arc<Exchange>> {
        lock(&self.shared.log).clone()
    }

    /// The exchanges that the script answered, oldest first.
    pub fn turns(&self) -> Vec<Arc<Exchange>> {
        self.log()
            .into_iter()
            .filter(|exchange| !exchange.request.side)
            .collect()
    }

    /// Waits for the first scripted request, past or future, that `matches`.
    #[track_caller]
    pub fn wait_for(&self, what: &str, matches: impl Fn(&Request) -> bool) -> Request {
        wait_for(what, || {
            self.turns()
                .iter()
                .map(|turn| &turn.request)
                .find(|request| matches(request))
                .cloned()
        })
    }

    /// Waits for the first request whose [`Request::new_input`] holds `needle`.
    #[track_caller]
    pub fn wait_for_input(&self, needle: &str) -> Request {
        self.wait_for(&format!("a model request with {needle:?}"), |request| {
            request.new_input().contains(needle)
        })
    }

    /// The tokens served for the scripted requests that `matches`.
    pub fn served(&self, matches: impl Fn(&Request) -> bool) -> Usage {
        self.turns()
            .iter()
            .filter(|turn| matches(&turn.request))
            .map(|turn| turn.usage)
            .sum()
    }

    pub(crate) fn script_panicked(&self) -> bool {
        self.shared.script.is_poisoned()
    }
}

pub(crate) fn url(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}

impl Shared {
    fn answer(&self, request: Request) -> (Reply, wire::Answer) {
        let mut script = lock(&self.script);
        let reply = if request.side {
            side_reply(&request)
        } else {
            script(&request)
        };
        let id = format!("mock{:06}", self.answered.fetch_add(1, Ordering::Relaxed));
        let calls: Vec<_> = (reply.actions.iter().enumerate())
            .map(|(index, action)| dialect::call(&request, action, format!("call_{id}_{index}")))
            .collect();
        let said = (!reply.text.is_empty()).then(|| Entry::Assistant(reply.text.clone()));
        let called = calls.iter().map(|call| Entry::Call {
            name: call.name.clone(),
            input: call.input.clone(),
        });
        let usage = if reply.failure.is_some() {
            Usage::NONE
        } else {
            reply.usage
        };
        let model = request.model.clone();
        lock(&self.log).push(Arc::new(Exchange {
            request,
            answer: said.into_iter().chain(called).collect(),
            usage,
        }));
        let answer = wire::Answer {
            id,
            model,
            text: reply.text.clone(),
            calls,
            usage,
        };
        (reply, answer)
    }
}

/// Housekeeping is free, so that a CLI's own count of tokens equals that of the scripted turns.
fn side_reply(request: &Request) -> Reply {
    let text = if request.new_text().contains("SUGGESTION MODE") {
        ""
    } else {
        r#"{"title":"Test"}"#
    };
    Reply::say(text).usage(Usage::NONE)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
