--- # 0+10769
tasks:
- id: t1
  order: o1
  name: prices
  description: Price every dish
  status: done
  assignee: ashigaru1
  blocked_by: []
  bloom: 3
  workdir: /srv/shop
  priority: medium
  manager: karo
  attempt: 1
  model: sonnet
  report:
    by: ashigaru1
    text: Priced
    attachments:
    - queue/attachments/t1/20270102T110354.575560-0/report.md
  reviewer: gunshi
  reviews:
  - by: gunshi
    verdict: pass
    text: Sums check
    model: sonnet
  history:
  - at: "2027-01-02T11:03:54.471130654Z"
    status: assigned
    agent: ashigaru1
  - at: "2027-01-02T11:03:54.521801583Z"
    status: in_progress
    agent: ashigaru1
  - at: "2027-01-02T11:03:54.574844305Z"
    status: review
    agent: ashigaru1
  - at: "2027-01-02T11:03:54.630459683Z"
    status: done
    agent: ashigaru1
- id: t2
  order: o2
  name: Count drawer 1
  description: Count drawer 1
  status: cancelled
  assignee: ashigaru1
  blocked_by: []
  bloom: 3
  workdir: /srv/shop
  priority: medium
  manager: karo
  attempt: 1
  model: sonnet
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: assigned
    agent: ashigaru1
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
    agent: ashigaru1
- id: t3
  order: o2
  name: Count drawer 2
  description: Count drawer 2
  status: cancelled
  assignee: ashigaru2
  blocked_by: []
  bloom: 3
  workdir: /srv/shop
  priority: medium
  manager: karo
  attempt: 1
  model: sonnet
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: assigned
    agent: ashigaru2
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
    agent: ashigaru2
- id: t4
  order: o2
  name: Count drawer 3
  description: Count drawer 3
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t5
  order: o2
  name: Count drawer 4
  description: Count drawer 4
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t6
  order: o2
  name: Count drawer 5
  description: Count drawer 5
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t7
  order: o2
  name: Count drawer 6
  description: Count drawer 6
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t8
  order: o2
  name: Count drawer 7
  description: Count drawer 7
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t9
  order: o2
  name: Count drawer 8
  description: Count drawer 8
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t10
  order: o2
  name: Count drawer 9
  description: Count drawer 9
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t11
  order: o2
  name: Count drawer 10
  description: Count drawer 10
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t12
  order: o2
  name: Count drawer 11
  description: Count drawer 11
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t13
  order: o2
  name: Count drawer 12
  description: Count drawer 12
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t14
  order: o2
  name: Count drawer 13
  description: Count drawer 13
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t15
  order: o2
  name: Count drawer 14
  description: Count drawer 14
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t16
  order: o2
  name: Count drawer 15
  description: Count drawer 15
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t17
  order: o2
  name: Count drawer 16
  description: Count drawer 16
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t18
  order: o2
  name: Count drawer 17
  description: Count drawer 17
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t19
  order: o2
  name: Count drawer 18
  description: Count drawer 18
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t20
  order: o2
  name: Count drawer 19
  description: Count drawer 19
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t21
  order: o2
  name: Count drawer 20
  description: Count drawer 20
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t22
  order: o2
  name: Count drawer 21
  description: Count drawer 21
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t23
  order: o2
  name: Count drawer 22
  description: Count drawer 22
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t24
  order: o2
  name: Count drawer 23
  description: Count drawer 23
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t25
  order: o2
  name: Count drawer 24
  description: Count drawer 24
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t26
  order: o2
  name: Count drawer 25
  description: Count drawer 25
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t27
  order: o2
  name: Count drawer 26
  description: Count drawer 26
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t28
  order: o2
  name: Count drawer 27
  description: Count drawer 27
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t29
  order: o2
  name: Count drawer 28
  description: Count drawer 28
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t30
  order: o2
  name: Count drawer 29
  description: Count drawer 29
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
- id: t31
  order: o2
  name: Count drawer 30
  description: Count drawer 30
  status: cancelled
  assignee: null
  blocked_by: []
  bloom: 3
  workdir: null
  priority: medium
  manager: karo
  history:
  - at: "2027-01-02T11:03:54.729970994Z"
    status: pending
  - at: "2027-01-02T11:03:54.783076723Z"
    status: cancelled
...
