title: OpenCode
install: npm install -g opencode-ai
tested: 1.19.5

hooks:
  dialect: opencode

launch:
  # Without --dir it trusts $PWD over the folder that it runs in.
  headless: [run, --dir, "{{ workdir }}"]
  # This file is read on top of the person's own settings.
  base:
    env: {OPENCODE_CONFIG: "{{ state_dir }}/opencode.json"}
    files:
      opencode.json: {$schema: "https://opencode.ai/config.json", autoupdate: false}
  replaced_file:
    when: env.OPENCODE_CONFIG is defined
    based_on: {opencode.json: "{{ env.OPENCODE_CONFIG }}"}
  model: [--model, "{{ model }}"]
  effort:
    files:
      opencode.json: {agent: {build: {variant: "{{ effort }}"}}}
  instructions:
    files:
      opencode.json: {instructions: ["{{ instructions_file }}"]}
  # OpenCode has plugins in place of hooks, so this one calls the hook command.
  hook:
    files:
      opencode.json: {plugin: ["{{ state_dir }}/hooks.js"]}
      hooks.js: |
        import { spawnSync } from "node:child_process";

        export const Hooks = async ({ client, directory }) => {
          const helpers = new Set();
          const continued = new Set();
          const failed = new Set();
          let answer;
          const call = (event, id, fields) => {
            const from = helpers.has(id) ? { agent_id: id } : { session_id: id };
            const input = JSON.stringify({ ...from, cwd: directory, ...fields });
            const { stdout } = spawnSync("sh", ["-c", {{ hook | json }} + " " + event], { input, encoding: "utf8" });
            return stdout ? JSON.parse(stdout).hookSpecificOutput : {};
          };
          const stop = (id) => {
            if (failed.delete(id)) return;
            const fields = { last_assistant_message: answer, stop_hook_active: continued.delete(id) };
            const text = call("Stop", id, fields).additionalContext;
            if (!text) return;
            continued.add(id);
            client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text }] } });
          };
          const fail = (id, error) => {
            failed.add(id);
            if (error?.name === "MessageAbortedError") return call("Interrupt", id);
            const kind = error?.data?.statusCode === 429 ? "rate_limit" : error?.name;
            call("StopFailure", id, { error: kind, error_message: error?.data?.message });
          };
          return {
            "chat.message": async ({ sessionID }, { parts }) => {
              failed.delete(sessionID);
              const part = parts.find((part) => part.type === "text");
              const more = part && call("UserPromptSubmit", sessionID, { prompt: part.text }).additionalContext;
              if (more) part.text += "\n\n" + more;
            },
            "experimental.text.complete": async (_, { text }) => void (answer = text),
            "tool.execute.before": async ({ sessionID, tool }, { args }) => {
              const reply = call("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
              if (reply.permissionDecision === "deny") throw new Error(reply.permissionDecisionReason);
            },
            "tool.execute.after": async ({ sessionID }, result) => {
              if (typeof result?.output !== "string") return;
              const more = call("PostToolUse", sessionID).additionalContext;
              if (more) result.output += "\n\n" + more;
            },
            event: async ({ event: { type, properties } }) => {
              const id = properties.sessionID;
              if (type === "session.created" && properties.info.parentID) helpers.add(properties.info.id);
              else if (type === "session.created") call("SessionStart", properties.info.id);
              else if (type === "session.compacted") call("PostCompact", id);
              else if (type === "permission.asked") call("Notification", id, { notification_type: "permission_prompt" });
              else if (type === "session.error") fail(id, properties.error);
              else if (type === "session.idle") stop(id);
            },
          };
        };
  # Left alone, OpenCode runs any command. The last rule that matches wins.
  no_bypass:
    files:
      opencode.json:
        permission: {bash: {"*": ask}, webfetch: "{{ 'allow' if network else 'ask' }}"}
  bypass: [--auto]
  allow:
    when: no_bypass
    files:
      opencode.json:
        permission: {bash: {"{{ item.line }} *": allow}}
  web_search:
    files:
      opencode.json:
        permission: {websearch: allow}
  writable_dirs:
    files:
      opencode.json:
        permission: {external_directory: {"{{ item }}/*": allow}}
  no_questions:
    files:
      opencode.json:
        permission: {question: deny}
  mcp_servers:
    files:
      opencode.json:
        mcp:
          "{{ item.name }}": {type: local, command: "{{ [item.command] + item.args }}", environment: "{{ item.env }}"}
  skills_dir:
    files:
      opencode.json: {skills: {paths: ["{{ skills_dir }}"]}}
  resume: [--session, "{{ resume }}"]
  prompt:
    last_args: ["{{ '--' if headless else '--prompt' }}", "{{ prompt }}"]

reset: [{submit: /new}, {pause: 300}]
exit: [{submit: /exit}]
interrupt: [{key: Escape}, {pause: 250}, {key: Escape}]

screen:
  # The box is taken from its top. In a small pane, other text is drawn over its last rows.
  prompt: '^( {0,2}[^ ┃].*| {3,}[^ ┃].*| +┃ \S.*┃)?\n +┃\n(?<input>( +┃.*\n)+) +┃\n  .*·.*\n  .*▀▀.*(?<footer>(\n( .*)?)*)\z'
  placeholder: '^Ask anything'
  signature: '╹▀▀▀'
  dialog_top: '^ +┃  △'
  rules:
    permission:
      state: waiting
      in: no_prompt
      match: '^ +┃ +(△ Permission required|Allow once +Allow always).*(\n +┃.*)*\s*\z'
      dialog: permission
      options:
        - {label: Allow once, keys: [Enter]}
        - {label: Reject, keys: [Escape]}
      approve: '^Allow once'
    menu:
      state: waiting
      in: no_prompt
      match: '(enter (confirm|submit)|esc dismiss)(?s:.*)\z'
    # Menus float above the input box, which stays in view.
    floating-menu:
      state: waiting
      match: '\S {3,}esc$'
    interrupt-hint:
      state: busy
      in: footer
      match: '[■⬝]{4}|esc\s+(again to )?interrupt'
    retrying:
      state: limited
      in: footer
      match: '(?i:rate\s+limit|usage\s+limit|too\s+many|quota)(?s:.*)'
      during_turn: true
