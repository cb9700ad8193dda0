# Model names are those that the CLIs offer. The levels and plans are starting points, not
# measurements: correct them from your own pass rates and your own account.
plans:
  claude_pro: {title: Claude Pro, cli: claude}
  claude_max: {title: Claude Max, cli: claude}
  chatgpt_plus: {title: ChatGPT Plus, cli: codex}
  chatgpt_pro: {title: ChatGPT Pro, cli: codex}
  copilot: {title: GitHub Copilot, cli: copilot}
  google_ai: {title: Google AI, cli: gemini}
models:
  - {model: haiku, cli: claude, max_bloom: 2, plans: [claude_pro, claude_max], tiers: [cheap]}
  - {model: sonnet, cli: claude, max_bloom: 5, plans: [claude_pro, claude_max], tiers: [balanced]}
  - {model: opus, cli: claude, max_bloom: 6, plans: [claude_pro, claude_max], tiers: [strong]}
  - {model: gpt-6-luna, cli: codex, max_bloom: 2, plans: [chatgpt_plus, chatgpt_pro], tiers: [cheap]}
  - {model: gpt-6.2-sol, cli: codex, max_bloom: 4, plans: [chatgpt_plus, chatgpt_pro], tiers: [balanced]}
  - {model: gpt-6.3-astra, cli: codex, max_bloom: 6, plans: [chatgpt_plus, chatgpt_pro], tiers: [strong]}
  # These fill no tier, so agents start on their CLI's default, which every account has.
  - {model: claude-haiku-5.5, cli: copilot, max_bloom: 2, plans: [copilot]}
  - {model: claude-sonnet-5.5, cli: copilot, max_bloom: 5, plans: [copilot]}
  - {model: claude-opus-5.5, cli: copilot, max_bloom: 6, plans: [copilot]}
  - {model: flash, cli: gemini, max_bloom: 3, plans: [google_ai]}
  - {model: pro, cli: gemini, max_bloom: 6, plans: [google_ai]}
