//! Pick the cheapest model, and the free agent, that suffice for a task.
//!
//! A task's difficulty is its [`Bloom`] level, from 1 (recall) to 6 (create). A [`Policy`] says
//! how far each model can be trusted and which subscriptions are paid for.
//! [`Policy::model_for`] names the model for a level, and [`Policy::assign`] picks among
//! [`Candidate`] agents. The [`Catalogue`] lists well-known models, and [`ModelSources`] settles
//! which model an agent starts on.
//!
//! ```
//! use shogun_bloom_router::{Bloom, Candidate, Job, Policy};
//!
//! let policy = Policy::from_yaml(
//!     "capability_tiers: {small: {max_bloom: 3}, large: {max_bloom: 6}}",
//!     "settings.yaml".as_ref(),
//! )?;
//! let ada = Candidate { id: "ada", cli: None, model: Some("small"), works: true, analyses: false, free: true };
//!
//! let choice = policy.assign(&Job { bloom: "L5".parse()?, rejections: 0 }, &[ada]).unwrap();
//! assert_eq!(choice.agent, "ada");
//! assert_eq!(choice.switch_to.as_deref(), Some("large"));
//! # Ok::<(), shogun_bloom_router::Error>(())
//! ```
//!
//! # Guarantees
//!
//! Every function is pure: the same inputs give the same choice, and nothing is read from the
//! disk or the environment. A busy agent is never chosen, and no agent is switched to a model that
//! is unpaid or belongs to another CLI.
//!
//! See also the `bloom_router` program in the repository's `examples/`.

mod assign;
mod bloom;
mod catalogue;
mod error;
mod ordered;
mod policy;
mod resolve;

pub use assign::{Candidate, Choice, Job};
pub use bloom::{Bloom, Levels};
pub use catalogue::{Catalogue, Model, Plan};
pub use error::Error;
pub use ordered::Ordered;
pub use policy::{Mode, Pick, Policy, Tier, Warning};
pub use resolve::{ModelSources, Resolved, Source};
