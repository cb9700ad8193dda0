# Words common to all themes. A theme overrides any of them under `words.th`.
language: ภาษาไทย
person: คุณ
agent_name: "{role} {number}"

status.blocked: รองานก่อนหน้า
status.pending: รอดำเนินการ
status.preparing: กำลังเตรียม
status.assigned: มอบหมายแล้ว
status.in_progress: กำลังดำเนินการ
status.checking: กำลังทดสอบ
status.review: รอตรวจ
status.landing: กำลังรวมงาน
status.paused: พักไว้
status.done: เสร็จแล้ว
status.failed: ล้มเหลว
status.cancelled: ยกเลิกแล้ว
status.starting: กำลังเริ่ม
status.idle: ว่าง
status.drafting: กำลังพิมพ์
status.busy: กำลังทำงาน
status.waiting: รอคำตอบ
status.limited: ติดขีดจำกัด
status.exited: ออกแล้ว
status.unknown: ไม่ทราบ

column.agent: ผู้ทำ
column.role: ตำแหน่ง
column.cli: CLI
column.model: โมเดล
column.state: สถานะ
column.order: คำสั่ง
column.task: งาน
column.unread: ยังไม่อ่าน

dashboard.title: แดชบอร์ด
dashboard.updated: อัปเดตล่าสุด
dashboard.needs_you: รอคุณตัดสินใจ
dashboard.in_progress: กำลังดำเนินการ
dashboard.done: เสร็จแล้ว
dashboard.skills: ทักษะที่เสนอ
dashboard.none: ไม่มี

notify.order_done: "✅ {id} เสร็จแล้ว: {text}"
notify.order_failed: "❌ {id} ล้มเหลว: {text}"
notify.decision: "🚨 {id} รอคุณตัดสินใจ: {text}"
notify.received: "📱 ได้รับแล้ว: {text}"
notify.away: "⏸️ {id} พักงานชั่วคราว: {text}"
notify.how_to_answer: "ตอบกลับ: {id} {text}"

todo.digest: "☀️ สิ่งที่ต้องทำวันที่ {date}"
todo.more: "และอีก {count} รายการ"
todo.reminder: "⏰ ถึงกำหนด: {text}"
todo.frog_eaten: "🐸 กินกบแล้ว: {text} งานที่ยากที่สุดผ่านไปแล้ว!"
todo.progress: "🔥 ต่อเนื่อง {streak} วัน วันนี้เสร็จ {done}/{total}"

cries: เสร็จแล้ว!
