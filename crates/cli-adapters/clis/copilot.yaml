title: GitHub Copilot CLI
install: npm install -g @github/copilot
tested: 1.0.102

hooks:
  dialect: copilot
  events: [sessionStart, userPromptSubmitted, preToolUse, postToolUse, permissionRequest, notification, agentStop, preCompact, sessionEnd]

launch:
  base:
    args: [--no-auto-update, --plugin-dir, "{{ state_dir }}/plugin"]
    files:
      plugin/plugin.json: {name: shogun, version: 1.0.0, hooks: hooks.json}
      plugin/hooks.json: {version: 1, hooks: {}}
  # The --experimental flag would turn extensions on too, but is saved in the person's settings.
  interactive:
    env:
      COPILOT_CLI_ENABLED_FEATURE_FLAGS: "{{ [env.COPILOT_CLI_ENABLED_FEATURE_FLAGS | default(''), 'EXTENSIONS'] | select | join(',') }}"
    spool: spool
    files:
      plugin/extensions/prompts/extension.mjs: |
        import { spawnSync } from "node:child_process";
        import fs from "node:fs";
        import { joinSession } from "@github/copilot-sdk/extension";

        const session = await joinSession({});
        const spool = {{ (state_dir ~ "/spool") | json }};
        const drain = () => {
          for (const name of fs.readdirSync(spool).filter((name) => name.endsWith(".prompt")).sort()) {
            const prompt = fs.readFileSync(`${spool}/${name}`, "utf8");
            fs.unlinkSync(`${spool}/${name}`);
            session.send({ prompt });
          }
        };
        fs.mkdirSync(spool, { recursive: true });
        fs.watch(spool, drain);
        drain();
        {%- if hook %}
        // Copilot drops a prompt typed while /clear is at work, and tells its hooks nothing until
        // the next one. It loads this file again for each session, so that is the sign.
        const input = JSON.stringify({ sessionId: session.sessionId });
        spawnSync("sh", ["-c", {{ (hook ~ " sessionJoined") | json }}], { input });
        {%- endif %}
  model: [--model, "{{ model }}"]
  reasoning:
    when: effort or thinking or no_thinking
    args: [--reasoning-effort, "{{ effort or ('high' if thinking else 'low') }}"]
  instructions:
    env:
      COPILOT_CUSTOM_INSTRUCTIONS_DIRS: "{{ [env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS | default(''), state_dir ~ '/instructions'] | select | join(',') }}"
    files:
      instructions/role.instructions.md: "{{ instructions }}"
  # Copilot's own rules name a program or a git subcommand, never `npm run lint`, so the
  # permission hook is given the allowed commands.
  hook_events:
    files:
      plugin/hooks.json:
        hooks:
          "{{ item }}":
            - type: command
              bash: "{{ hook }} {{ item }}{% if item == 'permissionRequest' %} {{ allow_args }}{% endif %}"
              timeoutSec: 600
  no_bypass: [--allow-tool=write]
  bypass:
    args: [--allow-all]
    env: {COPILOT_ALLOW_ALL: "true"}
  allow: ["--allow-tool=shell({{ item.line }}:*)"]
  web_search: ["--allow-tool=github-mcp-server(web_search)"]
  network: [--allow-all-urls]
  writable_dirs: [--add-dir, "{{ item }}"]
  read_only_dirs:
    when: no_bypass
    args: ["--deny-tool=write({{ item }}/**)"]
  no_questions: [--no-ask-user]
  mcp_servers:
    args: ["--allow-tool={{ item.name }}"]
    files:
      mcp.json:
        mcpServers:
          "{{ item.name }}": {type: local, command: "{{ item.command }}", args: "{{ item.args }}", env: "{{ item.env }}", tools: ["*"]}
  mcp_config:
    when: mcp_servers | length > 0
    args: [--additional-mcp-config, "@{{ state_dir }}/mcp.json"]
  skills_dir:
    files:
      plugin/plugin.json: {skills: skills}
    links: {plugin/skills: "{{ skills_dir }}"}
  resume: [--session-id, "{{ resume }}"]
  headless: [--silent]
  prompt: ["--{{ 'prompt' if headless else 'interactive' }}={{ prompt }}"]

reset: [{submit: /clear}]
reset_is_reported: true
exit: [{submit: /exit}]
interrupt: [{key: Escape}, {pause: 250}, {key: Escape}]
switch_model: [{submit: "/model {{ model }}"}]

screen:
  # In a small pane, the menu of commands pushes the lower edge out of view.
  prompt: '^─+\n❯(?<input>.*(\n(  .*)?)*)(\n─+(?<footer>(\n( .*)?)*))?\z'
  entry: '^ [❯●$✗]'
  signature: '\[Current\] +Sessions|Copilot v[0-9]'
  dialog_top: '^╭|^─{8}'
  rules:
    first-run:
      state: waiting
      in: no_prompt
      match: '^│.*(Do you trust the files|remember this folder)(?s:.*)\z'
      dialog: setup
      # A plain yes would hold for this launch only.
      approve: '^Yes, and remember'
    permission:
      state: waiting
      in: no_prompt
      match: '^│ [❯ ] 1\. Yes(?s:.*)\z'
      dialog: permission
      approve: '^Yes$'
    question:
      state: waiting
      in: no_prompt
      match: '^ .*enter accept · ctrl\+d(?s:.*)\z'
      dialog: question
    menu:
      state: waiting
      in: no_prompt
      match: '(↑/↓ |(?i:esc\s(to\s)?(cancel|close)))(?s:.*)\z'
    half-drawn:
      state: starting
      match: '^─+\n❯\z'
    loading:
      state: starting
      in: footer
      match: '^ \S (Loading|Resuming|Starting)'
    working:
      state: busy
      in: footer
      match: '^ [○◎◉●∙] |esc (interrupt|edit prompt|cancel)'
    limit-notice:
      state: limited
      in: latest
      match: '\A ✗ (429 |(Failed to get response|Sorry|You|Rate|Quota)(?s:.*)(429|(?i:limit|quota)))'
