//! A mock model and sealed sandboxes for real agent CLIs.
