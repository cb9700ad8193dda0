title: Kimi Code
install: npm install -g @moonshot-ai/kimi-code
tested: 2.11.1

hooks:
  dialect: kimi
  events: [SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, PostToolUseFailure, PermissionRequest, Stop,
           StopFailure, Interrupt, PostCompact, SessionEnd]

launch:
  # Hooks, rules and instructions have no flag, so each agent gets a home of its own. It starts
  # from the person's settings, and shares their login and the lock that guards its renewal.
  base:
    env:
      KIMI_CODE_HOME: "{{ state_dir }}/home"
      KIMI_CODE_TRUST_WORKSPACE: "1"
      KIMI_CODE_NO_AUTO_UPDATE: "1"
  copied:
    each: "['config.toml', 'tui.toml', 'mcp.json', 'AGENTS.md']"
    based_on:
      "home/{{ item }}": &own "{{ env.KIMI_CODE_HOME or env.HOME ~ '/.kimi-code' }}/{{ item }}"
  shared:
    each: "['credentials', 'oauth', 'device_id', 'region', 'skills', 'plugins', 'bin']"
    links:
      "home/{{ item }}": *own
  model: [--model, "{{ model }}"]
  thinking:
    files:
      home/config.toml: {thinking: {enabled: true}}
  no_thinking:
    files:
      home/config.toml: {thinking: {enabled: false}}
  effort:
    env: {KIMI_MODEL_THINKING_EFFORT: "{{ effort }}"}
  instructions:
    files:
      home/AGENTS.md: "{{ instructions }}"
  hook_events:
    files:
      home/config.toml:
        hooks:
          - event: "{{ item }}"
            command: "{{ hook }} {{ item }}{% if item == 'PreToolUse' and no_bypass %} {{ allow_args }}{% endif %}"
            timeout: 600
  # A rule is a glob over the whole line, so it passes `allowed; anything` too. It is given only
  # with the PreToolUse hook, which refuses such lines.
  allow:
    files:
      home/config.toml:
        permission:
          rules:
            - {decision: allow, pattern: "Bash({{ item.line | escape_glob }})"}
            - {decision: allow, pattern: 'Bash({{ item.line | escape_glob }}{% if hook %} ([\s\S])+{% endif %})'}
  edits:
    each: "['Write', 'Edit']"
    files:
      home/config.toml:
        permission:
          rules: [{decision: allow, pattern: "{{ item }}({{ workdir | escape_glob }}/**)"}]
  bypass:
    when: interactive
    args: [--auto]
  writable_dirs: [--add-dir, "{{ item }}"]
  read_only_dirs:
    when: no_bypass
    files:
      home/config.toml:
        permission:
          rules:
            - {decision: deny, pattern: "Write({{ item | escape_glob }}/**)"}
            - {decision: deny, pattern: "Edit({{ item | escape_glob }}/**)"}
  no_questions:
    files:
      home/config.toml: {tools: {disabled: [AskUserQuestion, EnterPlanMode]}}
  mcp_servers:
    files:
      home/mcp.json:
        mcpServers:
          "{{ item.name }}": {command: "{{ item.command }}", args: "{{ item.args }}", env: "{{ item.env }}"}
      home/config.toml:
        permission:
          rules: [{decision: allow, pattern: "mcp__{{ item.name }}__*"}]
  skills_dir:
    files:
      home/config.toml: {extra_skill_dirs: ["{{ skills_dir }}"]}
  resume: [--session, "{{ resume }}"]
  headless: ["--prompt={{ prompt }}"]

reset: [{submit: /clear}]
reset_is_reported: true
exit: [{submit: /exit}]
interrupt: [{key: Escape}]
# No switch_model: /model opens a picker whose default saves the choice.

screen:
  # Two footer rows at most: after an exit the box stays on screen, above a shell.
  prompt: '^ ╭─.*╮\n │ >(?<input>.*│(\n │.*│)*)\n ╰─.*╯(?<footer>(\n .*){0,2})\z'
  entry: '^ [❯●]|^  Worked for'
  signature: 'Kimi Code|context: [0-9.]+% \('
  dialog_top: '^ ─{8}'
  rules:
    permission:
      state: waiting
      in: no_prompt
      match: '^   [▶ ] 1\. Approve(?s:.*)\z'
      dialog: permission
      approve: '^Approve( once)?$'
    question:
      state: waiting
      in: no_prompt
      match: '^   ↑↓ select(?s:.*)\z'
      dialog: question
    first-run:
      state: waiting
      in: no_prompt
      match: '^   [❯ ] Trust and continue(?s:.*)\z'
      dialog: setup
      approve: '^Trust'
    menu:
      state: waiting
      in: no_prompt
      match: '(↑/?↓ (navigate|select)|^ ─{8,}(\n .*){0,2}\z)'
    preparing:
      state: starting
      in: no_prompt
      match: 'Preparing Kimi Code…\z'
    # Answers are indented by three, the spinner by two.
    spinner:
      state: busy
      in: above
      match: '^  [🌑-🌘⠀-⣿]'
    retrying:
      state: limited
      in: above
      match: '^  [🌑-🌘⠀-⣿] Retrying .* rate_limit'
      during_turn: true
    limit-notice:
      state: limited
      in: latest
      match: '^   Error: \[provider\.(rate_limit|quota)'
