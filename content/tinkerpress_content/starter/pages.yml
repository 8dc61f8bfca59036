# Publishes this campaign's site on GitHub Pages whenever a change is saved.
# Turn it on once: in the repository's Settings, open Pages and set Source to GitHub Actions.
name: Publish the campaign

on: [push, workflow_dispatch]

env:
  TINKERPRESS: "ADDRESS"

jobs:
  publish:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - name: Install Pango
        run: |
          sudo apt-get update
          sudo apt-get install -y libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
      - name: Install Tinkerpress
        run: pip install "git+$TINKERPRESS"
      # Anyone can read a public repository, so --public-source stops if the campaign holds secrets.
      - name: Build the site
        env:
          IS_PRIVATE: ${{ github.event.repository.private }}
        run: |
          if [ "$IS_PRIVATE" = true ]; then
            tinkerpress build --campaign . -o "$RUNNER_TEMP/site"
          else
            tinkerpress build --campaign . -o "$RUNNER_TEMP/site" --public-source
          fi
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site
      - id: deploy
        uses: actions/deploy-pages@v5
