# Labelled tickets become draft pull requests. Set the variable LH_SOURCE to lean-harness's git address and tag.
name: lh factory

on:
  issues:
    types: [labeled, unlabeled]
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions: {}

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      issues: read
      pull-requests: read
      checks: read
      statuses: read
    outputs:
      tickets: ${{ steps.due.outputs.tickets }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install lh
        working-directory: ${{ runner.temp }}
        env:
          LH_SOURCE: ${{ vars.LH_SOURCE }}
        run: npm pack "$LH_SOURCE" && npm install --global ./lean-harness-*.tgz
      - name: Find what is due
        id: due
        env:
          LH_FORGE_TOKEN: ${{ github.token }}
          TICKET: ${{ github.event.issue.number }}
        # A matrix takes 256 jobs. The rest wait for the next sweep.
        run: |
          lh factory sweep ${TICKET:+"$TICKET"} --dry-run --json > "$RUNNER_TEMP/due.json"
          node -p '"tickets=" + JSON.stringify(JSON.parse(fs.readFileSync(0)).due.slice(0, 256))' < "$RUNNER_TEMP/due.json" >> "$GITHUB_OUTPUT"

  ticket:
    needs: plan
    if: needs.plan.outputs.tickets != '[]'
    runs-on: ubuntu-latest
    timeout-minutes: 180
    strategy:
      fail-fast: false
      max-parallel: 4
      matrix:
        ticket: ${{ fromJSON(needs.plan.outputs.tickets) }}
    permissions:
      contents: write
      issues: write
      pull-requests: write
      checks: read
      statuses: read
      actions: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install lh and the sandbox
        working-directory: ${{ runner.temp }}
        env:
          LH_SOURCE: ${{ vars.LH_SOURCE }}
        run: |
          npm pack "$LH_SOURCE" && npm install --global ./lean-harness-*.tgz
          command -v bwrap || { sudo apt-get update && sudo apt-get install --yes bubblewrap; }
          bwrap --unshare-all --share-net --ro-bind / / true || sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # Here, install what your checks need, and your routes' host: npm install --global @anthropic-ai/claude-code
      - name: Work on the ticket
        env:
          # A pull request that the job's own token opens starts no CI by itself. An app's or a person's token does.
          LH_FORGE_TOKEN: ${{ secrets.LH_FORGE_TOKEN || github.token }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          COPILOT_GITHUB_TOKEN: ${{ secrets.COPILOT_GITHUB_TOKEN }}
          TICKET: ${{ matrix.ticket }}
        run: lh factory sweep "$TICKET"
