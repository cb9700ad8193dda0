//! Typing into panes.

use tmux_interface::{CopyMode, DisplayMessage, IfShell, PasteBuffer, SendKeys, SetBuffer};

use crate::{Error, PaneId, Tmux, pane::exists, script::Script};

impl Tmux {
    /// Types `text` as one paste, bracketed if the program asked for that, without submitting it.
    ///
    /// Control characters other than tab and newline are left out, so the text cannot end the
    /// paste and go on as keys. Fails with [`Error::NotListening`] as [`Tmux::press`] does.
    pub fn paste(&self, pane: &PaneId, text: &str) -> Result<(), Error> {
        self.paste_and_press(pane, text, &[])
    }

    /// [Pastes](Self::paste) `text` and [presses](Self::press) `keys` in one step of the server's,
    /// so that no key of the person's comes between them.
    pub fn paste_and_press(&self, pane: &PaneId, text: &str, keys: &[&str]) -> Result<(), Error> {
        let text = text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "");
        let mut script = Script::default();
        if !text.is_empty() {
            // The server runs a script without a break, so callers can share one buffer name.
            let buffer = "shogun-paste";
            script.push_with(SetBuffer::new().buffer_name(buffer).build(), &[text]);
            let paste = PasteBuffer::new()
                .delete()
                .bracket_codes()
                .buffer_name(buffer);
            script.push(paste.target_pane(pane.as_str()).build());
        }
        if !keys.is_empty() {
            script.push_with(SendKeys::new().target_pane(pane.as_str()).build(), keys);
        }
        if script.as_str().is_empty() {
            return Ok(());
        }
        self.run_if_listening(pane, &script)
    }

    /// Presses keys named as tmux names them: `Enter`, `Escape`, `C-u`, `y`.
    ///
    /// Fails with [`Error::NotListening`], having typed nothing, if the pane's program has ended
    /// or the person is scrolling in it.
    pub fn press(&self, pane: &PaneId, keys: &[&str]) -> Result<(), Error> {
        self.paste_and_press(pane, "", keys)
    }

    /// Takes the pane out of copy mode.
    pub fn leave_mode(&self, pane: &PaneId) -> Result<(), Error> {
        let cancel = CopyMode::new().cancel().target_pane(pane.as_str());
        self.run(&Script::of(cancel.build())).map(drop)
    }

    /// Checks and types in one step of the server's: pasting into a dead pane crashes tmux 3.3.
    fn run_if_listening(&self, pane: &PaneId, typing: &Script) -> Result<(), Error> {
        let deaf = "#{||:#{pane_dead},#{||:#{pane_in_mode},#{pane_input_off}}}";
        let refusal = Script::of(DisplayMessage::new().print().message("refused").build());
        let mut script = Script::of(exists(pane));
        let branch = IfShell::new().not_execute().target_pane(pane.as_str());
        script.push_with(branch.build(), &[deaf, refusal.as_str(), typing.as_str()]);
        match self.run(&script)?.trim() {
            "refused" => Err(Error::NotListening(pane.clone())),
            _ => Ok(()),
        }
    }
}
