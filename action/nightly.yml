# Copy this into .github/workflows/, and replace OWNER/playgoblin@main as docs/github.md says.
# Its limits fit a private repository on the free plan; docs/github.md has the arithmetic.
name: Nightly playtest

on:
  schedule: [{cron: "17 1 * * *"}]
  workflow_dispatch:

# Two nights that filed at once could not see each other's issues.
concurrency: playgoblin-nightly

permissions:
  contents: read # write, for evidence-branch
  issues: write

jobs:
  night:
    runs-on: ubuntu-latest
    timeout-minutes: 50
    steps:
      - uses: OWNER/playgoblin@main
        id: check
        with: {mode: due}
      - uses: actions/checkout@v5
        if: steps.check.outputs.due == 'true'
        with: {lfs: true, submodules: recursive, persist-credentials: false}
      - uses: OWNER/playgoblin@main
        if: steps.check.outputs.due == 'true'
        with:
          mode: night
          for: 30m
          verify-for: 8m
          retention-days: 7
          artifact-budget-mb: 350
          # evidence-branch: playgoblin-evidence
