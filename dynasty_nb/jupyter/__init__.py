"""Starts JupyterLab on the user's notebooks, and extends its pages and kernels.

`labextensions/dynasty-nb` is a JupyterLab extension in plain JavaScript, with no build step. The wheel installs it for
any JupyterLab or Notebook 7 in the same environment. It needs no server extension: it calls `automatic_run` in the
notebook's kernel, which in turn loads `kernel_extension`.
"""
