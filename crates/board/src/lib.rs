//! Shogun's terminal board and its web and phone app.
