//! On a member: turning a verb into an errand for the hub.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shogun_ledger::{Id, Records, Task, TaskId};
use shogun_mailbox::Draft;

use super::{Carrier, Spool};
use crate::verbs::views::Subject;
use crate::{Call, Caller, Deed, Error, ErrorKind, Reply, Request, Result, SUPERVISOR, Team, Verb};

/// Something that a member asks of the hub.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Errand {
    /// Unique among the member's errands.
    pub(super) id: String,
    pub(super) asks: Asks,
    /// The task whose work goes with it, and the attempt that made that work.
    pub(super) work: Option<(TaskId, u32)>,
    /// That work's bundle, once a carrier has it.
    pub(super) bundle: Option<String>,
    /// The carrier's name for each of the verb's attachments.
    pub(super) files: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Asks {
    Verb(Box<Request>),
    Deed(String, Deed),
}

/// The reply to a verb that waits on disk until the hub has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Queued {
    /// The errand's id.
    pub id: String,
    /// Always true, for scripts that must tell this from the verb's own reply.
    pub queued: bool,
}

impl Verb {
    /// Whether a member has all that it takes.
    pub(crate) fn runs_anywhere(&self) -> bool {
        matches!(
            self,
            Self::Inbox(_) | Self::Brief(_) | Self::Screenshot(_) | Self::Wait(_)
        )
    }

    /// Whether its caller can go on without an answer.
    fn can_wait(&self) -> bool {
        matches!(
            self,
            Self::Send(_)
                | Self::Broadcast(_)
                | Self::Done(_)
                | Self::Fail(_)
                | Self::Review(_)
                | Self::Ask(_)
                | Self::Propose(_)
        )
    }

    /// What it reports on, and the files that go with the report.
    pub(super) fn report(&mut self) -> Option<(Id, &mut Vec<PathBuf>)> {
        match self {
            Self::Done(args) => Some((args.id, &mut args.attach)),
            Self::Fail(args) => Some((args.id, &mut args.attach)),
            _ => None,
        }
    }
}

impl Team {
    pub(crate) fn is_for_the_hub(&self, verb: &Verb) -> bool {
        self.member().is_some() && !verb.runs_anywhere()
    }

    /// Has the hub run a verb. Mail and reports wait on disk while it is out of reach; all else fails at once.
    pub(crate) fn forward(&self, call: &Call<'_>, mut request: Request) -> Result<Reply> {
        call.require(request.verb.access())?;
        if let Some(agent) = call
            .agent
            .filter(|agent| !self.hosted().any(|hosted| hosted == *agent))
        {
            return Err(
                Error::refused(format!("`{}` does not run on this machine", agent.id))
                    .with_hint("a member acts only as its own agents"),
            );
        }
        let work = self.pack_report(call, &mut request)?;
        let (spool, can_wait) = (Spool::of(self.home()), request.verb.can_wait());
        // An agent's mail is checked here, so that it need not wait for the hub.
        let is_mail = if let (Verb::Send(mail), Some(_)) = (&request.verb, call.agent) {
            mail.check(call).map(|()| true)?
        } else {
            false
        };
        let errand = |id: &str| Errand {
            id: id.into(),
            asks: Asks::Verb(
                Request {
                    cwd: None,
                    ..request
                }
                .into(),
            ),
            work,
            bundle: None,
            files: Vec::new(),
        };
        let unreachable = |message: &str| {
            Error::new(ErrorKind::Failed, message).with_hint("try again later; `shogun join` must be running here. Mail and reports wait on disk")
        };
        let (id, outcome) = match spool.is_linked() {
            true if !is_mail => spool.ask(errand)?,
            _ if can_wait => (spool.push(|id| Ok(errand(id)))?, None),
            _ => return Err(unreachable("the hub is out of reach")),
        };
        match outcome.transpose()?.flatten() {
            Some(reply) => Ok(self.with_own_workdirs(reply)),
            None if is_mail => Ok(Reply::Send(crate::verbs::Made { id })),
            None if can_wait => Ok(Reply::Queued(Queued { id, queued: true })),
            None => {
                spool.take_back(&id)?;
                Err(unreachable(
                    "the hub went out of reach, and may or may not have done it",
                ))
            }
        }
    }

    /// The hub knows only its own copy of a remote agent's workdir.
    fn with_own_workdirs(&self, mut reply: Reply) -> Reply {
        let tasks = match &mut reply {
            Reply::Tasks(tasks) | Reply::Plan(tasks) => &mut tasks[..],
            Reply::Task(task) | Reply::Review(task) | Reply::Reassign(task) => {
                std::slice::from_mut(task)
            }
            Reply::Show(Subject::Task(task)) | Reply::Done(Subject::Task(task)) => {
                std::slice::from_mut(&mut **task)
            }
            _ => &mut [],
        };
        for task in tasks {
            self.move_workdir_here(task);
        }
        reply
    }

    /// Gives a task of one of this member's agents its workdir here, and returns the hub's.
    pub(super) fn move_workdir_here(&self, task: &mut Task) -> Option<String> {
        let agent = self
            .hosted()
            .find(|agent| task.is_held_by(agent.id.as_str()))?;
        Some(std::mem::replace(
            task.workdir.as_mut()?,
            self.workdir(agent).display().to_string(),
        ))
    }

    /// Has the hub record what the supervisor did or saw.
    pub(crate) fn forward_deed(&self, agent: &str, deed: Deed) -> Result<()> {
        let ledger = self.snapshot()?;
        let work = ledger
            .task_held_by(agent)
            .filter(|_| matches!(deed, Deed::HandOver(_)))
            .map(|task| (task.id, task.attempt));
        let asks = Asks::Deed(agent.to_owned(), deed);
        Spool::of(self.home())
            .push(|id| {
                Ok(Errand {
                    id: id.into(),
                    asks,
                    work,
                    bundle: None,
                    files: Vec::new(),
                })
            })
            .map(drop)
    }

    /// Copies a report's attachments, and ties it to the attempt that this machine was given.
    fn pack_report(&self, call: &Call<'_>, request: &mut Request) -> Result<Option<(TaskId, u32)>> {
        let Some((id, attach)) = request.verb.report() else {
            return Ok(None);
        };
        let workdir = call
            .agent
            .map_or_else(|| self.project(), |agent| self.workdir(agent));
        *attach = call
            .keep_attachments(id, &workdir, attach)?
            .into_iter()
            .map(PathBuf::from)
            .collect();
        let Id::Task(task) = id else { return Ok(None) };
        // The mirror drops a task that has moved on, and then no attempt of this machine's is current.
        let held = self
            .snapshot()?
            .task_held_by(call.name())
            .filter(|held| held.id == task)
            .map(|held| held.attempt);
        Ok(Some((
            task,
            *request.attempt.get_or_insert(held.unwrap_or(0)),
        )))
    }

    /// On a member, hands an errand's work and attachments to `carrier`, just before it is sent.
    ///
    /// # Errors
    /// Git or the carrier failed.
    pub fn load_errand(&self, errand: &mut Errand, carrier: &dyn Carrier) -> Result<()> {
        if let Some((task, _)) = errand.work {
            let transit = self.transit()?;
            let bundle = transit.path().join("bundle");
            errand.bundle = self
                .bundle_own_work(task, &bundle)?
                .then(|| carrier.put(&bundle))
                .transpose()?;
        }
        if let Asks::Verb(request) = &mut errand.asks
            && let Some((_, attach)) = request.verb.report()
        {
            let put =
                |kept: &PathBuf| carrier.put(&self.attachment(&kept.to_string_lossy(), 0)?.path);
            errand.files = attach.iter().map(put).collect::<Result<_>>()?;
        }
        Ok(())
    }

    /// On a member, tells a caller that is no longer waiting that the hub refused its errand.
    ///
    /// # Errors
    /// Its inbox can't be written.
    pub fn tell_of_refusal(&self, errand: &Errand, refusal: &Error) -> Result<()> {
        let Asks::Verb(request) = &errand.asks else {
            return Ok(());
        };
        let reader = match &request.caller {
            Caller::Agent(name) => name,
            _ => crate::PERSON,
        };
        let hint = refusal.hint.as_deref().unwrap_or_default();
        let text = format!(
            "Your earlier `shogun {}` was refused by the hub: {refusal}\n{hint}",
            request.verb.name()
        );
        self.mailbox(reader)?
            .send(Draft::new(SUPERVISOR, text).kind("refusal").key(&errand.id))?;
        Ok(())
    }
}

/// The last part of a path that another machine gave, fit to name a file here.
pub(super) fn file_name(path: &Path) -> &Path {
    path.file_name().map_or(Path::new("attachment"), Path::new)
}
