--- # 0+199
rows:
- day: "2027-01-02"
  agent: ashigaru1
  cli: claude
  model: sonnet
  order: o1
  task: t1
  tokens:
    input: 1000
    cache_read: 0
    cache_write: 0
    cache_write_1h: 0
    output: 500
...
