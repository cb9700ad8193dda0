//! Every subject, stream and bucket. All of a member's hold its name, so that the broker's
//! permissions can keep it to its own.

/// The name under which the hub signs in.
pub const HUB: &str = "hub";
/// The one consumer of each member's stream.
pub const CONSUMER: &str = "member";

/// The names for one member of one team.
#[derive(Clone, Debug)]
pub struct Names {
    pub team: String,
    pub member: String,
}

impl Names {
    pub fn new(team: impl ToString, member: impl ToString) -> Self {
        Self {
            team: team.to_string(),
            member: member.to_string(),
        }
    }

    /// What the member publishes to the hub on. The hub knows who speaks by this alone.
    pub fn up(&self) -> String {
        format!("shogun.{}.up.{}", self.team, self.member)
    }

    pub fn down(&self) -> String {
        format!("shogun.{}.down.{}", self.team, self.member)
    }

    /// The start of the subjects on which it gets replies.
    pub fn inbox(&self) -> String {
        format!("shogun.{}.inbox.{}", self.team, self.member)
    }

    /// Its stream and its bucket. The team's length marks where that ends, so no two pairs meet in one name.
    pub fn store(&self) -> String {
        format!("shogun-{}-{}-{}", self.team.len(), self.team, self.member)
    }

    /// All that the member must be allowed to publish on.
    pub fn published_by_member(&self) -> Vec<String> {
        let (stream, objects) = (self.store(), format!("OBJ_{}", self.store()));
        vec![
            self.up(),
            format!("$JS.API.CONSUMER.INFO.{stream}.{CONSUMER}"),
            format!("$JS.API.CONSUMER.MSG.NEXT.{stream}.{CONSUMER}"),
            format!("$JS.ACK.{stream}.>"),
            format!("$O.{}.>", self.store()),
            format!("$JS.API.STREAM.INFO.{objects}"),
            format!("$JS.API.STREAM.PURGE.{objects}"),
            format!("$JS.API.STREAM.MSG.GET.{objects}"),
            format!("$JS.API.DIRECT.GET.{objects}.>"),
            format!("$JS.API.CONSUMER.*.{objects}"),
            format!("$JS.API.CONSUMER.*.{objects}.>"),
            format!("$JS.FC.{objects}.>"),
        ]
    }
}
