tasks:
  - {name: menu, bloom: 2, description: Write the menu page, acceptance: [Every tea has a price]}
  - {name: hours, bloom: 1, description: Write the opening hours page, acceptance: [All seven days are covered]}
  - {name: map, bloom: 2, description: Write the directions page, acceptance: [It starts from the station]}
  - {name: style, bloom: 3, description: Write the style sheet, acceptance: [Pages fit a phone]}
  - name: index
    bloom: 3
    description: Write the front page
    acceptance: [It links to every page]
    blocked_by: [menu, hours, map, style]
