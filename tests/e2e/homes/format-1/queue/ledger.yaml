--- # 0+58
last:
  order: o2
  task: t31
  decision: d0
  intent: i0
...
--- # 73+429
at: "2027-01-02T11:03:56.598807738Z"
by: person
orders:
- id: o3
  text: Open the shop
  status: pending
  tasks: []
  priority: high
  from: person
  manager: karo
  created: "2027-01-02T11:03:56.598807738Z"
mail:
- key: ledger-1798887836598807738-1-0
  to: karo
  from: person
  kind: order
  content: |-
    # Order o3 is yours to plan

    Open the shop

    Priority: high

    Plan it in one call: `shogun plan o3 'PLAN'`.
...
--- # 519+44
delivered:
- ledger-1798887836598807738-1-0
...
--- # 580+2135
at: "2027-01-02T11:03:56.630710431Z"
by: person
orders:
- id: o3
  text: Open the shop
  status: in_progress
  tasks:
  - t32
  - t33
  - t34
  - t35
  priority: high
  from: person
  manager: karo
  created: "2027-01-02T11:03:56.598807738Z"
tasks:
- id: t32
  order: o3
  name: sign
  description: Paint the sign
  status: assigned
  assignee: ashigaru1
  blocked_by: []
  bloom: 3
  workdir: /srv/shop
  priority: high
  manager: karo
  reserved: true
  attempt: 1
  model: sonnet
  history:
  - at: "2027-01-02T11:03:56.630710431Z"
    status: assigned
    agent: ashigaru1
- id: t33
  order: o3
  name: till
  description: Set up the till
  status: assigned
  assignee: ashigaru2
  blocked_by: []
  bloom: 3
  workdir: /srv/shop
  priority: high
  manager: karo
  reserved: true
  attempt: 1
  model: sonnet
  history:
  - at: "2027-01-02T11:03:56.630710431Z"
    status: assigned
    agent: ashigaru2
- id: t34
  order: o3
  name: door
  description: Open the door
  status: blocked
  assignee: null
  blocked_by:
  - t32
  bloom: 3
  workdir: null
  priority: high
  manager: karo
  waiting_for:
  - t32
  history:
  - at: "2027-01-02T11:03:56.630710431Z"
    status: blocked
- id: t35
  order: o3
  name: ads
  description: Print leaflets
  status: pending
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: high
  manager: karo
  history:
  - at: "2027-01-02T11:03:56.630710431Z"
    status: pending
mail:
- key: ledger-1798887836630710431-3-0
  to: ashigaru1
  from: karo
  kind: task_assigned
  content: |-
    # Task t32: sign

    Paint the sign

    ## It is one part of order o3
    Open the shop

    Work in /srv/shop

    When it is finished: `shogun done t32 "what you did and how you checked it"`. If it can't be done: `shogun fail t32 "why"`.
- key: ledger-1798887836630710431-3-1
  to: ashigaru2
  from: karo
  kind: task_assigned
  content: |-
    # Task t33: till

    Set up the till

    ## It is one part of order o3
    Open the shop

    Work in /srv/shop

    When it is finished: `shogun done t33 "what you did and how you checked it"`. If it can't be done: `shogun fail t33 "why"`.
...
--- # 2734+77
delivered:
- ledger-1798887836630710431-3-0
- ledger-1798887836630710431-3-1
...
--- # 2829+383
at: "2027-01-02T11:03:56.67081365Z"
by: person
tasks:
- id: t35
  order: o3
  name: ads
  description: Print leaflets
  status: paused
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: high
  manager: karo
  paused_from: pending
  history:
  - at: "2027-01-02T11:03:56.630710431Z"
    status: pending
  - at: "2027-01-02T11:03:56.67081365Z"
    status: paused
...
--- # 3231+924
at: "2027-01-02T11:03:56.705732261Z"
by: ashigaru1
tasks:
- id: t32
  order: o3
  name: sign
  description: Paint the sign
  status: review
  assignee: ashigaru1
  blocked_by: []
  bloom: 3
  workdir: /srv/shop
  priority: high
  manager: karo
  reserved: true
  attempt: 1
  model: sonnet
  report:
    by: ashigaru1
    text: Painted
  reviewer: gunshi
  history:
  - at: "2027-01-02T11:03:56.630710431Z"
    status: assigned
    agent: ashigaru1
  - at: "2027-01-02T11:03:56.705732261Z"
    status: review
    agent: ashigaru1
mail:
- key: ledger-1798887836705732261-6-0
  to: gunshi
  from: ashigaru1
  kind: review_request
  content: |-
    # Review t32: sign

    Paint the sign

    ## It is one part of order o3
    Open the shop

    ## Report (by ashigaru1)
    Painted

    The work is in /srv/shop

    Give your verdict: `shogun review t32 pass "what you verified"` or `shogun review t32 reject "what to fix"`.
...
--- # 4174+44
delivered:
- ledger-1798887836705732261-6-0
...
--- # 4236+392
at: "2027-01-02T11:03:56.732310032Z"
by: karo
decisions:
- id: d1
  kind: question
  from: karo
  text: Tabs or spaces?
  created: "2027-01-02T11:03:56.732310032Z"
mail:
- key: ledger-1798887836732310032-8-0
  to: shogun
  from: karo
  kind: question
  content: |-
    # Question d1 from karo

    Tabs or spaces?

    Put it to the person, and pass on their words: `shogun answer d1 "…"`.
...
--- # 4647+44
delivered:
- ledger-1798887836732310032-8-0
...
