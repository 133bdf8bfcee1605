# From a checkout: conda env create -f environment.yml && conda activate dynasty && dynasty
name: dynasty
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.9
  - networkx>=3.3
  - numpy>=1.26
  - pandas>=2.2
  - scipy>=1.13
  - pip
  - pip:
      - --editable .
