locale: en
cli: stand-in
agents:
  - {id: shogun, thinking: false}
  - {id: karo, thinking: false}
  - {id: gunshi, thinking: false}
  - {id: ashigaru1, thinking: false}
  - {id: ashigaru2, thinking: false}
  - {id: ashigaru3, thinking: false}
  - {id: ashigaru4, thinking: false}
checks: [sh check.sh]
