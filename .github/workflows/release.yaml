name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency: release

jobs:
  checks:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: checks
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
      - name: Package
        run: scripts/package --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag "$GITHUB_REF_NAME"
      - name: Publish the integration
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/ha_agenthub.zip
      # One commit with no parent, so that old wheels do not pile up in every clone.
      - name: Publish the add-on on the branch `store`
        run: |
          export GIT_INDEX_FILE="$RUNNER_TEMP/store-index"
          git --work-tree dist/store add --all --force
          commit=$(git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit-tree -m "Publish $GITHUB_REF_NAME" "$(git write-tree)")
          git push --force origin "$commit:refs/heads/store"
