# Every description, built in or not, starts from this one.
screen:
  rules:
    blank:
      state: starting
      match: '\A\z'
    shell-prompt:
      state: exited
      in: no_prompt
      match: '^(\S.*)?[$#]\z|^\S+@\S+ .*%\z'
