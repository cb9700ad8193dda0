//! Command a team of coding-agent CLIs in tmux.
