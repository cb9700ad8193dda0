title: Codex
install: npm install -g @openai/codex
tested: 0.177.4
strongest_model: gpt-6.3-astra
unset_env: [CODEX_THREAD_ID, NO_COLOR]

hooks:
  dialect: codex
  events: [SessionStart, UserPromptSubmit, PreToolUse, PostToolUse, PermissionRequest, Stop, Interrupt, SessionEnd]

launch:
  headless: [exec]
  resume:
    args: [resume]
    last_args: ["{{ resume }}"]
  outside_git:
    when: headless
    args: [--skip-git-repo-check]
  # Any override also keeps Codex off its shared daemon, where all panes would have one environment.
  base:
    overrides:
      check_for_update_on_startup: false
      # A login shell would reset PATH.
      allow_login_shell: false
  model: [--model, "{{ model }}"]
  no_thinking:
    overrides: {model_reasoning_effort: low}
  thinking:
    overrides: {model_reasoning_effort: high}
  effort:
    overrides: {model_reasoning_effort: "{{ effort }}"}
  instructions:
    overrides: {developer_instructions: "{{ instructions }}"}
  # Codex gives the hooks of an ending turn or session three seconds at most.
  hook_events:
    overrides:
      hooks:
        "{{ item }}":
          - hooks:
              - type: command
                command: "{{ hook }} {{ item }}"
                timeout: "{{ 3 if item in ['Interrupt', 'SessionEnd'] else 600 }}"
        state:
          "/<session-flags>/config.toml:{{ item | snake_case }}:0:0":
            trusted_hash: "{{ codex_hook_hash(item, hook ~ ' ' ~ item, 3 if item in ['Interrupt', 'SessionEnd'] else 600) }}"
  # The workspace-write sandbox, as a profile, since only a profile can leave out a subfolder.
  no_bypass:
    overrides:
      approval_policy: "{{ 'never' if headless else 'on-request' }}"
      default_permissions: shogun
      permissions: {shogun: {extends: ":workspace", network: {enabled: "{{ network }}"}}}
  read_only_dirs:
    when: no_bypass
    overrides:
      permissions: {shogun: {filesystem: {"{{ item }}": read}}}
  writable_dirs:
    when: no_bypass
    overrides:
      permissions: {shogun: {filesystem: {"{{ item }}": write}}}
  bypass: [--dangerously-bypass-approvals-and-sandbox]
  trusted_dirs:
    overrides:
      projects: {"{{ item }}": {trust_level: trusted}}
  # Rules have no flag, and are read only from a trusted project or the person's own settings.
  allow:
    workdir_files:
      .codex/rules/shogun.rules: |
        prefix_rule(pattern={{ item.words | json }}, decision="allow")
  web_search:
    overrides: {web_search: live}
  mcp_servers:
    overrides:
      mcp_servers:
        "{{ item.name }}":
          command: "{{ item.command }}"
          args: "{{ item.args }}"
          env: "{{ item.env }}"
          default_tools_approval_mode: approve
  skills_dir:
    workdir_links: {.codex/skills/shogun-team: "{{ skills_dir }}"}
  prompt:
    last_args: [--, "{{ prompt }}"]

reset: [{submit: /clear}]
exit: [{submit: /exit}]
interrupt: [{key: Escape}]
switch_model: [{submit: "/model {{ model }}{% if effort %} --reasoning={{ effort }}{% endif %}"}]

screen:
  prompt: '^─+\n›(?<input>.*(\n(  .*)?)*)\n─+(?<footer>(\n(  .*)?)*)\z'
  placeholder: '^Ask Codex to do anything$'
  entry: '^[›•■]'
  signature: 'OpenAI Codex \(v|^› Ask Codex|^─+\n›'
  dialog_top: '^  (Would you like to|Do you want to)'
  rules:
    permission:
      state: waiting
      in: no_prompt
      match: '^(› | {2})1\. Yes, (proceed|just this once)(?s:.*)\z'
      dialog: permission
      approve: '^Yes, (proceed|just this once)'
    first-run:
      state: waiting
      in: no_prompt
      match: '(Trust and continue|Hooks need review|Sign in with ChatGPT|Update now)(?s:.*)\z'
      dialog: setup
      approve: '^Trust and continue'
    menu:
      state: waiting
      in: no_prompt
      match: '(^[›>] [0-9]+\. |^  (Press )?enter (to )?(confirm|select|continue|submit))(?s:.*)\z'
    loading:
      state: starting
      in: above
      match: '^  >_ OpenAI Codex.*\n +loading$'
    resuming:
      state: starting
      in: above
      match: '\A\s*>_ OpenAI Codex[^›•]*^  Resuming session…'
    # An answer can start with the same words, but is not dim.
    working:
      state: busy
      in: above
      match: '^[•◦] .*?(?<dim>\()([0-9]+[hms] )+•'
    interrupt-hint:
      state: busy
      in: footer
      match: 'esc to int|tab to queue'
    limit-notice:
      state: limited
      in: latest
      match: '\A■ (?s:You.ve hit your usage|.*(429\s+Too\s+Many|(?i:rate\s+limit|quota\s+exceeded)))'
