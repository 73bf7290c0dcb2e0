"""The colours of charts, and of reports on white."""

SERIES = ("#2f7fc1", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a6fd1", "#8c8c8c")
"""After Okabe and Ito: told apart with colour blindness, and legible on light and dark."""
BLUE, ORANGE, GREY = 0, 1, 7
"""Indices into `SERIES`."""

INK, MUTED, RULE = "#1c2128", "#5d6672", "#dfe3e8"
ACCENT, WASH, STRIPE = "#1f6cb0", "#eef3f9", "#f7f8fa"
