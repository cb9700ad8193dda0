//! Everything that an agent or the person can ask of a team.
//!
//! Each verb is a struct of arguments that implements [`Run`], and one line of the table here.
//! The struct is at once the command line, the MCP tool's schema and the request on the wire.

pub mod decisions;
mod group;
pub mod mail;
pub mod memory;
pub mod orders;
pub mod phone;
pub mod project;
pub mod reports;
pub mod route;
pub mod screenshot;
pub mod skill;
pub mod staffing;
pub mod status;
pub mod steering;
pub mod tasks;
pub mod todo;
pub mod views;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Access, Call, Error, ErrorKind, Result, Run};

/// What a front end needs to know to offer a verb.
#[derive(Clone, Copy, Debug)]
pub struct VerbInfo {
    /// Its name on the command line and on the wire.
    pub name: &'static str,
    /// One line on what it does.
    pub about: &'static str,
    /// Who may use it.
    pub access: Access,
    /// Makes the JSON Schema of its arguments.
    pub schema: fn() -> serde_json::Value,
    /// Its actions, if it is a group. As JSON one is `{"NAME": {"ACTION": {ARGUMENTS}}}`.
    pub actions: &'static [VerbInfo],
}

impl VerbInfo {
    const fn of<A: Run + schemars::JsonSchema>(name: &'static str, about: &'static str) -> Self {
        let schema = || schemars::schema_for!(A).into();
        Self {
            name,
            about: about.trim_ascii(),
            access: A::ACCESS,
            schema,
            actions: A::ACTIONS,
        }
    }
}

macro_rules! verbs {
    ($(#[doc = $about:literal] $name:literal => $variant:ident($args:ty),)*) => {
        /// A verb with its arguments. As JSON it is `{"NAME": {ARGUMENTS}}`.
        #[derive(Clone, Debug, clap::Subcommand, Serialize, Deserialize)]
        #[command(defer = true, about = None, long_about = None)]
        pub enum Verb {
            $(#[doc = $about] #[command(name = $name)] #[serde(rename = $name)] $variant($args),)*
        }

        /// What a [`Verb`] of the same name returns.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[allow(clippy::large_enum_variant, reason = "one is made for each request, and moved once")]
        pub enum Reply {
            $(#[doc = concat!("The reply to `", $name, "`.")] #[serde(rename = $name)] $variant(<$args as Run>::Output),)*
            /// On a member, the reply to mail or a report that waits for the hub.
            Queued(crate::remote::Queued),
        }

        $(impl From<$args> for Verb {
            fn from(args: $args) -> Self {
                Self::$variant(args)
            }
        })*

        impl Verb {
            /// Every verb.
            pub const ALL: &[VerbInfo] = &[$(VerbInfo::of::<$args>($name, $about),)*];

            /// Its name on the command line and on the wire.
            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name,)*
                }
            }

            /// Who may use it.
            pub fn access(&self) -> Access {
                match self {
                    $(Self::$variant(_) => <$args as Run>::ACCESS,)*
                }
            }

            /// The argument that `-` may stand for on a command line.
            pub fn text(&mut self) -> Option<&mut String> {
                match self {
                    $(Self::$variant(args) => args.text(),)*
                }
            }

            pub(crate) fn dispatch(self, call: &Call<'_>) -> Result<Reply> {
                match self {
                    $(Self::$variant(args) => call.run(args).map(Reply::$variant),)*
                }
            }
        }

        impl Reply {
            /// The reply alone as JSON, without the verb's name.
            ///
            /// # Errors
            /// It holds a path that is not Unicode.
            pub fn to_json(&self) -> Result<String> {
                Ok(match self {
                    $(Self::$variant(output) => serde_json::to_string(output)?,)*
                    Self::Queued(queued) => serde_json::to_string(queued)?,
                })
            }
        }
    };
}

verbs! {
    /// Give the team an order
    "order" => Order(orders::OrderArgs),
    /// Show who is doing what
    "status" => Status(status::StatusArgs),
    /// Wait for an order or a task to end
    "wait" => Wait(views::WaitArgs),
    /// Print an order's outcome, with its attachments
    "result" => Result(orders::ResultArgs),
    /// List the orders
    "orders" => Orders(views::OrdersArgs),
    /// List the tasks
    "tasks" => Tasks(views::TasksArgs),
    /// Show an order or a task in full
    "show" => Show(views::ShowArgs),
    /// Print the dashboard, and refresh dashboard.md
    "dashboard" => Dashboard(views::DashboardArgs),

    /// Show tokens, costs, budgets and plan limits
    "cost" => Cost(crate::cost::CostArgs),
    /// Report tokens that your CLI keeps no record of
    "usage" => Usage(crate::cost::UsageArgs),

    /// List what waits for an answer
    "decisions" => Decisions(decisions::DecisionsArgs),
    /// Answer a decision
    "answer" => Answer(decisions::AnswerArgs),
    /// Ask your manager, or as a manager the person
    "ask" => Ask(decisions::AskArgs),
    /// Pass a question up to the person
    "pass" => Pass(decisions::PassArgs),
    /// Have your plan approved before you carry it out
    "propose" => Propose(decisions::ProposeArgs),

    /// Add to what an order or a task asks for
    "amend" => Amend(steering::AmendArgs),
    /// Put an order or a task on hold
    "pause" => Pause(steering::PauseArgs),
    /// Let an order or a task go on
    "resume" => Resume(steering::ResumeArgs),
    /// Take back an order or a task
    "cancel" => Cancel(steering::CancelArgs),
    /// Try a failed or cancelled order or task again
    "retry" => Retry(steering::RetryArgs),
    /// Move a task to another agent
    "reassign" => Reassign(steering::ReassignArgs),

    /// Put an agent on another CLI or model
    "switch" => Switch(staffing::SwitchArgs),
    /// Add an agent to the team
    "spawn" => Spawn(staffing::SpawnArgs),
    /// Take an agent off the team
    "retire" => Retire(staffing::RetireArgs),

    /// Add tasks to an order, all or none
    "plan" => Plan(tasks::PlanArgs),
    /// Add one task
    "task" => Task(tasks::TaskArgs),
    /// Report your task done, or close an order
    "done" => Done(reports::DoneArgs),
    /// Report that your task, or an order, can't be done
    "fail" => Fail(reports::FailArgs),
    /// Pass or reject a reported task
    "review" => Review(reports::ReviewArgs),
    /// Show where a task of some level would go, and why
    "route" => Route(route::RouteArgs),
    /// Tell you who you are and what you have to do
    "brief" => Brief(status::BriefArgs),

    /// Keep your own to-dos
    "todo" => Todo(todo::TodoArgs),
    /// Keep a preference or a lesson
    "remember" => Remember(memory::RememberArgs),
    /// Search what the team remembers
    "recall" => Recall(memory::RecallArgs),
    /// Remove a note from memory
    "forget" => Forget(memory::ForgetArgs),
    /// Keep the folders that orders can be sent to
    "project" => Project(project::ProjectArgs),
    /// Look at the team's skills, or teach your own agent to drive it
    "skill" => Skill(skill::SkillArgs),
    /// Give the paths of your newest screenshots
    "screenshot" => Screenshot(screenshot::ScreenshotArgs),
    /// Link the team to your phone
    "phone" => Phone(phone::PhoneArgs),
    /// Push a message to your phone
    "notify" => Notify(phone::NotifyArgs),

    /// Send mail to an agent
    "send" => Send(mail::SendArgs),
    /// Send mail to everyone that you may write to
    "broadcast" => Broadcast(mail::BroadcastArgs),
    /// Read your unread mail
    "inbox" => Inbox(mail::InboxArgs),
}

/// The reply of a verb that makes one thing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Made {
    /// That thing's id.
    pub id: String,
}

/// A `--timeout` as a duration.
///
/// # Errors
/// It is negative or not a number.
pub fn timeout(seconds: Option<f64>) -> Result<Option<Duration>> {
    let duration = seconds.map(Duration::try_from_secs_f64).transpose();
    duration.map_err(|_| {
        Error::new(
            ErrorKind::Usage,
            "--timeout takes a number of seconds, from 0 up",
        )
    })
}
