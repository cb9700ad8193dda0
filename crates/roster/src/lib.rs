//! Roles, capabilities and the chain of command for a team of agents.
