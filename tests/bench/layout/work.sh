# What is traced: the commands that agents and hooks run all day, and a supervisor that starts,
# wakes an agent and rests.
set -eu
exec >&2
mkdir ~/commands ~/supervisor
callgrind=("$VALGRIND" --log-file=/dev/null --tool=callgrind --demangle=no --compress-strings=no)
traced() { "${callgrind[@]}" --callgrind-out-file="$HOME/commands/%p" shogun "$@" >/dev/null; }
hook() {
    for cli in claude codex; do
        SHOGUN_AGENT=ashigaru2 traced hook $cli "$1" <<<"{\"session_id\": \"s\", $2}"
    done
}
until_idle() { until [ "$(shogun status | grep -c ' idle  *0')" = 10 ]; do sleep 1; done; }

shogun init >/dev/null
shogun up >/dev/null
read -r pid pane < <(tmux list-panes -a -F '#{?@agent_id,,#{pane_pid} #{pane_id}}' | grep .)
mapfile -d '' supervise <"/proc/$pid/cmdline"
tmux kill-pane -t "$pane"
"${callgrind[@]}" --callgrind-out-file="$HOME/supervisor/%p" "${supervise[@]}" >/dev/null &
until grep -qs "\"pid\":$!," .shogun/run/status.json; do sleep 1; done
until_idle
shogun send ashigaru1 Hello >/dev/null
shogun task Sweep --to ashigaru1 >/dev/null
# Long enough for its timers to run.
sleep 10
traced status --json
kill $!
wait

shogun --as ashigaru1 done t1 Swept >/dev/null
shogun send ashigaru2 Hello >/dev/null
traced --as karo send ashigaru2 Hello
traced --as ashigaru2 --key k send karo Hello
traced --as karo inbox --wait --timeout 9 --json
hook UserPromptSubmit '"prompt": "Go"'
hook PreToolUse '"tool_name": "Bash", "tool_input": {"command": "cargo test | tail"}'
hook PostToolUse '"tool_name": "Bash"'
hook Stop '"last_assistant_message": "Done"'
shogun down --now >/dev/null
