--- # 0+696
orders:
- id: o1
  text: Price the menu
  status: done
  tasks:
  - t1
  priority: medium
  from: person
  manager: karo
  result:
    by: karo
    text: The menu has prices
  created: "2027-01-02T11:03:54.430438031Z"
  finished: "2027-01-02T11:03:54.65023723Z"
- id: o2
  text: Count the spoons
  status: cancelled
  tasks:
  - t2
  - t3
  - t4
  - t5
  - t6
  - t7
  - t8
  - t9
  - t10
  - t11
  - t12
  - t13
  - t14
  - t15
  - t16
  - t17
  - t18
  - t19
  - t20
  - t21
  - t22
  - t23
  - t24
  - t25
  - t26
  - t27
  - t28
  - t29
  - t30
  - t31
  priority: medium
  from: person
  manager: karo
  created: "2027-01-02T11:03:54.693361787Z"
  finished: "2027-01-02T11:03:54.783076723Z"
...
