messages:
# 10+414
- content: |-
    # Task t3: Count drawer 2

    Count drawer 2

    ## It is one part of order o2
    Count the spoons

    Work in /srv/shop

    When it is finished: `shogun done t3 "what you did and how you checked it"`. If it can't be done: `shogun fail t3 "why"`.
  from: karo
  id: msg_20270102_110354_b76d7891
  key: ledger-1798887834729970994-13-1
  timestamp: "2027-01-02T11:03:54"
  type: task_assigned
  read: true 
# 447+238
- content: Task t3 is cancelled. Stop working on it, leave its files as they are, and end your turn.
  from: person
  id: msg_20270102_110354_c5be8812
  key: ledger-1798887834783076723-15-1
  timestamp: "2027-01-02T11:03:54"
  type: stop
  read: true 
# 709+404
- content: |-
    # Task t33: till

    Set up the till

    ## It is one part of order o3
    Open the shop

    Work in /srv/shop

    When it is finished: `shogun done t33 "what you did and how you checked it"`. If it can't be done: `shogun fail t33 "why"`.
  from: karo
  id: msg_20270102_110356_9db2e8b9
  key: ledger-1798887836630710431-3-1
  timestamp: "2027-01-02T11:03:56"
  type: task_assigned
  read: false
# 1137+147
- content: |-
    yes: 1:30 'quoted'
    🏯
  from: person
  id: msg_20270102_110356_bb31c506
  timestamp: "2027-01-02T11:03:56"
  type: message
  read: false
