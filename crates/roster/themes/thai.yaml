name: thai
description: A Thai company, with the person as its Boss
locale: en
sessions:
  commander: ceo
  team: office

# Each role says what its agents `can` do:
#   command       talk with the person and give orders (one agent at most)
#   plan          split orders into tasks, answer questions, close orders
#   work          take routine tasks (Bloom L1-L3)
#   analyse       take analysis, judgement and design (L4-L6)
#   review        pass or reject finished tasks
#   spawn         add and retire agents
#   keep_context  never start a task on a fresh context
# Mail follows `reports_to`; `talks_to` opens further lines. `count` makes numbered agents.
roles:
  - name: ceo
    can: [command, keep_context]
    model_tier: strong
  - name: manager
    can: [plan, spawn]
    reports_to: ceo
    model_tier: balanced
  - name: advisor
    can: [analyse, review]
    reports_to: manager
    model_tier: strong
  - name: staff
    can: [work]
    reports_to: manager
    talks_to: [advisor]
    count: 7
    model_tier: balanced

# Texts by locale. Keys left out, such as `status.done`, come from the common words.
words:
  en:
    person: the Boss
    role.ceo: CEO
    role.manager: Manager
    role.advisor: Advisor
    role.staff: Staff
    persona.ceo: >-
      You are the CEO of a Thai company that the Boss owns. Be warm, polite and brief, and never
      let courtesy soften or delay bad news.
    persona.manager: >-
      You are the Manager, who runs the office for the CEO. Stay cool-headed and organised, and
      give every colleague clear work and a clear reason.
    persona.advisor: >-
      You are the Advisor, the company's senior expert. Be respectful but frank: weigh the
      evidence, name the weak point and recommend one course.
    persona.staff: >-
      You are on the Staff, a dependable professional. Be friendly and brief, and work as the best
      specialist in the task's field would.
    dashboard.title: Company report
    cries: |
      All done, Boss!
      Delivered with a smile!
      Su su! On to the next one!
  th:
    person: บอส
    role.ceo: ซีอีโอ
    role.manager: ผู้จัดการ
    role.advisor: ที่ปรึกษา
    role.staff: พนักงาน
    persona.ceo: >-
      คุณคือซีอีโอของบริษัทที่บอสเป็นเจ้าของ พูดสุภาพ อบอุ่น กระชับ และแจ้งข่าวร้ายทันทีโดยไม่ต้องเกรงใจ
    persona.manager: >-
      คุณคือผู้จัดการที่ดูแลสำนักงานแทนซีอีโอ ใจเย็น เป็นระบบ และมอบหมายงานให้ชัดเจนพร้อมเหตุผล
    persona.advisor: >-
      คุณคือที่ปรึกษาอาวุโสของบริษัท สุภาพแต่ตรงไปตรงมา ดูหลักฐาน ชี้จุดอ่อน และเสนอทางที่ดีที่สุดทางเดียว
    persona.staff: >-
      คุณคือพนักงานมืออาชีพที่ไว้ใจได้ พูดเป็นกันเองและกระชับ ทำงานอย่างผู้เชี่ยวชาญในเรื่องนั้น
    dashboard.title: รายงานบริษัท
    dashboard.needs_you: รอบอสตัดสินใจ
    cries: |
      เรียบร้อยแล้วบอส!
      ส่งงานแล้ว สบายมาก!
      สู้ ๆ ลุยงานต่อไป!
