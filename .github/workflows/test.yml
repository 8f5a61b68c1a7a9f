name: Test

on:
  push: {branches: [main]}
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git python3 python3-venv curl bzip2
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: tools/test
      - run: tools/test -m long

  # The tests that need no Xvfb, Chromium or bash, and the sample game in real Godot.
  others:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run: {shell: bash}
    env:
      GAME: Zoë's game
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: {python-version: "${{ matrix.python }}"}
      - uses: chickensoft-games/setup-godot@v2
        with: {version: 4.6.3, use-dotnet: false, include-templates: false}
      - run: pip install --editable ".[dev]"
      - run: pytest -m "not programs and not long"
      - run: cp -R fixtures/games/keep "$GAME"
      - name: The clean twin has no finding
        run: goblin run "$GAME" --config "$GAME/clean.toml" --headless --runs 2 --fail-on low --out clean
      - name: The planted faults are found, and are still there
        run: |
          goblin run "$GAME" --headless --runs 2 --minutes 2 --out "$GAME report"
          code=0
          goblin verify "$GAME report" --headless || code=$?
          test $code = 1
