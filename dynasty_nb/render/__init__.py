"""Pictures. Pieces are described as plain `shapes`, which `svg` paints for panels and `plots` with matplotlib."""
