# Binder reads this file in place of the one at the root. Paths are relative to this folder.
name: unsupervised-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - filelock>=3.13
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - jupytext>=1.16
  - latex2mathml>=3.77
  - markdown-it-py>=3
  - markupsafe>=2.1
  - matplotlib-base>=3.9
  - mdit-py-plugins>=0.4
  - nbclient>=0.10
  - nbformat>=5.10
  - nbgrader==0.9.6
  - nh3>=0.2.18
  - numpy>=2.0
  - openpyxl>=3.1
  - psutil>=6
  - python-dateutil>=2.9
  - pyyaml>=6
  - rich>=13
  - scikit-learn>=1.5
  - scipy>=1.13
  - typer>=0.15
  - pip
  # pip adds the course itself, and the few packages that it takes from PyPI.
  - pip:
      - -e ..
