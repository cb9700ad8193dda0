clis:
  stand-in:
    title: Scripted stand-in
    command: $COMMAND
    env: {SHOGUN_STAGE: $STAGE}
    hooks: {dialect: claude}
    launch:
      instructions: [--instructions, "{{ instructions_file }}"]
      hook: [--hooks]
      resume: [--resume, "{{ resume }}"]
      headless: [--print]
      prompt:
        last_args: [--, "{{ prompt }}"]
    reset: [{submit: /clear}]
    reset_is_reported: true
    exit: [{submit: /exit}]
    screen:
      prompt: '^─ (scripted stand-in|stand-in ·).*\n❯(?<input>(?s:.*))\z'
      entry: '^[>✉$●✗] '
      signature: '^─ (scripted stand-in|stand-in ·)'
      dialog_top: '^─ Allow'
      rules:
        permission:
          state: waiting
          in: no_prompt
          match: '^─ Allow (?s:.*)\z'
          dialog: permission
          approve: '^Yes'
        working: {state: busy, in: screen, match: '^─ stand-in ·'}
        limit: {state: limited, in: latest, match: '\A✗ Usage limit(?s:.*)'}
  stand-in-without-hooks:
    extends: stand-in
    hooks: null
    launch: {hook: null}
    reset_is_reported: false
