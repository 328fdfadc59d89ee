name: onionskin triage
description: Sorts each visual change into glitch, intended, bug or possible bug, and posts that as advice. Never approves.

inputs:
  name:
    description: Tells this review from others on the same pull request. Give each action the same one.
    default: visual
  root:
    description: The folder that holds .onionskin/, from the top of the repository.
    default: .
  api-key:
    description: With a key, a coding agent looks at the pictures too. Without one, no model is used.
    default: ""
  agent-command:
    description: >-
      The agent, as a bash command. It has the prompt on standard input, the key in AGENT_API_KEY and the path of an MCP
      config in MCP_CONFIG, and prints its answer.
    default: >-
      ANTHROPIC_API_KEY="$AGENT_API_KEY" npx --yes --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code@2
      --print --tools "" --strict-mcp-config --mcp-config "$MCP_CONFIG" --allowedTools "$MCP_TOOLS"

outputs:
  json:
    description: The path of a file with the verdicts, as "onionskin triage --json" prints them.
    value: ${{ steps.triage.outputs.json }}

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/../install.sh"
    - id: triage
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_ROOT: ${{ inputs.root }}
        INPUT_API_KEY: ${{ inputs.api-key }}
        INPUT_AGENT_COMMAND: ${{ inputs.agent-command }}
      run: |
        cd "$RUNNER_TEMP/onionskin"
        ./deno run --quiet --config deno.json --frozen --no-prompt -R -W -E -N --allow-run "$GITHUB_ACTION_PATH/../main.ts" triage
