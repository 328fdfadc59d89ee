name: onionskin report
description: Compares captures with baselines, uploads the report, sets a commit status and keeps one comment up to date.

inputs:
  name:
    description: Tells this review from others on the same pull request. Give each action the same one.
    default: visual
  root:
    description: The folder that holds .onionskin/, from the top of the repository.
    default: .
  captures:
    description: The capture folders of all shards, as paths or globs, one on each line. By default, the project's own.
    default: ""
  fail-on-diff:
    description: Fail the step too, and not only the status, when something waits for review.
    default: "false"
  retention-days:
    description: How long the report can be opened and approved. By default, the repository's setting.
    default: ""

outputs:
  status:
    description: success, failure or error.
    value: ${{ steps.publish.outputs.status }}
  changed:
    description: How many snapshots changed.
    value: ${{ steps.compare.outputs.changed }}
  new:
    description: How many snapshots have no baseline.
    value: ${{ steps.compare.outputs.new }}
  missing:
    description: How many baselines have no capture.
    value: ${{ steps.compare.outputs.missing }}
  report-url:
    description: Where the report is.
    value: ${{ steps.page.outputs.artifact-url }}

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/../install.sh"
    - id: compare
      shell: bash
      env:
        INPUT_NAME: ${{ inputs.name }}
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_CAPTURES: ${{ inputs.captures }}
      run: |
        cd "$RUNNER_TEMP/onionskin"
        ./deno run --quiet --config deno.json --frozen --no-prompt -R -W -E "$GITHUB_ACTION_PATH/../main.ts" compare
    - id: page
      if: steps.compare.outputs.page
      uses: actions/upload-artifact@v7
      with:
        path: ${{ steps.compare.outputs.page }}
        archive: false
        retention-days: ${{ inputs.retention-days }}
    - id: captures
      if: steps.compare.outputs.archive
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.compare.outputs.artifact }}
        path: ${{ steps.compare.outputs.archive }}
        overwrite: true
        retention-days: ${{ inputs.retention-days }}
    - id: publish
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_FAIL_ON_DIFF: ${{ inputs.fail-on-diff }}
        OUTCOME: ${{ steps.compare.outputs.outcome }}
        REPORT_URL: ${{ steps.page.outputs.artifact-url }}
        ARTIFACT_ID: ${{ steps.captures.outputs.artifact-id }}
      run: |
        cd "$RUNNER_TEMP/onionskin"
        ./deno run --quiet --config deno.json --frozen --no-prompt -R -W -E -N "$GITHUB_ACTION_PATH/../main.ts" publish
