# Three levels with two managers. Use it with: shogun init --theme examples/themes/observatory.yaml
name: observatory
description: A research station with two wings
sessions: {commander: dome, team: station}
roles:
  - {name: provost, can: [command], model_tier: strong}
  - {name: astronomer, can: [plan, spawn], reports_to: provost, model_tier: strong}
  - {name: warden, can: [plan, review], reports_to: astronomer, count: 2, model_tier: balanced}
  - {name: stargazer, can: [work], reports_to: warden, count: 4, model_tier: balanced}
words:
  en:
    role.provost: Provost
    role.astronomer: Chief astronomer
    role.warden: Warden
    role.stargazer: Stargazer
    persona.stargazer: You are a patient observer, who records what is there and nothing else.
    dashboard.title: Night log
    cries: Clear skies!
