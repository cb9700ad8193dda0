messages:
- content: |-
    # Order o1 is yours to plan

    Price the menu

    Plan it in one call: `shogun plan o1 'PLAN'`.
  from: person
  id: msg_20270102_110354_6bbc912a
  key: ledger-1798887834430438031-0-0
  timestamp: "2027-01-02T11:03:54"
  type: order
  read: true
- content: |-
    # Order o1 has no open task left

    Price the menu

    ## t1 prices is done (by ashigaru1)
    Priced

    Attached: /srv/shop/.shogun/queue/attachments/t1/20270102T110354.575560-0/report.md (25 bytes)
    見積りは仮のまま

    If the order is met, close it: `shogun done o1 "the result, for the person"`. If not, plan what is missing.
  from: gunshi
  id: msg_20270102_110354_9ac7e18f
  key: ledger-1798887834630459683-7-0
  timestamp: "2027-01-02T11:03:54"
  type: order_ready
  read: true
- content: |-
    # Order o2 is yours to plan

    Count the spoons

    Plan it in one call: `shogun plan o2 'PLAN'`.
  from: person
  id: msg_20270102_110354_aa6728cf
  key: ledger-1798887834693361787-11-0
  timestamp: "2027-01-02T11:03:54"
  type: order
  read: true
- content: Note 1
  from: person
  id: msg_20270102_110354_dc97d60f
  timestamp: "2027-01-02T11:03:54"
  type: message
  read: true
- content: Note 2
  from: person
  id: msg_20270102_110354_e1f0a97d
  timestamp: "2027-01-02T11:03:54"
  type: message
  read: true
- content: Note 3
  from: person
  id: msg_20270102_110354_e9ee6e64
  timestamp: "2027-01-02T11:03:54"
  type: message
  read: true
- content: Note 4
  from: person
  id: msg_20270102_110354_f0b3ab79
  timestamp: "2027-01-02T11:03:54"
  type: message
  read: true
- content: Note 5
  from: person
  id: msg_20270102_110355_014f733c
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 6
  from: person
  id: msg_20270102_110355_0aca498b
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 7
  from: person
  id: msg_20270102_110355_132df260
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 8
  from: person
  id: msg_20270102_110355_182e409e
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 9
  from: person
  id: msg_20270102_110355_1d6b0b48
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 10
  from: person
  id: msg_20270102_110355_21f7e45d
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 11
  from: person
  id: msg_20270102_110355_26bd4a0f
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 12
  from: person
  id: msg_20270102_110355_2b0240fb
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 13
  from: person
  id: msg_20270102_110355_30ae4528
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 14
  from: person
  id: msg_20270102_110355_34df8f12
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 15
  from: person
  id: msg_20270102_110355_3b96ff7e
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 16
  from: person
  id: msg_20270102_110355_403bd1f7
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 17
  from: person
  id: msg_20270102_110355_45754d4d
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 18
  from: person
  id: msg_20270102_110355_4a4bd991
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 19
  from: person
  id: msg_20270102_110355_4eab8c5c
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 20
  from: person
  id: msg_20270102_110355_55386fa3
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 21
  from: person
  id: msg_20270102_110355_58e720f4
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 22
  from: person
  id: msg_20270102_110355_5dd9aa2d
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 23
  from: person
  id: msg_20270102_110355_62569be9
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 24
  from: person
  id: msg_20270102_110355_66951622
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 25
  from: person
  id: msg_20270102_110355_6b1c7049
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 26
  from: person
  id: msg_20270102_110355_7006bbb7
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 27
  from: person
  id: msg_20270102_110355_75d9869f
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 28
  from: person
  id: msg_20270102_110355_7a5690db
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 29
  from: person
  id: msg_20270102_110355_80d92dec
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 30
  from: person
  id: msg_20270102_110355_86fa16aa
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 31
  from: person
  id: msg_20270102_110355_ad299d8a
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 32
  from: person
  id: msg_20270102_110355_d81c860c
  timestamp: "2027-01-02T11:03:55"
  type: message
  read: true
- content: Note 33
  from: person
  id: msg_20270102_110356_2c7e1a89
  timestamp: "2027-01-02T11:03:56"
  type: message
  read: true
- content: Note 34
  from: person
  id: msg_20270102_110356_3469261b
  timestamp: "2027-01-02T11:03:56"
  type: message
  read: true
- content: Note 35
  from: person
  id: msg_20270102_110356_3c53272d
  timestamp: "2027-01-02T11:03:56"
  type: message
  read: true
- content: Note 36
  from: person
  id: msg_20270102_110356_4899c7b0
  timestamp: "2027-01-02T11:03:56"
  type: message
  read: true
- content: Note 37
  from: person
  id: msg_20270102_110356_510ddbe2
  timestamp: "2027-01-02T11:03:56"
  type: message
  read: true
- content: Note 38
  from: person
  id: msg_20270102_110356_58b31ff9
  timestamp: "2027-01-02T11:03:56"
  type: message
  read: true
- content: Note 39
  from: person
  id: msg_20270102_110356_5e6bc0a5
  timestamp: "2027-01-02T11:03:56"
  type: message
  read: true
- content: Note 40
  from: person
  id: msg_20270102_110356_654e299b
  timestamp: "2027-01-02T11:03:56"
  type: message
  read: true
