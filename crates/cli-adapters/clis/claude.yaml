title: Claude Code
install: npm install -g @anthropic-ai/claude-code
tested: 2.1.358
strongest_model: opus
# Set by a Claude Code that starts the team; without colour, a hint would pass for a draft.
unset_env: [CLAUDECODE, CLAUDE_CODE_CHILD_SESSION, CLAUDE_CODE_MESSAGING_SOCKET, CLAUDE_CODE_MESSAGING_TOKEN, NO_COLOR]

hooks:
  dialect: claude
  events: [SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, PostToolUseFailure, PermissionRequest,
           Notification, Stop, StopFailure, SessionEnd]

launch:
  base:
    # A named session asks the model for no title.
    args: [--settings, "{{ state_dir }}/settings.json", --name, "{{ name }}"]
    env:
      # These are model calls that an idle agent would make, and that no record shows.
      CLAUDE_CODE_ENABLE_AWAY_SUMMARY: "0"
      CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "false"
      CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY: "1"
    files:
      settings.json: {crossSessionInbound: accept}
  model: [--model, "{{ model }}"]
  effort: [--effort, "{{ effort }}"]
  thinking:
    files:
      settings.json: {alwaysThinkingEnabled: true}
  no_thinking:
    env: {MAX_THINKING_TOKENS: "0"}
  instructions: [--append-system-prompt-file, "{{ instructions_file }}"]
  hook_events:
    files:
      settings.json:
        hooks:
          "{{ item }}": [{hooks: [{type: command, command: "{{ hook }} {{ item }}"}]}]
  # Only the status line is told how much of a subscription is used.
  hook:
    files:
      settings.json:
        statusLine: {type: command, command: "{{ hook }} StatusLine"}
  # Auto mode's check runs on Anthropic's server; behind a gateway it stops at a notice. Where a
  # plan or model has no auto mode, Claude falls back to asking, and the rule keeps edits free.
  no_bypass:
    args: [--permission-mode, "{{ 'acceptEdits' if env.ANTHROPIC_BASE_URL else 'auto' }}"]
    files:
      settings.json:
        permissions: {allow: ["Edit(/{{ workdir | escape_glob }}/**)"]}
  bypass:
    args: [--dangerously-skip-permissions]
    files:
      settings.json: {skipDangerousModePermissionPrompt: true}
  allow:
    files:
      settings.json:
        permissions: {allow: ["Bash({{ item.line }})", "Bash({{ item.line }} *)"]}
  web_search:
    files:
      settings.json:
        permissions: {allow: [WebSearch]}
  network:
    files:
      settings.json:
        permissions: {allow: [WebFetch]}
  # The --add-dir flag would open a trust dialog.
  writable_dirs:
    files:
      settings.json:
        permissions: {additionalDirectories: ["{{ item }}"]}
  read_only_dirs:
    when: no_bypass
    files:
      settings.json:
        permissions: {deny: ["Edit(/{{ item | escape_glob }}/**)"]}
  no_questions:
    files:
      settings.json:
        permissions: {deny: [AskUserQuestion, EnterPlanMode]}
  mcp_servers:
    files:
      mcp.json:
        mcpServers:
          "{{ item.name }}": {command: "{{ item.command }}", args: "{{ item.args }}", env: "{{ item.env }}"}
      settings.json:
        permissions: {allow: ["mcp__{{ item.name }}"]}
  mcp_config:
    when: mcp_servers | length > 0
    args: ["--mcp-config={{ state_dir }}/mcp.json"]
  skills_dir:
    args: [--plugin-dir, "{{ state_dir }}/plugin"]
    files:
      plugin/.claude-plugin/plugin.json: {name: team}
    links: {plugin/skills: "{{ skills_dir }}"}
  resume: [--resume, "{{ resume }}"]
  headless: [--print]
  prompt:
    last_args: [--, "{{ prompt }}"]

reset: [{submit: /clear}]
reset_is_reported: true
exit: [{submit: /exit}]
interrupt: [{key: Escape}]
# No switch_model: /model saves the choice in the person's own settings.

# Answers are indented or start with ●, so what is anchored to the first column can't be a quote.
screen:
  prompt: '^─.*─\n❯(?<input>.*(\n(  .*)?)*)\n─+(?<footer>(\n(  .*)?)*)\z'
  entry: '^[❯●]|^✻ \S+ for [0-9]'
  signature: 'Claude Code v[0-9]|^  (⏸|⏵⏵) .* on\b'
  dialog_top: '^[─▔]{8}'
  rules:
    permission:
      state: waiting
      in: no_prompt
      match: '^ Do you want to (?s:.*)\z'
      dialog: permission
      approve: '^Yes$'
    permission-behind-draft:
      state: waiting
      in: above
      match: '^  Send or clear your message to answer'
      dialog: permission
      # A key would go to the draft.
      dismiss: []
    question:
      state: waiting
      in: no_prompt
      match: '^  ↑/↓ to navigate · enter to select(?s:.{0,60})\z'
      dialog: question
    first-run:
      state: waiting
      in: no_prompt
      match: '(Trust this folder\?|Yes, I trust|custom API key|Yes, I accept|Yes, add it|Select login method|Choose the text style)(?s:.*)\z'
      dialog: setup
      approve: '^Yes'
    menu:
      state: waiting
      in: no_prompt
      match: '(^ +❯ \S|(?i:esc\sto\s(cancel|exit|close))|^[─▔]{8,}\n {1,2}\S).*(\n( .*|╌+)?)*\z'
    interrupt-hint:
      state: busy
      in: footer
      match: 'esc to i|· esc( to?)? ?…'
    spinner:
      state: busy
      in: above
      match: '^[·✢✳✶✻✽*] (.*…|.*(?i:retrying)).*(\n(  .*)?)*\z'
    limit-footer:
      state: limited
      in: footer
      match: '^  ⚠ Usage limit reached'
    limit-notice:
      state: limited
      in: latest
      match: '^  ⎿  You.ve (hit|reached) your(?s:.*)|^∷ (Usage limit reached|API Error:[^(]*\(429\))(?s:.*)'
