# npm trusts this workflow by its file name. CONTRIBUTING.md has the steps of a release.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        run: |
          version=$(jq -r .version package.json)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json has $version."
            exit 1
          fi
          if ! grep -qxF "## $version" CHANGELOG.md; then
            echo "::error::CHANGELOG.md has no section for $version."
            exit 1
          fi

  ci:
    needs: version
    uses: ./.github/workflows/ci.yml

  executables:
    needs: version
    timeout-minutes: 15
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, system: linux, node-licence: ../LICENSE }
          - { os: macos-latest, system: macos, node-licence: ../LICENSE }
          - { os: windows-latest, system: windows, node-licence: LICENSE, suffix: .exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm run build:binary
      # An archive keeps the licences with the executable, and the executable's mode.
      - name: Try the executable, and pack it with its licences
        env:
          EXECUTABLE: build/cli-agents${{ matrix.suffix }}
          NODE_LICENCE: ${{ matrix.node-licence }}
          SYSTEM: ${{ matrix.system }}
        run: |
          "$EXECUTABLE" --version | grep -F "${GITHUB_REF_NAME#v}"
          name="cli-agents-${GITHUB_REF_NAME#v}-$SYSTEM-$(node -p process.arch)"
          mkdir "$name"
          cp "$EXECUTABLE" LICENSE build/THIRD-PARTY-NOTICES.txt "$name"
          cp "$(dirname "$(command -v node)")/$NODE_LICENCE" "$name/NODE-LICENSE.txt"
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v6
        with:
          name: executable-${{ matrix.system }}
          path: cli-agents-*.tar.gz
          if-no-files-found: error

  npm:
    needs: [ci, executables]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Trusted publishing needs npm 11.5.1 or later, which comes with Node 24.
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
          package-manager-cache: false
      - name: Publish with provenance
        run: |
          # Trusted publishing cannot create a package, so the first version is on npm before its tag.
          if [ -n "$(npm view "cli-agents@${GITHUB_REF_NAME#v}" version 2>/dev/null)" ]; then
            echo "::warning::$GITHUB_REF_NAME is on npm already, so this run does not publish it."
            exit 0
          fi
          # npm refuses provenance from any other repository than the one that the package names.
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm publish --provenance --access public

  github:
    needs: npm
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: executable-*
          merge-multiple: true
          path: assets
      - name: Attach the executables and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          (cd assets && sha256sum -- *.tar.gz > SHA256SUMS)
          awk -v version="${GITHUB_REF_NAME#v}" '/^## / { ours = $2 == version; next } ours' CHANGELOG.md > notes.md
          gh release create "$GITHUB_REF_NAME" assets/* --verify-tag --title "$GITHUB_REF_NAME" --notes-file notes.md
