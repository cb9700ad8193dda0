//! Launch, read and wake coding-agent CLIs from one description.
