use crate::{Bloom, Mode, Policy};

/// One rejection is often the task's fault; a second points at the model.
const REJECTIONS_BEFORE_MOVING_UP: u32 = 2;

/// A task that is ready to start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Job {
    /// Its level.
    pub bloom: Bloom,
    /// How often a reviewer has sent it back. From the second time, each moves it up one tier.
    pub rejections: u32,
}

/// An agent that might take a task. Pass busy ones too: a task may do better to wait for them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Candidate<'a> {
    /// Its name.
    pub id: &'a str,
    /// Its CLI, which limits the models that it can be switched to; `None` allows any.
    pub cli: Option<&'a str>,
    /// The model that it is on; `None` for its CLI's default.
    pub model: Option<&'a str>,
    /// Whether it takes routine tasks (levels 1 to 3).
    pub works: bool,
    /// Whether it takes analysis (levels 4 to 6).
    pub analyses: bool,
    /// Whether it can start now.
    pub free: bool,
}

/// Who takes a task.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Choice {
    /// The candidate's id.
    pub agent: String,
    /// The model to move it to first, if it is not on the right one.
    pub switch_to: Option<String>,
    /// The reason, as a sentence for people.
    pub why: String,
}

/// What giving the task to one candidate would mean.
struct Offer<'a> {
    candidate: &'a Candidate<'a>,
    switch_to: Option<&'a str>,
    model: Option<&'a str>,
    reach: Bloom,
}

impl Policy {
    /// Chooses a free agent for a task, or `None` if the task should wait.
    ///
    /// Levels 1 to 3 go to workers, and to analysts only in a team without workers. Levels 4 to 6
    /// go to an analyst, and when none is free, to a worker whose model suffices or can be
    /// switched to one that does. Any worker may take level 4. A task that is beyond everyone goes
    /// to the most capable.
    ///
    /// Among equals, one already on the [model for the level](Self::model_for) goes first, then
    /// one that can be switched to it, then the earliest in `candidates`.
    pub fn assign(&self, job: &Job, candidates: &[Candidate<'_>]) -> Option<Choice> {
        let need = self.need(job);
        let ideal = self.model_for(need).map(|pick| pick.model);
        let analysis = job.bloom.is_analysis();
        let has_workers = candidates.iter().any(|candidate| candidate.works);
        let offers: Vec<_> = candidates
            .iter()
            .filter(|candidate| candidate.works || candidate.analyses && (analysis || !has_workers))
            .map(|candidate| self.offer(candidate, need))
            .collect();

        let attainable = need.min(offers.iter().map(|offer| offer.reach).max()?);
        let anyone_may = job.bloom.get() == 4 && need == job.bloom;
        let offer = offers
            .iter()
            .filter(|offer| offer.candidate.free && (anyone_may || offer.reach >= attainable))
            .min_by_key(|offer| {
                let off_role = offer.candidate.analyses != analysis;
                let off_ideal = !same(offer.model, ideal);
                (
                    off_role,
                    offer.reach < need,
                    off_ideal,
                    offer.reach,
                    offer.switch_to.is_some(),
                )
            })?;
        Some(Choice {
            agent: offer.candidate.id.to_owned(),
            switch_to: offer.switch_to.map(str::to_owned),
            why: explain(job, need, offer, ideal.is_some()),
        })
    }

    /// The model to move an agent to for a task that it must take, because a plan names it or
    /// the task has come back to it. `None` if it should stay on its own.
    pub fn switch_for(&self, job: &Job, candidate: &Candidate<'_>) -> Option<String> {
        self.offer(candidate, self.need(job))
            .switch_to
            .map(str::to_owned)
    }

    /// The level that the model must reach: the task's own, or more after repeated rejection.
    pub fn need(&self, job: &Job) -> Bloom {
        let Some(first) = self.model_for(job.bloom) else {
            return job.bloom;
        };
        let steps = job
            .rejections
            .saturating_sub(REJECTIONS_BEFORE_MOVING_UP - 1);
        Bloom::ALL
            .into_iter()
            .filter(|level| *level > first.tier.max_bloom)
            .filter(|level| self.usable(None).any(|(_, tier)| tier.max_bloom == *level))
            .take(steps as usize)
            .last()
            .unwrap_or(job.bloom)
    }

    fn offer<'a>(&'a self, candidate: &'a Candidate<'a>, need: Bloom) -> Offer<'a> {
        let present = candidate
            .model
            .map_or(Bloom::MAX, |model| self.max_bloom(model));
        let better = self.pick(need, candidate.cli).filter(|pick| {
            self.bloom_routing == Mode::Auto
                && !same(candidate.model, Some(pick.model))
                && (pick.tier.max_bloom >= need || pick.tier.max_bloom > present)
        });
        let switch_to = better.map(|pick| pick.model);
        let reach = better.map_or(present, |pick| pick.tier.max_bloom);
        Offer {
            candidate,
            switch_to,
            model: switch_to.or(candidate.model),
            reach,
        }
    }
}

fn same(model: Option<&str>, other: Option<&str>) -> bool {
    model
        .zip(other)
        .is_some_and(|(model, other)| model.eq_ignore_ascii_case(other))
}

fn explain(job: &Job, need: Bloom, offer: &Offer<'_>, routed: bool) -> String {
    let Candidate {
        id,
        works,
        analyses,
        ..
    } = *offer.candidate;
    let bloom = job.bloom;
    let mut why = match (bloom.is_analysis(), works, analyses) {
        (true, _, true) => format!("{bloom} is analysis, and {id} is a free analyst"),
        (true, _, false) => {
            format!("{bloom} is analysis, but no analyst can take it now, so the worker {id} does")
        }
        (false, true, _) => format!("{bloom} is routine work, and {id} is a free worker"),
        (false, false, _) => {
            format!("{bloom} is routine work, but the team has no workers, so {id} takes it")
        }
    };
    if need > bloom {
        why += &format!(
            "; after {} rejections it needs a model for {need}",
            job.rejections
        );
    }
    if let Some(model) = offer.model.filter(|_| routed) {
        let how = if offer.switch_to.is_some() {
            "switches to"
        } else {
            "stays on"
        };
        why += &format!("; it {how} {model} (up to {})", offer.reach);
    }
    why
}
