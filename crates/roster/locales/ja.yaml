# Words common to all themes. A theme overrides any of them under `words.ja`.
language: 日本語
person: あなた
agent_name: "{role}{number}"

status.blocked: 依存待ち
status.pending: 未着手
status.preparing: 準備中
status.assigned: 割当済
status.in_progress: 進行中
status.checking: 検査中
status.review: レビュー中
status.landing: 統合中
status.paused: 一時停止
status.done: 完了
status.failed: 失敗
status.cancelled: 中止
status.starting: 起動中
status.idle: 待機中
status.drafting: 入力中
status.busy: 作業中
status.waiting: 応答待ち
status.limited: 利用制限中
status.exited: 終了
status.unknown: 不明

column.agent: 担当
column.role: 役割
column.cli: CLI
column.model: モデル
column.state: 状態
column.order: 指示
column.task: タスク
column.unread: 未読

dashboard.title: ダッシュボード
dashboard.updated: 最終更新
dashboard.needs_you: 要対応
dashboard.in_progress: 進行中
dashboard.done: 完了
dashboard.skills: スキル化候補
dashboard.none: なし

notify.order_done: "✅ {id} 完了: {text}"
notify.order_failed: "❌ {id} 失敗: {text}"
notify.decision: "🚨 {id} 要対応: {text}"
notify.received: "📱受信: {text}"
notify.away: "⏸️ {id} は休止中: {text}"
notify.how_to_answer: "返信: {id} {text}"

todo.digest: "☀️ {date} のやること"
todo.more: "ほか {count} 件"
todo.reminder: "⏰ 期限: {text}"
todo.frog_eaten: "🐸 カエル撃破: {text}。今日の難所を越えました！"
todo.progress: "🔥 {streak}日連続、本日 {done}/{total} 完了"

cries: 完了しました！
