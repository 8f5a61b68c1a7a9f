# Copy this into .github/workflows/, and replace OWNER/playgoblin@main as docs/github.md says.
name: Pull request

on: pull_request

concurrency:
  group: playgoblin-${{ github.event.pull_request.number }}
  cancel-in-progress: true

permissions:
  contents: read
  pull-requests: write

jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          lfs: true
          submodules: recursive
          persist-credentials: false
      - uses: actions/checkout@v5
        with: {path: candidate, lfs: true, submodules: recursive, persist-credentials: false}
      - uses: OWNER/playgoblin@main
        with:
          mode: compare
          base: base
          game: candidate
          retention-days: 1

  changed:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {fetch-depth: 2, lfs: true, submodules: recursive, persist-credentials: false}
      - uses: OWNER/playgoblin@main
        with:
          mode: changed
          # A pull request is checked out as a merge, whose first parent is the base.
          base: HEAD^1
          retention-days: 1
