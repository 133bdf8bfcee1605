"""Starts JupyterLab on the user's notebooks, and extends its server and kernels."""
