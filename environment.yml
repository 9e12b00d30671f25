name: bandit-course
channels:
  - conda-forge
dependencies:
  # Binder needs one version here: given a range, it falls back to an older Python.
  - python=3.12
  - pip
  - ipykernel>=6.17,<8
  - ipython>=7.34,<10
  - ipywidgets>=7.7,<9
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.10,<4
  - nbformat>=5.10,<6
  - numpy>=2.1,<3
  - pillow>=11.3,<14
  - scipy>=1.16,<2
  - tqdm>=4.67,<5
  # BEGIN STAFF ONLY: `bandit-grade release` leaves such regions out of the student edition.
  - hypothesis>=6.170,<7
  - nbval>=0.11,<0.12
  - pytest>=9.1,<10
  - pytest-xdist>=3.8,<4
  # END STAFF ONLY
  - pip:
      - gymnasium>=1.3,<2
      # BEGIN STAFF ONLY
      - axe-playwright-python>=0.1.8,<0.2
      - babel>=2.17,<3
      - build>=1.6,<2
      - filelock>=4.7,<5
      - furo>=2025.12,<2027
      - hatchling>=1.27,<2
      - jinja2>=3.1,<4
      - landlock>=1.0.0.dev5,<2; sys_platform == 'linux'
      - markdown-it-py>=4.4,<5
      - msgpack>=1.2,<2
      - msgspec>=0.19,<1
      - myst-parser>=5.2,<6
      - nbclient>=0.11,<0.12
      - nbgrader>=0.9.6,<0.10
      - nh3>=0.3,<0.4
      - playwright>=1.64,<1.65
      - psutil>=7.2,<8
      - pygments>=2.21,<3
      - pyseccomp>=0.1.2,<0.2; sys_platform == 'linux'
      - python-dateutil>=2.9,<5
      - pyflakes>=4.1,<5
      - pyyaml>=6,<7
      - quickjs-ng>=0.18,<0.19
      - sphinx>=9,<10
      - sphinx-mathjax-offline>=0.0.2,<0.0.3
      - tornado>=6.5,<7
      # END STAFF ONLY
