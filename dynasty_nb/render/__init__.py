"""Pictures and HTML.

Every `draw_*` function returns plain data: a `Picture` of paths, lines of text and groups (`shapes`). Two painters turn
a picture into output: `svg` for panels and web pages, and `mpl_painter` for matplotlib plots and the PDF of the
`print_kit`. Only `mpl_painter`, `plots` and `print_kit.pdf` import matplotlib, so the players' panels run without it.

A picture paints its own background, so neither the notebook's theme nor `rcParams` changes it. It always shows the
current position; `animation` explains how the latest changes are animated. All HTML is built with `html`.
"""
