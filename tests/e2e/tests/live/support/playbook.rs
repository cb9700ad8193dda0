//! A model that plays every role of a team, knowing only what each request holds.

use std::collections::VecDeque;
use std::path::PathBuf;

use shogun_harness::{Entry, Reply, Request, Sandbox};

/// Something that a conversation asks of the model.
#[derive(Clone, Debug, PartialEq)]
pub enum Duty {
    /// The person has typed "Please TEXT".
    Request {
        text: String,
    },
    Plan {
        order: String,
    },
    Work {
        task: String,
        name: String,
        workdir: PathBuf,
    },
    Review {
        task: String,
        name: String,
        /// Whether the task has come back since an earlier review.
        again: bool,
    },
    Question {
        id: String,
    },
    /// The answer to this agent's question has come, while it has this task.
    Answered {
        task: String,
        name: String,
    },
    Close {
        order: String,
    },
}

type Choice = dyn Fn(&Duty) -> Option<Vec<Reply>> + Send;

/// Does each duty with the fewest calls: a worker writes `NAME.txt`, and a reviewer passes it.
pub struct Playbook {
    plan: String,
    choice: Box<Choice>,
}

impl Playbook {
    /// Its manager answers every order with this plan, which is YAML or JSON on one line.
    pub fn new(plan: &str) -> Playbook {
        Playbook {
            plan: plan.into(),
            choice: Box::new(|_| None),
        }
    }

    /// Replaces the steps for some duties, each step one tool call. `choice` is asked again at
    /// every request, so it must always give the same steps.
    pub fn with(self, choice: impl Fn(&Duty) -> Option<Vec<Reply>> + Send + 'static) -> Playbook {
        Playbook {
            choice: Box::new(choice),
            ..self
        }
    }

    /// Makes this the sandbox's model.
    pub fn play(self, sandbox: &Sandbox) {
        let project = sandbox.project();
        sandbox
            .model()
            .script(move |request| self.reply(request, &project));
    }

    /// The next step: of all that the conversation has asked for, the first that is not yet taken.
    pub fn reply(&self, request: &Request, project: &std::path::Path) -> Reply {
        let mut seen = Vec::new();
        let mut steps = VecDeque::new();
        let mut taken = None;
        for entry in &request.history {
            match entry {
                Entry::User(text) | Entry::ToolResult(text) => {
                    if let Some(refused) = taken.take_if(|_| text.contains("This call was not run"))
                    {
                        steps.push_front(refused);
                    }
                    for duty in duties(text, &mut seen, project) {
                        // Mail that is handed over again starts its duty again.
                        steps.retain(|(earlier, _)| *earlier != duty);
                        steps.extend(
                            self.steps(&duty)
                                .into_iter()
                                .map(|step| (duty.clone(), step)),
                        );
                    }
                }
                Entry::Call { .. } => taken = steps.pop_front(),
                Entry::Assistant(_) => {}
            }
        }
        match steps.pop_front() {
            Some((_, step)) => step,
            None if says_to_fetch_mail(&request.new_text()) => shogun_call(&["inbox"]),
            None => Reply::say("That is all for now."),
        }
    }

    fn steps(&self, duty: &Duty) -> Vec<Reply> {
        (self.choice)(duty).unwrap_or_else(|| match duty {
            Duty::Request { text } => vec![shogun_call(&["order", text])],
            Duty::Plan { order } => vec![shogun_call(&["plan", order, &self.plan])],
            Duty::Work {
                task,
                name,
                workdir,
            } => vec![
                Reply::write(workdir.join(format!("{name}.txt")), format!("{name}\n")),
                shogun_call(&["done", task, &format!("Wrote {name}.txt")]),
            ],
            Duty::Review { task, .. } => vec![shogun_call(&[
                "review",
                task,
                "pass",
                "It meets its criteria",
            ])],
            Duty::Question { id } => vec![shogun_call(&["answer", id, "Take the first option"])],
            Duty::Answered { task, .. } => {
                vec![shogun_call(&["done", task, "Did as the answer said"])]
            }
            Duty::Close { order } => vec![shogun_call(&["done", order, "Every task is done"])],
        })
    }
}

/// A call of `shogun`, quoted as the agents' instructions say.
pub fn shogun_call(arguments: &[&str]) -> Reply {
    let word = |argument: &&str| {
        if argument
            .chars()
            .all(|c| c.is_alphanumeric() || "-.".contains(c))
        {
            argument.to_string()
        } else {
            format!("'{argument}'")
        }
    };
    Reply::shell(format!(
        "shogun {}",
        arguments.iter().map(word).collect::<Vec<_>>().join(" ")
    ))
}

fn says_to_fetch_mail(text: &str) -> bool {
    text.contains("More mail waits") || (text.contains("shogun inbox") && !text.contains("── "))
}

/// The duties that `text` gives, by the headings of Shogun's letters. `seen` holds earlier ones.
fn duties(text: &str, seen: &mut Vec<Duty>, project: &std::path::Path) -> Vec<Duty> {
    let first = seen.len();
    for line in text.lines() {
        let words: Vec<&str> = line
            .split([' ', ':'])
            .filter(|word| !word.is_empty())
            .collect();
        let last_work = seen
            .iter()
            .rev()
            .find(|duty| matches!(duty, Duty::Work { .. }))
            .cloned();
        let duty = match (&words[..], last_work) {
            (["Please", ..], _) => Duty::Request {
                text: line["Please ".len()..].into(),
            },
            (["#", "Order", order, "is", "yours", ..], _) => Duty::Plan {
                order: order.to_string(),
            },
            (["#", "Order", order, "has", "no", ..], _) => Duty::Close {
                order: order.to_string(),
            },
            (["#", "Task", _, "comes", "back", ..], Some(work)) => work,
            (["#", "Task", task, name], _) => Duty::Work {
                task: task.to_string(),
                name: name.to_string(),
                workdir: project.into(),
            },
            (["#", "Review", task, name], _) => Duty::Review {
                task: task.to_string(),
                name: name.to_string(),
                again: false,
            },
            (["#", "Question", id, "from", ..], _) => Duty::Question { id: id.to_string() },
            (["#", "Answer", ..], Some(Duty::Work { task, name, .. })) => {
                Duty::Answered { task, name }
            }
            (["##", "Why", "it", "came", "back", "last", ..], _) => {
                if let Some(Duty::Review { again, .. }) = seen.last_mut() {
                    *again = true;
                }
                continue;
            }
            (["Work", "in", ..], _) => {
                if let Some(Duty::Work { workdir, .. }) = seen.last_mut() {
                    *workdir = line["Work in ".len()..].into();
                }
                continue;
            }
            _ => continue,
        };
        seen.push(duty);
    }
    seen[first..].to_vec()
}
