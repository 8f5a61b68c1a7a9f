name: PlayGoblin
description: Plays your game every night and files its bugs, or gates a pull request on frame times.
branding: {icon: crosshair, color: green}

inputs:
  mode:
    description: >-
      night (plays, reports and files issues), due (says whether there is anything new to play),
      play (one shard of a night), report (merges the shards, and files issues),
      changed (plays what a pull request changes) or compare (its frame times)
    required: true
  game:
    description: The game's folder.
    default: .
  godot-version:
    description: The Godot to install, as in 4.6.3. By default the project's own, unless a Godot is there already.
    default: ""
  shard:
    description: For play, which of how many shards this is.
    default: 1/1
  for:
    description: For night and play, the wall-clock budget.
    default: 1h
  verify-for:
    description: For night and report, the wall-clock budget for trying the earlier findings again. By default none.
    default: ""
  max-disk:
    description: For night and play, the cap on what is kept of the runs.
    default: 1GB
  retention-days:
    description: How long a report or a comparison is kept as an artifact. A shard is kept for one day.
    default: "7"
  artifact-budget-mb:
    description: Shortens retention-days so that one such artifact a day stays within so many megabytes in all.
    default: ""
  base:
    description: For compare, the folder of the build to compare with. For changed, the commit.
    default: ""
  args:
    description: More flags for goblin run, report or ab, one a line, as in --minutes=3. For night, they go to run.
    default: ""
  file-issues:
    description: For night and report, false only shows what would be filed.
    default: "true"
  evidence-branch:
    description: "For night and report, a branch to commit clips and tapes to, so that issues show them. Needs contents: write."
    default: ""
  name:
    description: Keeps the artifacts, history, issues and comments of several games apart.
    default: playgoblin
  token:
    description: Only the steps that fetch the old build or write to GitHub see it, and never the game.
    default: ${{ github.token }}

outputs:
  folder:
    description: Where the shard, the report or the comparison is.
    value: ${{ steps.prepare.outputs.out }}
  due:
    description: For due, false if the schedule started this workflow and its commit has been played already.
    value: ${{ steps.due.outputs.due }}

runs:
  using: composite
  steps:
    # Git for Windows keeps its bash off the path by default, and the bash of WSL cannot run a step.
    - name: Find Git's bash
      if: runner.os == 'Windows' && runner.environment != 'github-hosted'
      shell: cmd
      run: |
        for /f "delims=" %%g in ('git --exec-path') do set "core=%%g"
        for %%b in ("%core%/../../../bin") do set "bin=%%~fb"
        if not exist "%bin%\bash.exe" exit /b 0
        >>"%GITHUB_PATH%" echo %bin%

    # In a container the workspace has another owner, and actions/checkout trusts it only for its own commands.
    - name: Let git read the workspace
      if: inputs.mode != 'due' && job.container.id
      shell: bash
      run: git config --global --add safe.directory "$GITHUB_WORKSPACE" || true

    - name: Prepare
      id: prepare
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        NAME: ${{ inputs.name }}
        SHARD: ${{ inputs.shard }}
      run: |
        case $MODE in
          play) part=shard-${SHARD%/*} ;;
          night | due) part=report ;;
          report | compare | changed) part=$MODE ;;
          *) echo "::error::mode is night, due, play, report, changed or compare" && exit 2 ;;
        esac
        {
          echo "part=$part"
          echo "out=$RUNNER_TEMP/$NAME/$part"
          echo "report=$RUNNER_TEMP/$NAME/report"
          echo "shards=$RUNNER_TEMP/$NAME/shards"
        } >>"$GITHUB_OUTPUT"

    # On a night that is skipped too, since GitHub drops a cache that goes unused for a week.
    - name: Bring last night's report
      if: inputs.mode != 'compare'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.report }}
        key: ${{ inputs.name }}-report-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.name }}-report-

    - name: See whether there is anything new
      id: due
      if: inputs.mode == 'due'
      shell: bash
      env: {REPORT: "${{ steps.prepare.outputs.report }}"}
      run: |
        if [[ $GITHUB_EVENT_NAME == schedule ]] && grep -qsx "$GITHUB_SHA" "$REPORT/played-commit.txt"; then
          echo "Skipped: $GITHUB_SHA has been played. Start the workflow by hand to play it again." >>"$GITHUB_STEP_SUMMARY"
          echo "due=false" >>"$GITHUB_OUTPUT"
        else
          echo "due=true" >>"$GITHUB_OUTPUT"
        fi

    - uses: actions/setup-python@v6
      id: python
      if: inputs.mode != 'due'
      continue-on-error: true
      with: {python-version: "3.12", update-environment: false}

    - name: Install PlayGoblin
      if: inputs.mode != 'due'
      shell: bash
      env: {PYTHON: "${{ steps.python.outputs.python-path }}"}
      run: |
        PLAYGOBLIN_PYTHON=${PYTHON:-$(bash "$GITHUB_ACTION_PATH/action/runners-python")}
        export PLAYGOBLIN_PYTHON
        # The copy that `goblin setup` puts into a game's repository has the package as one file.
        package=$GITHUB_ACTION_PATH/playgoblin.zip
        [[ -f $package ]] || package=$GITHUB_ACTION_PATH
        bash "$GITHUB_ACTION_PATH/action/python" -m pip install --quiet "${package}[web]"
        echo "PLAYGOBLIN_PYTHON=$PLAYGOBLIN_PYTHON" >>"$GITHUB_ENV"

    - name: Install a display and software renderers
      if: inputs.mode != 'due' && runner.os == 'Linux'
      shell: bash
      run: |
        packages=(xvfb libgl1-mesa-dri libvulkan1 mesa-vulkan-drivers)
        if command -v apt-get >/dev/null && ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
          # A container has no sudo, and a self-hosted runner's sudo may want a password.
          as_root=(sudo -n)
          [[ $(id -u) != 0 ]] || as_root=()
          "${as_root[@]}" apt-get update -qq || true
          "${as_root[@]}" apt-get install -y -qq "${packages[@]}" ||
            echo "::warning::The game may play without pictures. Install on this runner: ${packages[*]}"
        fi

    # Ubuntu 24.04 forbids the namespace that keeps a game off the network (actions/runner-images#10443).
    # Only a machine that is thrown away after the job is changed.
    - name: Allow a network namespace
      if: inputs.mode != 'due' && runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: |
        setting=kernel.apparmor_restrict_unprivileged_userns
        if [[ $(sysctl -n $setting 2>/dev/null) == 1 ]]; then
          sudo -n sysctl -w $setting=0 || echo "::warning::The system may not keep the game off the network."
        fi

    - name: Read which engine the project needs
      id: engine
      if: inputs.mode != 'due'
      shell: bash
      env: {GAME: "${{ inputs.game }}", VERSION: "${{ inputs.godot-version }}"}
      run: |
        bash "$GITHUB_ACTION_PATH/action/python" -P -X utf8 "$GITHUB_ACTION_PATH/action/engine.py" \
          "$GAME" "$VERSION" >>"$GITHUB_OUTPUT"

    - uses: actions/setup-dotnet@v5
      if: steps.engine.outputs.dotnet != ''
      with:
        dotnet-version: ${{ steps.engine.outputs.dotnet }}
        global-json-file: ${{ steps.engine.outputs.global-json }}
      env:
        DOTNET_INSTALL_DIR: ${{ steps.engine.outputs.dotnet-folder }}

    - uses: chickensoft-games/setup-godot@v2
      if: steps.engine.outputs.godot != ''
      with:
        version: ${{ steps.engine.outputs.godot }}
        use-dotnet: ${{ steps.engine.outputs.dotnet != '' }}
        include-templates: false
        # It empties these folders, which are ~/godot and ~/bin by default.
        path: .cache/playgoblin/setup-godot/godot
        bin-path: .cache/playgoblin/setup-godot/bin
        downloads-path: .cache/playgoblin/setup-godot/downloads

    - name: Bring the shards
      if: inputs.mode == 'report'
      uses: actions/download-artifact@v7
      with:
        pattern: ${{ inputs.name }}-shard-*
        path: ${{ steps.prepare.outputs.shards }}

    - name: Fetch the old build
      if: inputs.mode == 'night' || inputs.mode == 'play' || inputs.mode == 'changed'
      shell: bash
      env:
        TOKEN: ${{ inputs.token }}
        GAME: ${{ inputs.game }}
        BASE: ${{ inputs.base }}
        REPORT: ${{ steps.prepare.outputs.report }}
      run: bash "$GITHUB_ACTION_PATH/action/fetch-old-build"

    - name: Run goblin
      id: goblin
      if: inputs.mode != 'due'
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        GAME: ${{ inputs.game }}
        BASE: ${{ inputs.base }}
        SHARD: ${{ inputs.shard }}
        FOR: ${{ inputs.for }}
        VERIFY_FOR: ${{ inputs.verify-for }}
        MAX_DISK: ${{ inputs.max-disk }}
        ARGS: ${{ inputs.args }}
        OUT: ${{ steps.prepare.outputs.out }}
        REPORT: ${{ steps.prepare.outputs.report }}
        SHARDS: ${{ steps.prepare.outputs.shards }}
      run: bash "$GITHUB_ACTION_PATH/action/run"

    - name: Choose how long to keep the result
      id: keep
      if: inputs.mode != 'due'
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        DAYS: ${{ inputs.retention-days }}
        BUDGET_MB: ${{ inputs.artifact-budget-mb }}
        OUT: ${{ steps.prepare.outputs.out }}
      run: |
        [[ $MODE != play ]] || DAYS=1
        if [[ -n $BUDGET_MB && -d $OUT ]]; then
          size=$(du -sm "$OUT" | cut -f1)
          # The newest arrives before the oldest has gone.
          fits=$((BUDGET_MB / size - 1))
          DAYS=$((fits < DAYS ? fits : DAYS))
          ((DAYS > 0)) || echo "::warning::The result, of $size MB, is not uploaded; raise artifact-budget-mb."
        fi
        ((DAYS < 1)) || echo "days=$DAYS" >>"$GITHUB_OUTPUT"

    # This fails once the account's storage is full.
    - name: Keep the result
      id: artifact
      if: steps.keep.outputs.days != ''
      continue-on-error: true
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}-${{ steps.prepare.outputs.part }}
        path: ${{ steps.prepare.outputs.out }}
        retention-days: ${{ steps.keep.outputs.days }}
        include-hidden-files: true
        overwrite: true

    - name: File issues
      if: inputs.mode == 'night' || inputs.mode == 'report'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        FILE_ISSUES: ${{ inputs.file-issues }}
        BRANCH: ${{ inputs.evidence-branch }}
        ARTIFACT: ${{ steps.artifact.outputs.artifact-url }}
        NAME: ${{ inputs.name }}
        OUT: ${{ steps.prepare.outputs.out }}
        CODE: ${{ steps.goblin.outputs.code }}
      run: |
        flags=(--repo "$GITHUB_REPOSITORY" --artifact-url "$ARTIFACT" --evidence-branch "$BRANCH")
        [[ $NAME == playgoblin ]] || flags+=(--key "$NAME")
        [[ $FILE_ISSUES != true ]] || flags+=(--yes)
        rm -f "$OUT/played-commit.txt"
        bash "$GITHUB_ACTION_PATH/action/goblin" file-issues "$OUT" "${flags[@]}"
        # A commit that could not be played, or whose bugs were not filed, stays due.
        ((CODE > 1)) || echo "$GITHUB_SHA" >"$OUT/played-commit.txt"

    - name: Keep the report for tomorrow
      if: always() && steps.prepare.outputs.part == 'report' && steps.goblin.outputs.code != ''
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.report }}
        key: ${{ inputs.name }}-report-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Comment
      if: (inputs.mode == 'compare' || inputs.mode == 'changed') && github.event.pull_request.number
      continue-on-error: true
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        PULL: ${{ github.event.pull_request.number }}
        NAME: ${{ inputs.name }}
        OUT: ${{ steps.prepare.outputs.out }}
      run: bash "$GITHUB_ACTION_PATH/action/goblin" comment "$OUT" --repo "$GITHUB_REPOSITORY" --pull "$PULL" --key "$NAME"

    - name: Decide
      if: inputs.mode != 'due'
      shell: bash
      env:
        MODE: ${{ inputs.mode }}
        UPLOAD: ${{ steps.artifact.outcome }}
        CODE: ${{ steps.goblin.outputs.code }}
      run: |
        if [[ $MODE == play && $UPLOAD != success ]]; then
          echo "::error::This shard was not uploaded, so the report will lack it." && exit 2
        fi
        [[ $UPLOAD != failure ]] || echo "::warning::The result was not uploaded. Is the artifact storage full?"
        exit "$CODE"
