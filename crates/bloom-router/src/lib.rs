//! Pick the cheapest model and the free agent that suffice for a task.
