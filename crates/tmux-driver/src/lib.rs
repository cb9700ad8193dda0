//! Drive tmux sessions, grids and panes, with text that stays text.
