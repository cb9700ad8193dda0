# Untested: Antigravity needs an account. The flags are from users' reports; the screen rules are
# a guess, and an input box that they miss only holds mail back.
title: Antigravity CLI
command: agy

launch:
  model: [--model, "{{ model }}"]
  bypass: [--dangerously-skip-permissions]
  headless: [--print, "{{ prompt }}"]

reset: [{submit: /clear}, {pause: 500}]
exit: [{submit: /exit}]

screen:
  prompt: '^─+\n ?>(?<input>.*(\n  .*)*)\n─+(?<footer>(\n.*){0,2})\z'
  signature: Antigravity
  rules:
    cancel-hint:
      state: busy
      match: 'esc to (cancel|interrupt)(?s:.{0,600})\z'
