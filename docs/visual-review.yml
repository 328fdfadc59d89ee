# Copy to .github/workflows/ in a project that has Playwright Test and onionskin among its dependencies.
# OWNER/onionskin is where you keep onionskin, and COMMIT the commit of it to use.
name: Visual review

on:
  pull_request:
  issue_comment:
    types: [created]

permissions:
  contents: read

jobs:
  capture:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx playwright install --with-deps chromium
      - run: npx playwright test --shard=${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: captures-${{ matrix.shard }}
          path: .onionskin/temp
          include-hidden-files: true
          if-no-files-found: error
          overwrite: true

  # This job has a token that can comment, and runs none of the pull request's code.
  report:
    needs: capture
    if: ${{ !cancelled() && github.event_name == 'pull_request' }}
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
      statuses: write
    steps:
      - uses: actions/checkout@v6
        with:
          lfs: true
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: captures-*
          path: shards
      - id: report
        uses: OWNER/onionskin/actions/report@COMMIT
        with:
          captures: shards/*
      # A fork's report fails its step when there is something to review.
      - if: ${{ !cancelled() && steps.report.outputs.report-url }}
        uses: OWNER/onionskin/actions/triage@COMMIT
        with:
          # Without this secret, the rules alone give the verdicts.
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}

  approve:
    if: github.event.issue.pull_request && contains(github.event.comment.body, 'approve')
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: write
      pull-requests: write
      statuses: write
    steps:
      - uses: OWNER/onionskin/actions/approve@COMMIT
