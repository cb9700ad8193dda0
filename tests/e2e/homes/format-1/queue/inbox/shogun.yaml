messages:
# 10+288
- content: |-
    # Order o1 is done

    Price the menu

    ## Result
    The menu has prices

    Tell the person. `shogun result o1` prints it all.
  from: karo
  id: msg_20270102_110354_a29ce4ba
  key: ledger-1798887834650237230-9-1
  timestamp: "2027-01-02T11:03:54"
  type: result
  read: true 
# 321+259
- content: |-
    # Order o2 is cancelled

    Count the spoons

    Tell the person. `shogun result o2` prints it all.
  from: person
  id: msg_20270102_110354_c8bca0f6
  key: ledger-1798887834783076723-15-3
  timestamp: "2027-01-02T11:03:54"
  type: result
  read: true 
# 604+279
- content: |-
    # Question d1 from karo

    Tabs or spaces?

    Put it to the person, and pass on their words: `shogun answer d1 "…"`.
  from: karo
  id: msg_20270102_110356_b524c0e9
  key: ledger-1798887836732310032-8-0
  timestamp: "2027-01-02T11:03:56"
  type: question
  read: false
