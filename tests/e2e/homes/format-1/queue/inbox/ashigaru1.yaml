messages:
# 10+405
- content: |-
    # Task t1: prices

    Price every dish

    ## It is one part of order o1
    Price the menu

    Work in /srv/shop

    When it is finished: `shogun done t1 "what you did and how you checked it"`. If it can't be done: `shogun fail t1 "why"`.
  from: karo
  id: msg_20270102_110354_76ab05e7
  key: ledger-1798887834471130654-2-0
  timestamp: "2027-01-02T11:03:54"
  type: task_assigned
  read: true 
# 438+414
- content: |-
    # Task t2: Count drawer 1

    Count drawer 1

    ## It is one part of order o2
    Count the spoons

    Work in /srv/shop

    When it is finished: `shogun done t2 "what you did and how you checked it"`. If it can't be done: `shogun fail t2 "why"`.
  from: karo
  id: msg_20270102_110354_b52c3b70
  key: ledger-1798887834729970994-13-0
  timestamp: "2027-01-02T11:03:54"
  type: task_assigned
  read: true 
# 876+238
- content: Task t2 is cancelled. Stop working on it, leave its files as they are, and end your turn.
  from: person
  id: msg_20270102_110354_c4cbe2d2
  key: ledger-1798887834783076723-15-0
  timestamp: "2027-01-02T11:03:54"
  type: stop
  read: true 
# 1138+403
- content: |-
    # Task t32: sign

    Paint the sign

    ## It is one part of order o3
    Open the shop

    Work in /srv/shop

    When it is finished: `shogun done t32 "what you did and how you checked it"`. If it can't be done: `shogun fail t32 "why"`.
  from: karo
  id: msg_20270102_110356_9cbf8a8f
  key: ledger-1798887836630710431-3-0
  timestamp: "2027-01-02T11:03:56"
  type: task_assigned
  read: false
