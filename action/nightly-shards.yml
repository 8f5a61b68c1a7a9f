# Copy this into .github/workflows/, and replace OWNER/playgoblin@main as docs/github.md says.
# It plays four hours a night, which is for a public repository, a paid plan or your own runners.
name: Nightly playtest

on:
  schedule: [{cron: "17 1 * * *"}]
  workflow_dispatch:

# Two nights that filed at once could not see each other's issues.
concurrency: playgoblin-nightly

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    outputs:
      due: ${{ steps.check.outputs.due }}
    steps:
      - uses: OWNER/playgoblin@main
        id: check
        with: {mode: due}

  play:
    needs: check
    if: needs.check.outputs.due == 'true'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1/4, 2/4, 3/4, 4/4]
    steps:
      - uses: actions/checkout@v5
        with: {lfs: true, submodules: recursive, persist-credentials: false}
      - uses: OWNER/playgoblin@main
        with:
          mode: play
          shard: ${{ matrix.shard }}
          for: 1h

  report:
    needs: [check, play]
    if: ${{ !cancelled() && needs.check.outputs.due == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      contents: read # write, for evidence-branch
      issues: write
    steps:
      - uses: actions/checkout@v5
        with: {lfs: true, submodules: recursive, persist-credentials: false}
      - uses: OWNER/playgoblin@main
        with:
          mode: report
          # evidence-branch: playgoblin-evidence
