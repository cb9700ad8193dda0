//! Searchable notes in a Markdown file that people also edit.
