use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use shogun_bloom_router::{Bloom, Candidate, Catalogue, Job, Levels, ModelSources, Policy};

use crate::{Size, Table, time};

const PLANS: [&str; 2] = ["claude_max", "chatgpt_plus"];

pub fn run(table: &mut Table, size: &Size, folder: &Path) -> Result<()> {
    let catalogue = Catalogue::builtin();
    let mut tiers = catalogue.tiers_for(&PLANS)?;
    let policy = Policy {
        capability_tiers: tiers.clone(),
        ..Policy::default()
    };
    let settings = serde_json::json!({"capability_tiers": tiers}).to_string();
    let (_, tier) = policy.capability_tiers.iter().next().context("no tier")?;
    let names: Vec<_> = (0..size.agents).map(|n| format!("agent{n}")).collect();
    let candidates: Vec<_> = names
        .iter()
        .map(|id| Candidate {
            id,
            cli: Some("claude"),
            model: Some("sonnet"),
            works: true,
            analyses: false,
            free: true,
        })
        .collect();
    let (bloom, levels) = (Bloom::new(3)?, "L1-L3".parse::<Levels>()?);
    let job = Job {
        bloom,
        rejections: 0,
    };
    let sources = ModelSources {
        tier: Some("strong"),
        ..ModelSources::default()
    };
    let error = Bloom::new(9).unwrap_err();
    time! {
        table;
        Bloom::new(3)?;
        bloom.get();
        bloom.is_analysis();
        bloom.verb();
        levels.contains(bloom);
        sources.resolve("claude", &BTreeMap::new(), catalogue);
        Catalogue::builtin();
        catalogue.extended(catalogue.clone())?;
        catalogue.plan("claude_max")?;
        catalogue.model_of_tier("claude", "strong");
        catalogue.tiers_for(&PLANS)?;
        catalogue.cli_of("sonnet", "claude_max");
        Policy::from_yaml(&settings, folder)?;
        policy.assign(&job, &candidates);
        policy.switch_for(&job, &candidates[0]);
        policy.need(&job);
        policy.model_for(bloom);
        policy.max_bloom("sonnet");
        policy.uncovered();
        tiers.is_empty();
        tiers.iter().count();
        tiers.insert("mine".into(), tier.clone());
        tier.group();
        error.hint();
    }
    Ok(())
}
