# List prices in US dollars for a million tokens, at the standard speed and the shortest context tier.
# They are those of the models.dev catalogue inside OpenCode 1.19.5, except Claude 5.6's, which
# follow from the costs that Claude Code 2.1.358 reports. Neither lists GPT-6.2 or GPT-6.3.
as_of: 2027-01-02
prices:
  - {model: claude-fable-5-1, input: 10, output: 50, cache_read: 0.25, cache_write: 12.5}
  - {model: claude-fable-5, input: 10, output: 50, cache_read: 1, cache_write: 12.5}
  - {model: claude-opus-5-6, input: 4, output: 20, cache_read: 0.2, cache_write: 5}
  - {model: claude-opus-5-5, input: 4, output: 20, cache_read: 0.2, cache_write: 5}
  - {model: claude-opus-5, input: 5, output: 25, cache_read: 0.5, cache_write: 6.25}
  - {model: claude-opus-4-8, input: 5, output: 25, cache_read: 0.5, cache_write: 6.25}
  - {model: claude-opus-4-7, input: 5, output: 25, cache_read: 0.5, cache_write: 6.25}
  - {model: claude-opus-4-6, input: 5, output: 25, cache_read: 0.5, cache_write: 6.25}
  - {model: claude-opus-4-5, input: 5, output: 25, cache_read: 0.5, cache_write: 6.25}
  - {model: claude-sonnet-5-6, input: 2, output: 10, cache_read: 0.1, cache_write: 2.5}
  - {model: claude-sonnet-5-5, input: 2, output: 10, cache_read: 0.1, cache_write: 2.5}
  - {model: claude-sonnet-5, input: 2, output: 10, cache_read: 0.2, cache_write: 2.5}
  - {model: claude-sonnet-4-6, input: 3, output: 15, cache_read: 0.3, cache_write: 3.75}
  - {model: claude-sonnet-4-5, input: 3, output: 15, cache_read: 0.3, cache_write: 3.75}
  - {model: claude-haiku-5-5, input: 0.1, output: 0.5, cache_read: 0.01, cache_write: 0.125}
  - {model: claude-haiku-4-5, input: 1, output: 5, cache_read: 0.1, cache_write: 1.25}
  - {model: gpt-6.1-sol, input: 2, output: 10, cache_read: 0.1, cache_write: 2.5}
  - {model: gpt-6.1-terra, input: 1, output: 5, cache_read: 0.05, cache_write: 1.25}
  - {model: gpt-6-astra, input: 10, output: 50, cache_read: 1, cache_write: 12.5}
  - {model: gpt-6-sol, input: 2, output: 10, cache_read: 0.2, cache_write: 2.5}
  - {model: gpt-6-luna, input: 0.1, output: 0.5, cache_read: 0.01, cache_write: 0.125}
  - {model: gpt-5.6-sol, input: 4, output: 20, cache_read: 0.4, cache_write: 5}
  - {model: gpt-5.6-terra, input: 2, output: 12, cache_read: 0.2, cache_write: 2.5}
  - {model: gpt-5.6-luna, input: 0.2, output: 1.2, cache_read: 0.02, cache_write: 0.25}
  - {model: gpt-5.5, input: 5, output: 30, cache_read: 0.5}
  - {model: gpt-5.4, input: 2.5, output: 15, cache_read: 0.25}
  - {model: gpt-5.4-mini, input: 0.75, output: 4.5, cache_read: 0.075}
  - {model: gpt-5.3-codex, input: 1.75, output: 14, cache_read: 0.175}
  - {model: kimi-k3.1-pro, input: 2, output: 10, cache_read: 0.2, cache_write: 2}
  - {model: kimi-k3, input: 3, output: 15, cache_read: 0.3, cache_write: 3}
  - {model: kimi-k2.7-code, input: 0.95, output: 4, cache_read: 0.19}
  - {model: kimi-k2.6, input: 0.95, output: 4, cache_read: 0.16}
  - {model: gemini-3.1-pro-preview, input: 2, output: 12, cache_read: 0.2}
  - {model: gemini-3.8-flash, input: 0.75, output: 3.75, cache_read: 0.075}
  - {model: gemini-3.5-flash, input: 1.5, output: 9, cache_read: 0.15}
  - {model: gemini-3.5-flash-lite, input: 0.3, output: 2.5, cache_read: 0.03}
  - {model: gemini-2.5-flash, input: 0.3, output: 2.5, cache_read: 0.03}
