# Untested: written from nanobot's documentation. Its model is set in its own settings.
title: nanobot
install: pip install nanobot-ai

launch:
  base: [agent, --workspace, "{{ workdir }}"]
  interactive: [--classic]
  headless: ["--message={{ prompt }}"]

reset: [{submit: /new}, {pause: 500}]
exit: [{submit: exit}]

screen:
  prompt: '^You:(?<input>.*)\z'
  signature: nanobot
  rules:
    thinking:
      state: busy
      in: no_prompt
      match: 'is thinking.*\z'
