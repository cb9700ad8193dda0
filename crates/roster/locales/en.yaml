# Words common to all themes. A theme overrides any of them under `words.en`.
language: English
person: you
agent_name: "{role} {number}"

status.blocked: blocked
status.pending: pending
status.preparing: preparing
status.assigned: assigned
status.in_progress: in progress
status.checking: checking
status.review: in review
status.landing: landing
status.paused: paused
status.done: done
status.failed: failed
status.cancelled: cancelled
status.starting: starting
status.idle: idle
status.drafting: drafting
status.busy: busy
status.waiting: waiting
status.limited: limited
status.exited: exited
status.unknown: unknown

column.agent: Agent
column.role: Role
column.cli: CLI
column.model: Model
column.state: State
column.order: Order
column.task: Task
column.unread: Unread

dashboard.title: Dashboard
dashboard.updated: Updated
dashboard.needs_you: Needs you
dashboard.in_progress: In progress
dashboard.done: Done
dashboard.skills: Skill candidates
dashboard.none: None

notify.order_done: "✅ {id} is done: {text}"
notify.order_failed: "❌ {id} failed: {text}"
notify.decision: "🚨 {id} needs you: {text}"
notify.received: "📱 Received: {text}"
notify.away: "⏸️ {id} gets no work for now: {text}"
notify.how_to_answer: "Reply: {id} {text}"

todo.digest: "☀️ To-dos for {date}"
todo.more: "…and {count} more"
todo.reminder: "⏰ Due: {text}"
todo.frog_eaten: "🐸 Frog eaten: {text}. The hardest is behind you!"
todo.progress: "🔥 {streak}-day streak, {done}/{total} done today"

cries: Done!
