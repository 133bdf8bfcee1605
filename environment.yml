# From a checkout: conda env create -f environment.yml && conda activate dynasty && dynasty
name: dynasty
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13,<0.9.17
  - beautifulsoup4>=4.13
  - filelock>=3.15.4
  - ipykernel>=6.29,!=7.0.*  # 7.0.0 can stall a bot, and 7.0.1 is all but the same
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.9
  - nbval>=0.11
  - networkx>=3.3
  - numpy>=1.26
  - pandas>=2.2
  - pytest>=8
  - scipy>=1.13
  - tomlkit>=0.13
  - pip
  - pip:
      - --editable .
