title: Hermes Agent
install: pip install hermes-agent
tested: 0.19.0

# Hermes runs commands unasked, except those on its own list of dangerous ones.
launch:
  base: [chat, --cli]
  model: [--model, "{{ model }}"]
  instructions:
    env: {HERMES_EPHEMERAL_SYSTEM_PROMPT: "{{ instructions }}"}
  bypass: [--yolo]
  headless: [--quiet, "--query={{ prompt }}"]

reset: [{submit: /new now}, {pause: 500}]
exit: [{submit: /quit}]
interrupt: [{key: C-c}]

screen:
  prompt: '^ ⚕ .*\n─+\n❯(?<input>(?s:.*?))(\n─+)?\z'
  signature: '⚕ Hermes|^ ⚕ '
  dialog_top: '^╭'
  rules:
    permission:
      state: waiting
      match: '^⚠.*(\n─+)?\z'
      dialog: permission
      approve: '^Allow once'
      dismiss: [C-c]
    question:
      state: waiting
      match: '^[?✎🔐🔑].*(\n─+)?\z'
      dialog: question
      dismiss: [C-c]
    working:
      state: busy
      match: '^─+\n[⚕⠀-⣿].*(\n[^─\n].*)*(\n─+)?\z'
