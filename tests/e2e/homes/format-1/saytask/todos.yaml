--- # 0+105
key: ledger-1798887834650237230-9-0
finished:
  at: "2027-01-02T11:03:54.65023723Z"
  date: "2027-01-02"
...
--- # 121+134
todos:
- id: VF-001
  title: Buy rice
  due: null
  status: pending
  priority: medium
  created_at: "2027-01-02T11:03:56.790735052Z"
...
