//! Personal to-dos with a daily frog, digests and streaks.
