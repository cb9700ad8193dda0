--- # 0+225
replies:
  person/order/first: "{\"id\":\"o1\",\"text\":\"Price the menu\",\"status\":\"pending\",\"tasks\":[],\"priority\":\"medium\",\"from\":\"person\",\"manager\":\"karo\",\"created\":\"2027-01-02T11:03:54.430438031Z\"}"
...
