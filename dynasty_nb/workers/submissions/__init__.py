"""A folder of pupils' notebooks and scripts: who handed in what, and what comes of running it."""
