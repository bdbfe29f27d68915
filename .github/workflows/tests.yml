name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  learner:
    name: start.py test (${{ matrix.os }}, Python ${{ matrix.python }})
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - run: python start.py test --every-notebook

  everything:
    name: Style, types, browser, LangChain and the real model
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    env:
      REACT_CACHE: /tmp/react-cache
    steps:
      - uses: actions/checkout@v5
      - uses: actions/cache@v4
        with:
          path: /tmp/react-cache/*.gguf
          key: weights-${{ hashFiles('react_course/models/weights.py') }}
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  newest:
    name: The newest release of every dependency
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - run: pip install --editable ".[local,test,langchain]"
      - run: pytest -q --numprocesses=logical --every-notebook

  live:
    name: Open-Meteo, Wikipedia and a hosted model
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: python start.py live
        env:
          WIKIPEDIA_CONTACT: ${{ github.server_url }}/${{ github.repository }}
          REACT_MODEL: ${{ vars.REACT_MODEL }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
