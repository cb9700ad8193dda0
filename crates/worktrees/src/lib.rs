//! A git worktree for each worker, with checkpoints, checked merges and undo.
