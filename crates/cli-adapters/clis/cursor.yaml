# Untested: Cursor needs an account. The flags are from its documentation; the screen rules are
# from users' reports, and an input box that they miss only holds mail back.
title: Cursor CLI
command: cursor-agent
install: curl https://cursor.com/install -fsS | bash

launch:
  model: [--model, "{{ model }}"]
  bypass: [--force]
  headless: [--print, --trust]
  prompt:
    last_args: [--, "{{ prompt }}"]

reset: [{submit: /new-chat}, {pause: 500}]
exit: [{submit: /quit}]

screen:
  prompt: '^ *[┌╭▄].*\n[ │]*→(?<input>.*(\n *│.*)*)\n *[└╰▀].*(?<footer>(\n( .*)?){0,6})\z'
  placeholder: '^(Plan, search|Add a follow-up)'
  signature: Cursor Agent
  rules:
    permission:
      state: waiting
      match: '(Run this command\?|Run \(once\)|Trust this workspace)(?s:.{0,800})\z'
      dialog: permission
    stop-hint:
      state: busy
      match: 'ctrl\+c to stop(?s:.{0,800})\z'
