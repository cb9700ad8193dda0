//! Publish to and listen on an ntfy topic, losing and repeating nothing.
