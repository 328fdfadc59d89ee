name: onionskin approve
description: Answers the comment "/onionskin approve" by committing the reviewed captures as baselines. Needs no checkout.

inputs:
  name:
    description: Tells this review from others on the same pull request. Give each action the same one.
    default: visual
  root:
    description: The folder that holds .onionskin/, from the top of the repository.
    default: .
  push-token:
    description: A token to push with. With the default token, the commit's workflow runs wait for a person's approval.
    default: ""

outputs:
  commit:
    description: The commit that was pushed, if any.
    value: ${{ steps.approve.outputs.commit }}

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/../install.sh"
    - id: approve
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_PUSH_TOKEN: ${{ inputs.push-token }}
        WORK_DIR: ${{ runner.temp }}/onionskin-approve
      # Whatever an artifact says, the code that reads it can write to one scratch folder and to the step's outputs.
      run: |
        cd "$RUNNER_TEMP/onionskin"
        ./deno run --quiet --config deno.json --frozen --no-prompt -R -E -N --allow-run \
          --allow-write="$WORK_DIR,$GITHUB_OUTPUT,$GITHUB_STEP_SUMMARY" "$GITHUB_ACTION_PATH/../main.ts" approve
