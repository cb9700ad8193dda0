locale: en
cli: stand-in
agents:
  - id: shogun
  - id: karo
  - id: gunshi
  - id: ashigaru1
  - id: ashigaru2
  - id: ashigaru3
  - id: ashigaru4
checks: [sh check.sh]
