name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.12"
      - name: Test
        run: scripts/test
      - name: Bundle
        run: uv run --isolated --frozen --no-dev --group bundle pyinstaller --noconfirm scripts/skilldesk.spec
      - name: Try the bundle
        run: dist/SkillDesk/skilldesk rate resources/samples/ryder-cup-2016.csv | grep "Rory McIlroy"
      - name: Try the macOS app
        if: runner.os == 'macOS'
        run: |
          codesign --verify --deep --strict dist/SkillDesk.app
          dist/SkillDesk.app/Contents/MacOS/skilldesk rate resources/samples/ryder-cup-2016.csv | grep "Rory McIlroy"
      # An uploaded folder would lose its links and the right to run its programs.
      - name: Pack
        run: |
          cd dist
          if [ -d SkillDesk.app ]; then folder=SkillDesk.app; else folder=SkillDesk; fi
          tar -czf ../SkillDesk.tar.gz "$folder"
      - uses: actions/upload-artifact@v4
        with:
          name: SkillDesk-${{ matrix.os }}
          path: SkillDesk.tar.gz
