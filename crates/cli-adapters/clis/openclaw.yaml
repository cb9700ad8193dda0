title: OpenClaw
install: npm install -g openclaw
tested: 2026.9.6

# OpenClaw keeps the command policy of the person's own settings; its default runs anything.
launch:
  interactive: [tui, --local]
  headless: [agent, --local, --agent, main]
  # A state folder serves one process, so each agent gets its own, from the person's settings.
  base:
    env:
      OPENCLAW_STATE_DIR: "{{ state_dir }}/home"
      OPENCLAW_CONFIG_PATH: "{{ state_dir }}/home/openclaw.json"
    based_on:
      home/openclaw.json: "{{ env.OPENCLAW_CONFIG_PATH or (env.OPENCLAW_STATE_DIR or env.HOME ~ '/.openclaw') ~ '/openclaw.json' }}"
    files:
      home/openclaw.json:
        agents:
          defaults: {workspace: "{{ state_dir }}/workspace", cwd: "{{ workdir }}", skipBootstrap: true}
  shared:
    each: "['.env', 'credentials']"
    links:
      "home/{{ item }}": "{{ env.OPENCLAW_STATE_DIR or env.HOME ~ '/.openclaw' }}/{{ item }}"
  model:
    files:
      home/openclaw.json: {agents: {defaults: {model: {primary: "{{ model }}"}}}}
  # A model without reasoning fails every turn at any level but off, so plain thinking names none.
  reasoning:
    when: effort or no_thinking
    args: [--thinking, "{{ effort or 'off' }}"]
  instructions:
    files:
      workspace/AGENTS.md: "{{ instructions }}"
  bypass:
    files:
      home/openclaw.json: {tools: {exec: {mode: full}}}
  skills_dir:
    links: {workspace/skills: "{{ skills_dir }}"}
  prompt: ["--message={{ prompt }}"]

reset: [{submit: /new}, {pause: 1000}]
exit: [{submit: /exit}]
interrupt: [{key: Escape}]

# The input box has no mark of its own, so it is found by the session line above it.
screen:
  prompt: '^ agent \S+.* \|.*(\n .*)*\n─+\n(?<input>(?s:.*?))\n─+\z'
  signature: 'local ready|openclaw tui'
  rules:
    not-ready:
      state: starting
      in: above
      match: '^ .*(starting|connecting|disconnected).*\z'
    spinner:
      state: busy
      in: above
      match: '^ [⠀-⣿] .*(\n .*)?\z'
