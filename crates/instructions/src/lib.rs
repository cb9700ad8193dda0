//! Compile a role, a persona and common rules into one agent instruction file.
