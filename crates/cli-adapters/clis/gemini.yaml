title: Gemini CLI
install: npm install -g @google/gemini-cli
tested: 0.72.0
strongest_model: pro

hooks:
  dialect: gemini
  events: [SessionStart, BeforeAgent, BeforeTool, AfterTool, Notification, AfterAgent, SessionEnd]

launch:
  # Hooks have no flag, and a system settings file must belong to root, so each agent gets a home
  # of its own. It starts from the person's settings and shares their login.
  base:
    args: [--skip-trust]
    env: {GEMINI_CLI_HOME: "{{ state_dir }}/home"}
    files:
      home/.gemini/settings.json:
        general: {enableAutoUpdate: false}
        ide: {hasSeenNudge: true}
  copied:
    each: "['settings.json', 'GEMINI.md']"
    based_on:
      "home/.gemini/{{ item }}": &own "{{ env.GEMINI_CLI_HOME or env.HOME }}/.gemini/{{ item }}"
  shared:
    each: "['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json', 'installation_id', '.env',
            'extensions', 'commands', 'skills']"
    links:
      "home/.gemini/{{ item }}": *own
  model: [--model, "{{ model }}"]
  instructions:
    files:
      home/.gemini/GEMINI.md: "{{ instructions }}"
  hook_events:
    files:
      home/.gemini/settings.json:
        hooksConfig: {notifications: false}
        hooks:
          "{{ item }}": [{hooks: [{type: command, command: "{{ hook }} {{ item }}"}]}]
  policies:
    args: [--policy, "{{ state_dir }}/policy.toml", --policy, "{{ env.GEMINI_CLI_HOME or env.HOME }}/.gemini/policies"]
    files:
      policy.toml: {rule: []}
  no_bypass: [--approval-mode, auto_edit]
  bypass: [--approval-mode, yolo]
  allow:
    files:
      policy.toml:
        rule: [{toolName: run_shell_command, commandPrefix: "{{ item.line }}", allowRedirection: true, decision: allow, priority: 1}]
  web_search:
    files:
      policy.toml:
        rule: [{toolName: google_web_search, decision: allow, priority: 1}]
  network:
    files:
      policy.toml:
        rule: [{toolName: web_fetch, decision: allow, priority: 1}]
  no_questions:
    files:
      policy.toml:
        rule: [{toolName: [ask_user, enter_plan_mode], decision: deny, priority: 1}]
  mcp_servers:
    files:
      home/.gemini/settings.json:
        mcpServers:
          "{{ item.name }}": {command: "{{ item.command }}", args: "{{ item.args }}", env: "{{ item.env }}", trust: true}
  skills_dir:
    links: {home/.agents/skills: "{{ skills_dir }}"}
    files:
      policy.toml:
        rule: [{toolName: activate_skill, decision: allow, priority: 1}]
  resume: [--resume, "{{ resume }}"]
  headless: [--output-format, text]
  prompt: ["--{{ 'prompt' if headless else 'prompt-interactive' }}={{ prompt }}"]

reset: [{submit: /clear}]
reset_is_reported: true
exit: [{submit: /quit}]
interrupt: [{key: Escape}]

screen:
  prompt: '^[▄─]+\n [>*!](?<input>.*(\n(  .*)?)*)\n[▀─]+(?<footer>(\n .*){0,3})\z'
  placeholder: '^Type your message'
  entry: '^✦|^ > '
  signature: 'Gemini CLI v[0-9]|Type your message or @path'
  dialog_top: '^╭'
  rules:
    permission:
      state: waiting
      in: no_prompt
      match: '^│ +(● )?1\. Allow once.*(\n│.*)*\n╰.*\z'
      dialog: permission
      approve: '^Allow once'
    first-run:
      state: waiting
      in: no_prompt
      match: '^│.*(Sign in with Google|Trust folder|API Key).*(\n│.*)*\n╰.*\z'
      dialog: setup
      approve: '^Trust folder'
    menu:
      state: waiting
      in: no_prompt
      match: '^ ?│ +● .*(\n ?│.*)*\n ?╰.*\z'
    # At a start or a resume, a prompt taken now would be sent without the history.
    running-hooks:
      state: busy
      in: above
      match: '^ +Executing Hook.*\n─+(\n( .*)?)*\z'
    spinner:
      state: busy
      in: above
      match: '^ [⠀-⣿] '
    limit-notice:
      state: limited
      in: latest
      match: '^✕ (?s:.*)(429|(?i:quota|rate\s+limit|exhausted))'
