model:
  default: mock-model
  provider: custom
  api_key: dummy
  base_url: {url}
  context_length: 200000
